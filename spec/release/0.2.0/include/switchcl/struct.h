// Structs as kernel arguments and as array elements, and the shared virtual memory (SVM) that their
// pointers point into. See docs/structs.md. base.h explains ownership and thread safety.
#ifndef SWITCHCL_STRUCT_H
#define SWITCHCL_STRUCT_H

#include <switchcl/compute.h>

// ---- Descriptions
//
// A description gives the layout of a struct. It belongs to no device and never changes, so threads
// may share it.

typedef struct swcl_struct swcl_struct;

enum {
  SWCL_MAX_STRUCT_TEXT = 64 << 10,
  SWCL_MAX_STRUCT_SIZE = 1 << 20,
  SWCL_MAX_STRUCT_FIELDS = 1024, // with those of nested structs
  SWCL_MAX_STRUCT_USES = 64,     // other structs that it knows, directly or not
};

// Parses the description of a struct. `fields` is `length` bytes of OpenCL C, such as "float3
// position; int tags[4]; global Node *next;". It may name the struct itself, the structs in `uses`,
// and the structs that those use. The caller releases `*type`, which holds its own references to
// the structs in `uses`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_parse(const char *name, const char *fields, size_t length,
                                       const swcl_struct *const *uses, size_t use_count,
                                       swcl_struct **type, swcl_error *error);

// Returns a new reference to a description, which the caller releases. Thread-safe. Since 0.1.0.
SWCL_API swcl_struct *swcl_struct_retain(const swcl_struct *type);

// Releases one reference to a description. Thread-safe. Since 0.1.0.
SWCL_API void swcl_struct_release(swcl_struct *type);

typedef struct {
  const char *name;
  size_t offset, size; // in bytes; the size is of one element, if it is an array
  size_t rank;         // 0 unless it is an array
  int64_t shape[SWCL_MAX_RANK];
  bool pointer;     // if so, the rest describes what it points to
  const char *type; // "float3", "Node" or "void"
  swcl_dtype dtype; // of a component
  size_t width;     // how many components; 0 for a struct or void
  bool is_struct;
  const swcl_struct *inner; // NULL for a struct that is known only by name
} swcl_struct_field;

typedef struct {
  const char *name;
  const char *source; // its typedef, after those of the structs that it uses
  size_t size, alignment;
  size_t field_count;
  const swcl_struct_field *fields;
} swcl_struct_info;

// Returns the struct's size, alignment and fields. The description owns the result.
// Thread-safe. Since 0.1.0.
SWCL_API const swcl_struct_info *swcl_struct_describe(const swcl_struct *type);

// Returns whether two descriptions describe the same struct. Thread-safe. Since 0.1.0.
SWCL_API bool swcl_struct_equal(const swcl_struct *a, const swcl_struct *b);

// ---- Shared virtual memory
//
// An allocation stays alive while an array or a value holds it, while a pointer in a live array of
// structs leads to it, or while queued work may use it.

// Returns whether the device supports SVM. Thread-safe. Since 0.1.0.
SWCL_API bool swcl_device_has_svm(swcl_device *device);

// Creates a zeroed row-major array in SVM, so that pointers in structs can point into it. Fails
// with SWCL_UNSUPPORTED on a device without SVM. The caller releases `*array`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_create_svm(swcl_device *device, swcl_dtype dtype, size_t rank,
                                           const int64_t *shape, swcl_array **array,
                                           swcl_error *error);

// Returns the address at which kernels see the array's first element, or 0 if the array is not in
// SVM. The host must not dereference it. Thread-safe. Since 0.1.0.
SWCL_API uint64_t swcl_array_address(const swcl_array *array);

// ---- Arrays of structs
//
// An array of structs is on a device, and has one dimension. A kernel takes it as an argument of
// kind SWCL_ARG_STRUCT_ARRAY.

typedef struct swcl_struct_array swcl_struct_array;

// Creates a zeroed array of `count` structs. It is in SVM if `svm` is true or the struct has
// pointers. The caller releases `*array`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_array_create(swcl_device *device, const swcl_struct *type,
                                              int64_t count, bool svm, swcl_struct_array **array,
                                              swcl_error *error);

// Releases an array of structs. Its views stay valid. Thread-safe. Since 0.1.0.
SWCL_API void swcl_struct_array_release(swcl_struct_array *array);

// Returns the description of the array's structs. It is borrowed from the array.
// Thread-safe. Since 0.1.0.
SWCL_API const swcl_struct *swcl_struct_array_type(const swcl_struct_array *array);

// Returns the array's memory as a u8 array with one row for each struct. It is borrowed from the
// array. Thread-safe. Since 0.1.0.
SWCL_API const swcl_array *swcl_struct_array_bytes(const swcl_struct_array *array);

// Creates a view of `count` structs, starting at index `first`. The caller releases `*view`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_array_slice(const swcl_struct_array *array, int64_t first,
                                             int64_t count, swcl_struct_array **view,
                                             swcl_error *error);

// Creates a strided view of one field, such as "mass" or "body.position", across all the structs. A
// field that is an array or a vector adds dimensions, and a pointer appears as a u64. The caller
// releases `*view`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_array_field(const swcl_struct_array *array, const char *path,
                                             swcl_array **view, swcl_error *error);

// ---- Values
//
// A value is one or more structs in host memory. It keeps alive what its pointers point to. A
// kernel takes a value of one struct as an argument of kind SWCL_ARG_STRUCT. A value has no lock:
// threads may share it only while none of them changes it.

typedef struct swcl_struct_value swcl_struct_value;

// Creates a value of `count` zeroed structs, whose pointers are null. The caller releases `*value`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_value_create(const swcl_struct *type, size_t count,
                                              swcl_struct_value **value, swcl_error *error);

// Releases a value, and its hold on the memory that its pointers point to.
// Thread-safe. Since 0.1.0.
SWCL_API void swcl_struct_value_release(swcl_struct_value *value);

// Returns the description of the value's structs. It is borrowed from the value.
// Thread-safe. Since 0.1.0.
SWCL_API const swcl_struct *swcl_struct_value_type(const swcl_struct_value *value);

// Returns the value's bytes, which the value owns. Read and write numbers there, at their fields'
// offsets. Writing to them changes the value. Thread-safe. Since 0.1.0.
SWCL_API void *swcl_struct_value_bytes(swcl_struct_value *value);

// Copies `part`, a value of one struct, into `value` at byte `offset`. A struct of the same type
// must begin there. The caller still owns `part`. Not thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_value_insert(swcl_struct_value *value, size_t offset,
                                              const swcl_struct_value *part, swcl_error *error);

// Sets the pointer at byte `offset` to the first element of `target`, a contiguous array in SVM, or
// to null if `target` is NULL. The value keeps that memory alive, so the caller may release
// `target`. Not thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_value_set_array(swcl_struct_value *value, size_t offset,
                                                 const swcl_array *target, swcl_error *error);

// Like swcl_struct_value_set_array, but the target is an array of structs.
// Not thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_value_set_structs(swcl_struct_value *value, size_t offset,
                                                   const swcl_struct_array *target,
                                                   swcl_error *error);

// Follows the pointer at byte `offset`. `*target` is a view from there to the end of that
// allocation, which the caller releases. It is NULL if the pointer is null, or if a kernel has made
// it point to anything but an element of the field's type. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_value_get_array(const swcl_struct_value *value, size_t offset,
                                                 swcl_array **target, swcl_error *error);

// Like swcl_struct_value_get_array, but for a pointer to structs. The caller releases `*target`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_value_get_structs(const swcl_struct_value *value, size_t offset,
                                                   swcl_struct_array **target, swcl_error *error);

// Copies all the structs of `value` into the array, starting at index `first`. The caller still
// owns `value`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_array_write(swcl_struct_array *array, int64_t first,
                                             const swcl_struct_value *value, swcl_error *error);

// Waits for queued work, and fills the caller's `value` with the array's structs, starting at index
// `first`. This changes `value`; other threads may still use the array.
// Not thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_struct_array_read(const swcl_struct_array *array, int64_t first,
                                            swcl_struct_value *value, swcl_error *error);

#endif
