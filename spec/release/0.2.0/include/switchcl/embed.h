// Working with existing OpenCL code: redirecting a binary library's calls, and sharing queues and
// buffers. See docs/embedding.md. base.h explains ownership and thread safety.
//
// OpenCL handles are `void *` here, so that this header needs none of Khronos's headers.
#ifndef SWITCHCL_EMBED_H
#define SWITCHCL_EMBED_H

#include <switchcl/compute.h>

// Opens a shared library, and redirects its OpenCL calls through switchcl. `*library` is a handle
// for dlsym, which the caller must never pass to dlclose. Fails with SWCL_UNSUPPORTED on a system
// where imports cannot be rebound. There, start the whole program with `switchcl run` instead.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_adopt(const char *path, void **library, swcl_error *error);

typedef struct {
  void *platform, *device, *context, *queue;
} swcl_handles;

// Gets the device's OpenCL handles. They are borrowed until the device is closed. If the device is
// not isolated, the caller may retain them to keep them longer. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_device_handles(swcl_device *device, swcl_handles *handles,
                                         swcl_error *error);

// Gets the cl_mem that holds the array's elements, or NULL if it has no bytes. The array's layout
// says where in the buffer they are. The handle is borrowed until the array and its views are
// released. The caller may retain it to keep it longer: switchcl will not reuse it for another
// array. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_handle(const swcl_array *array, void **memory, swcl_error *error);

// Creates a device that uses the caller's cl_command_queue. The queue must be in-order, and its
// runtime must be open in this process. The device retains the queue and its context, and the
// caller keeps its own references. The caller releases `*device`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_device_wrap(void *queue, swcl_device **device, swcl_error *error);

// Creates a row-major array at the start of the caller's cl_mem, without copying. It must be a
// buffer in the device's context, and the device must not be isolated. The array retains the
// buffer, and the caller keeps its own reference. The caller releases `*array`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_wrap(swcl_device *device, void *memory, swcl_dtype dtype,
                                     size_t rank, const int64_t *shape, swcl_array **array,
                                     swcl_error *error);

#endif
