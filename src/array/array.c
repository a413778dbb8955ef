#include "array/array.h"

#include <stdlib.h>
#include <string.h>

swcl_status swcl_array_make(swcl_device *device, swcl_dtype dtype, size_t rank,
                            const int64_t *shape, swcl_array *array, swcl_error *error) {
  size_t bytes = 0;
  SWCL_TRY(swcl_shape_bytes(dtype, rank, shape, &bytes, error));
  array->layout = swcl_layout_dense(dtype, rank, shape);
  return swcl_buffer_create(device, bytes, &array->buffer, error);
}

swcl_status swcl_array_make_like(const swcl_array *model, swcl_array *array, swcl_error *error) {
  const swcl_layout *layout = &model->layout;
  return swcl_array_make(swcl_device_of(model), layout->dtype, layout->rank, layout->shape, array,
                         error);
}

swcl_status swcl_array_publish(swcl_array *array, swcl_array **result, swcl_error *error) {
  swcl_array *published = malloc(sizeof *published);
  if (!published) {
    swcl_buffer_release(array->buffer);
    return SWCL_NO_MEMORY(error);
  }
  *published = *array;
  *result = published;
  return SWCL_OK;
}

swcl_status swcl_array_create(swcl_device *device, swcl_dtype dtype, size_t rank,
                              const int64_t *shape, swcl_array **result, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_array array;
  SWCL_TRY(SWCL_WITH(device, error, swcl_array_make(device, dtype, rank, shape, &array, error)));
  return swcl_array_publish(&array, result, error);
}

swcl_status swcl_array_view(const swcl_array *array, const swcl_layout *layout, swcl_array **result,
                            swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_device *device = swcl_device_of(array);
  SWCL_TRY(
      SWCL_WITH(device, error, swcl_buffer_check_alive(array->buffer, device, "the array", error)));
  SWCL_TRY(swcl_layout_check(layout, array->buffer->size, error));
  swcl_array view = {array->buffer, *layout};
  // Strides that are never followed went unchecked, and must not reach later arithmetic.
  if (swcl_layout_count(layout) == 0)
    view.layout = swcl_layout_dense(layout->dtype, layout->rank, layout->shape);
  for (size_t i = 0; i < layout->rank; i++)
    if (layout->shape[i] == 1) view.layout.strides[i] = 1;
  view.buffer->references++;
  return swcl_array_publish(&view, result, error);
}

swcl_status swcl_array_transpose(const swcl_array *array, swcl_array **view, swcl_error *error) {
  SWCL_OPTIONAL(error);
  const swcl_layout *from = &array->layout;
  if (from->rank < 2)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "a transpose needs 2 dimensions, but the array has %zu",
                     from->rank);
  swcl_layout layout = swcl_layout_transposed(from);
  return swcl_array_view(array, &layout, view, error);
}

void swcl_array_release(swcl_array *array) {
  if (!array) return;
  swcl_buffer_release(array->buffer);
  free(array);
}

const swcl_layout *swcl_array_layout(const swcl_array *array) { return &array->layout; }
swcl_device *swcl_array_device(const swcl_array *array) { return swcl_device_of(array); }

bool swcl_arrays_overlap(const swcl_array *a, const swcl_array *b) {
  return a->buffer->memory == b->buffer->memory && swcl_layouts_may_meet(&a->layout, &b->layout);
}

bool swcl_is_same_view(const swcl_array *a, const swcl_array *b) {
  const swcl_layout *first = &a->layout, *second = &b->layout;
  return a->buffer->memory == b->buffer->memory && first->dtype == second->dtype &&
         first->offset == second->offset && swcl_same_shape(first, second) &&
         memcmp(first->strides, second->strides, first->rank * sizeof first->strides[0]) == 0;
}

swcl_status swcl_array_check_writable(const swcl_array *array, const swcl_device *device,
                                      const char *what, swcl_error *error) {
  SWCL_TRY(swcl_buffer_check(array->buffer, device, what, error));
  if (!swcl_layout_may_repeat(&array->layout)) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT,
                   "%s is a view whose strides make it overlap itself, so it cannot be written",
                   what);
}
