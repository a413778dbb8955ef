// Devices, arrays, programs, kernels and events. base.h explains ownership and thread safety.
//
// Objects may be released in any order, because each keeps its device alive. A queue runs its
// commands in order, and a call may return before they have run. If one fails, a later call reports
// it: at the latest, the next call that waits for the device.
#ifndef SWITCHCL_COMPUTE_H
#define SWITCHCL_COMPUTE_H

#include <switchcl/runtime.h>

typedef struct swcl_device swcl_device;
typedef struct swcl_array swcl_array;
typedef struct swcl_program swcl_program;
typedef struct swcl_kernel swcl_kernel;
typedef struct swcl_event swcl_event;

// ---- Devices

// Opens a device of the runtime `wanted`, which is named as for swcl_runtime_open. If `wanted` is
// NULL, it uses the runtime that SWITCHCL_RUNTIME names, or else the best one that works. `number`
// counts the runtime's devices from 1, and 0 takes its best device. The caller releases `*device`.
// Without isolation, `options->env` is applied with setenv, so no other thread may use the
// environment during such a call. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_device_open(const char *wanted, size_t number,
                                      const swcl_runtime_options *options, swcl_device **device,
                                      swcl_error *error);

// Frees the device's OpenCL resources now, without waiting for its objects to be released. Later
// work on the device or its objects fails with SWCL_CLOSED. The caller must still release the
// device and each object. Thread-safe. Since 0.1.0.
SWCL_API void swcl_device_close(swcl_device *device);

// Releases the caller's reference to a device. The device is closed and freed once all of its
// objects have been released too. Thread-safe. Since 0.1.0.
SWCL_API void swcl_device_release(swcl_device *device);

// Waits until the device has run all queued work, and reports any failure of that work.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_device_finish(swcl_device *device, swcl_error *error);

typedef struct {
  const char *label;          // "pocl device 1 (name)", for messages
  const char *runtime, *path; // the runtime's name and library
  size_t number;
  swcl_runtime_options options;
  swcl_device_info info;
} swcl_device_description;

// Returns the device's properties. The device owns them, and they stay valid after it is closed,
// until it is released. Thread-safe. Since 0.1.0.
SWCL_API const swcl_device_description *swcl_device_describe(const swcl_device *device);

// Returns whether the device has been closed. Thread-safe. Since 0.1.0.
SWCL_API bool swcl_device_is_closed(const swcl_device *device);

// Returns the process ID of the worker that holds the device's driver, or 0 if there is none.
// Thread-safe. Since 0.1.0.
SWCL_API long swcl_device_process(swcl_device *device);

// Copies what an isolated driver last wrote to standard error into the caller's `text`, truncated
// to `size` bytes including the final NUL. Thread-safe. Since 0.1.0.
SWCL_API void swcl_device_output(swcl_device *device, char *text, size_t size);

// A probe is a test of a driver, and its verdict is the result. A verdict is kept in the user's
// data directory, and holds until the driver changes. For example, GEMM avoids arrays of vectors on
// a device that failed "vector-arrays". A probe's name has up to 32 lower-case letters, digits and
// hyphens.
typedef enum { SWCL_NOT_PROBED, SWCL_PASSED, SWCL_FAILED } swcl_verdict;

// Returns the stored verdict of a probe for this device, or SWCL_NOT_PROBED if there is none.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_verdict swcl_device_verdict(swcl_device *device, const char *probe);

// Stores the verdict of a probe for this device. `detail` is an explanation for people, and may be
// NULL. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_device_set_verdict(swcl_device *device, const char *probe, bool passed,
                                             const char *detail, swcl_error *error);

// Returns the number of bytes in the live arrays and images of all devices. A garbage collector can
// use it to decide when to run. Thread-safe. Since 0.1.0.
SWCL_API uint64_t swcl_memory_in_use(void);

// ---- Numbers

typedef enum {
  SWCL_F16,
  SWCL_BF16,
  SWCL_F32,
  SWCL_F64,
  SWCL_C64,
  SWCL_C128,
  SWCL_I8,
  SWCL_I16,
  SWCL_I32,
  SWCL_I64,
  SWCL_U8,
  SWCL_U16,
  SWCL_U32,
  SWCL_U64,
  SWCL_BOOL // one byte, 0 or 1
} swcl_dtype;

// Finds the element type with a name such as "f32". Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_dtype_parse(const char *name, swcl_dtype *dtype, swcl_error *error);

// Returns the name of an element type as a static string, such as "f32". Thread-safe. Since 0.1.0.
SWCL_API const char *swcl_dtype_name(swcl_dtype dtype);

// Returns the size of one element, in bytes. Thread-safe. Since 0.1.0.
SWCL_API size_t swcl_dtype_size(swcl_dtype dtype);

// A number on the host. It is converted to the element type that it is used with.
typedef struct {
  enum { SWCL_REAL, SWCL_COMPLEX, SWCL_SIGNED, SWCL_UNSIGNED, SWCL_TRUTH } kind;
  double re, im;
  int64_t integer; // for SWCL_UNSIGNED, the bits of a uint64_t; for SWCL_TRUTH, 0 or 1
} swcl_scalar;

// Converts a scalar to `dtype`, and writes it to the caller's `element`. Floats are rounded to
// nearest. Fails if the type cannot hold the value. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_scalar_store(const swcl_scalar *scalar, swcl_dtype dtype, void *element,
                                       swcl_error *error);

// Returns the value of one element of type `dtype` in host memory. Thread-safe. Since 0.1.0.
SWCL_API swcl_scalar swcl_scalar_load(swcl_dtype dtype, const void *element);

// ---- Arrays

enum { SWCL_MAX_RANK = 8 };

// Where an array's elements are. Element (i, j, ...), counted from 0, is at position offset + i *
// strides[0] + j * strides[1] + ... of its memory. Positions count elements, not bytes.
typedef struct {
  swcl_dtype dtype;
  size_t rank;
  int64_t shape[SWCL_MAX_RANK], strides[SWCL_MAX_RANK], offset;
} swcl_layout;

// Computes how many bytes an array of this type and shape takes. Fails if a size is negative or the
// total overflows. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_shape_bytes(swcl_dtype dtype, size_t rank, const int64_t *shape,
                                      size_t *bytes, swcl_error *error);

// Creates a row-major array with uninitialised elements. The caller releases `*array`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_create(swcl_device *device, swcl_dtype dtype, size_t rank,
                                       const int64_t *shape, swcl_array **array, swcl_error *error);

// Creates a view, which is another array on the same memory, with the given layout. The caller
// releases `*view`. The memory is freed when the last array that uses it is released.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_view(const swcl_array *array, const swcl_layout *layout,
                                     swcl_array **view, swcl_error *error);

// Creates a view with the last two dimensions swapped. The caller releases `*view`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_transpose(const swcl_array *array, swcl_array **view,
                                          swcl_error *error);

// Copies an array to a new row-major array on `device`, which may be its own device or another. The
// caller releases `*copy`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_copy(const swcl_array *array, swcl_device *device,
                                     swcl_array **copy, swcl_error *error);

// Copies the elements of `from` into `to`. Both must have the same device, type and shape. They may
// overlap. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_assign(swcl_array *to, const swcl_array *from, swcl_error *error);

// Releases an array. Its views stay valid. Thread-safe. Since 0.1.0.
SWCL_API void swcl_array_release(swcl_array *array);

// Returns the array's type, shape and strides. The array owns the result. Thread-safe. Since 0.1.0.
SWCL_API const swcl_layout *swcl_array_layout(const swcl_array *array);

// Returns the array's device. It is borrowed from the array: do not release it.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_device *swcl_array_device(const swcl_array *array);

// Copies `length` bytes from the host into the array. They must be exactly its elements, in
// row-major order. The caller may reuse `bytes` as soon as the call returns.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_write(swcl_array *array, const void *bytes, size_t length,
                                      swcl_error *error);

// Waits for queued work, and copies the array's elements to the caller's `bytes` in row-major
// order. `length` must be exactly their size in bytes. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_read(const swcl_array *array, void *bytes, size_t length,
                                     swcl_error *error);

// Sets every element to `value`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_fill(swcl_array *array, const swcl_scalar *value,
                                     swcl_error *error);

// Fills the array with uniform random numbers: in [0, 1) for a float type, and over all values for
// an integer type. A seed gives the same numbers on every device. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_randomize(swcl_array *array, uint64_t seed, swcl_error *error);

// ---- Programs

typedef struct {
  const char *name; // NULL ends a list
  const char *text; // the macro's body; if NULL, `number` is written instead
  swcl_scalar number;
} swcl_define;

// A zeroed struct, or NULL, gives the defaults.
typedef struct {
  const char *name; // the file name for messages; its directory is searched for includes
  const swcl_define *defines;
  const char *const *include; // include directories, ending in NULL
  const char *options;        // compiler options
  double timeout;             // seconds; 0 for the device's timeout, or else 120
} swcl_build_options;

// Compiles `length` bytes of OpenCL C source, or loads the result from the program cache. Fails
// with SWCL_BUILD if the compiler refuses the source. The caller releases `*program`.
//
// The bytes may also be a SPIR-V module, or a binary from swcl_program_get_binary. A damaged one
// fails with SWCL_BUILD, and one that the device does not take with SWCL_UNSUPPORTED.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_program_build(swcl_device *device, const char *source, size_t length,
                                        const swcl_build_options *options, swcl_program **program,
                                        swcl_error *error);

// Releases a program. Its kernels stay valid. Thread-safe. Since 0.1.0.
SWCL_API void swcl_program_release(swcl_program *program);

// Returns the compiler's build log. The program owns the string. Thread-safe. Since 0.1.0.
SWCL_API const char *swcl_program_log(const swcl_program *program);

// Returns the name of kernel number `index`, or NULL past the last one. The program owns the
// string. Thread-safe. Since 0.1.0.
SWCL_API const char *swcl_program_kernel_name(const swcl_program *program, size_t index);

// ---- Kernels

// Creates the program's kernel called `name`. The caller releases `*kernel`, which keeps the
// program alive. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_kernel_create(swcl_program *program, const char *name,
                                        swcl_kernel **kernel, swcl_error *error);

// Releases a kernel. Launches that are already queued still run. Thread-safe. Since 0.1.0.
SWCL_API void swcl_kernel_release(swcl_kernel *kernel);

typedef struct {
  const char *name, *signature; // "scale", "scale(global float *x, float by)"
  size_t max_group_size, required_group[3];
  uint64_t local_memory; // bytes of local memory that the kernel's source declares
} swcl_kernel_info;

// Returns the kernel's signature and limits. The kernel owns the result. Thread-safe. Since 0.1.0.
SWCL_API const swcl_kernel_info *swcl_kernel_describe(const swcl_kernel *kernel);

typedef struct {
  const char *name;
  bool writable; // a pointer to global memory that is not const
  bool local;    // a pointer to local memory
} swcl_parameter_info;

// Describes parameter number `index` in the caller's `info`. Returns false past the last parameter.
// The kernel owns `info->name`. Thread-safe. Since 0.1.0.
SWCL_API bool swcl_kernel_parameter(const swcl_kernel *kernel, size_t index,
                                    swcl_parameter_info *info);

// Returns how many components a parameter's type has: 1 for float, and 3 for float3. For a pointer,
// it describes the type pointed to. Returns 0 if the type is neither a number nor a vector, and
// past the last parameter. Thread-safe. Since 0.2.0.
SWCL_API size_t swcl_kernel_parameter_width(const swcl_kernel *kernel, size_t index);

// Returns the access qualifier of an image parameter as a static string: "read_only", "write_only"
// or "read_write". Returns NULL for any other parameter, and past the last.
// Thread-safe. Since 0.2.0.
SWCL_API const char *swcl_kernel_parameter_access(const swcl_kernel *kernel, size_t index);

typedef struct {
  enum {
    SWCL_ARG_ARRAY,
    SWCL_ARG_SCALAR,
    SWCL_ARG_VECTOR,
    SWCL_ARG_BYTES,
    SWCL_ARG_LOCAL,
    SWCL_ARG_OTHER, // a value that no parameter accepts; `data` names its type for the error
    // See struct.h. `data` is the swcl_struct_value or the swcl_struct_array; NULL if it is closed.
    SWCL_ARG_STRUCT,
    SWCL_ARG_STRUCT_ARRAY,
    // A null pointer to global or constant memory. `data` is NULL, or as for SWCL_ARG_OTHER.
    SWCL_ARG_NULL,
    // See image.h. `data` is the swcl_image or the swcl_sampler; NULL if it is closed.
    SWCL_ARG_IMAGE,
    SWCL_ARG_SAMPLER
  } kind;
  const swcl_array *array; // NULL means an array that the caller has already closed
  swcl_scalar scalar;
  const void *data; // `count` swcl_scalars for a vector; `count` bytes for a struct by value
  size_t count;     // for local memory, its size in bytes
} swcl_argument;

typedef struct {
  size_t rank;                           // the number of dimensions, 1 to 3
  size_t global[3], group[3], offset[3]; // a work-group size of zeros lets the driver choose
} swcl_range;

// Checks the arguments against the kernel's signature, converts them, and queues the kernel. If
// `event` is not NULL, `*event` times the kernel, and the caller releases it.
//
// A contiguous view with an offset is passed as a sub-buffer where the device's alignment allows,
// unless a copy is quicker. Any other view is passed as a contiguous copy, which is copied back
// unless the parameter is const. An array whose last dimension is 3 is copied in the same way for a
// pointer to 3-vectors, with each row padded to 4 elements. The event does not include these
// copies. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_kernel_launch(swcl_kernel *kernel, const swcl_range *range,
                                        const swcl_argument *arguments, size_t count,
                                        swcl_event **event, swcl_error *error);

// ---- Timing

// Starts an event, which times every kernel that any thread gives the current queue (see queue.h)
// until swcl_event_end. That includes switchcl's own kernels, such as GEMM's. Events may nest. The
// caller releases `*event`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_event_begin(swcl_device *device, swcl_event **event, swcl_error *error);

// Ends an event, so that later kernels are not part of it. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_event_end(swcl_event *event, swcl_error *error);

// Ends the event if it is still open, and waits for its kernels. `*seconds` is the time from the
// start of the first kernel to the end of the last. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_event_seconds(swcl_event *event, double *seconds, swcl_error *error);

// Releases an event. That of a transfer is first waited for. Thread-safe. Since 0.1.0.
SWCL_API void swcl_event_release(swcl_event *event);

#include <switchcl/gemm.h>

#endif
