// An array is a layout on a buffer. Internal code makes views by copying the struct, and makes
// temporaries on its stack with swcl_array_make, releasing their buffers afterwards.
#pragma once

#include "array/layout.h"
#include "device/buffer.h"

struct swcl_array {
  swcl_buffer *buffer;
  swcl_layout layout;
};

static inline swcl_device *swcl_device_of(const swcl_array *array) {
  return array->buffer->resource.device;
}

swcl_status swcl_array_make(swcl_device *device, swcl_dtype dtype, size_t rank,
                            const int64_t *shape, swcl_array *array, swcl_error *error);
// With the device, type and shape of another.
swcl_status swcl_array_make_like(const swcl_array *model, swcl_array *array, swcl_error *error);
// Moves an array that swcl_array_make filled to the heap, for a caller. Releases it on failure.
swcl_status swcl_array_publish(swcl_array *array, swcl_array **result, swcl_error *error);

bool swcl_is_same_view(const swcl_array *a, const swcl_array *b);
// Whether two arrays may share an element.
bool swcl_arrays_overlap(const swcl_array *a, const swcl_array *b);

// Refuses what swcl_buffer_check does, and a view that names an element twice.
swcl_status swcl_array_check_writable(const swcl_array *array, const swcl_device *device,
                                      const char *what, swcl_error *error);

// Copies between arrays of one device, type and shape that do not overlap; see transfer.c. A
// profile shows it as a hidden copy, except within `copy` and `cast`.
swcl_status swcl_copy_elements(const swcl_array *to, const swcl_array *from, swcl_error *error);
// Sets an array's elements through `fill`, which gets a dense array that has some. It enters the
// device by itself.
typedef swcl_status (*swcl_producer)(const swcl_array *dense, const void *context,
                                     swcl_error *error);
swcl_status swcl_array_produce(swcl_array *array, swcl_producer fill, const void *context,
                               swcl_error *error);
// Has the host compute the elements, a piece at a time: `count` of them, from number `first` in
// row-major order. It enters the device by itself.
typedef swcl_status (*swcl_generator)(swcl_dtype dtype, const void *context, uint64_t first,
                                      size_t count, void *out, swcl_error *error);
swcl_status swcl_array_generate(swcl_array *array, swcl_generator generate, const void *context,
                                swcl_error *error);
// Fills `copy` as swcl_array_make does, with the elements of `array`.
swcl_status swcl_copy_dense(const swcl_array *array, swcl_array *copy, swcl_error *error);
