#include "ops/work.h"

#include "expr/types.h"
#include "ops/parts.h"

#include <stdlib.h>

swcl_status swcl_work_finish(swcl_work *work, swcl_status status, const swcl_array *arrays,
                             size_t count, swcl_array **results) {
  for (size_t i = 0; i < count; i++) results[i] = NULL;
  for (size_t i = 0; i < count && status == SWCL_OK && arrays[i].buffer; i++)
    status = swcl_array_view(&arrays[i], &arrays[i].layout, &results[i], work->error);
  for (size_t i = 0; i < count && status != SWCL_OK; i++) {
    swcl_array_release(results[i]);
    results[i] = NULL;
  }
  while (work->count) swcl_buffer_release(work->held[--work->count]);
  return status;
}

static swcl_status check_and_run(swcl_steps *steps, swcl_work *work, const swcl_call *call,
                                 swcl_array *arrays) {
  for (size_t i = 0; i < call->count; i++)
    if (call->operands[i].array)
      SWCL_TRY(swcl_buffer_check(call->operands[i].array->buffer, work->device,
                                 i ? "an operand" : "the array", work->error));
  return steps(work, call, arrays);
}

swcl_status swcl_work_run(swcl_steps *steps, const swcl_call *call, swcl_array **results,
                          swcl_error *error) {
  swcl_work work = {.device = swcl_device_of(call->operands[0].array), .error = error};
  swcl_array arrays[SWCL_MAX_RANK] = {0};
  swcl_status status = SWCL_WITH(work.device, error, check_and_run(steps, &work, call, arrays));
  return swcl_work_finish(&work, status, arrays, call->operation->result_count, results);
}

static swcl_status hold(swcl_work *work, swcl_buffer *buffer) {
  if (work->count < SWCL_WORK_ARRAYS) return work->held[work->count++] = buffer, SWCL_OK;
  swcl_buffer_release(buffer);
  return SWCL_FAIL(work->error, SWCL_UNSUPPORTED, "the operation needs too many temporary arrays");
}

swcl_status swcl_work_adopt(swcl_work *work, swcl_status status, swcl_array *array) {
  SWCL_TRY(status);
  *array = *work->made;
  free(work->made);
  return hold(work, array->buffer);
}

void swcl_work_drop(swcl_work *work, const swcl_array *array) {
  for (size_t i = 0; i < work->count; i++) {
    if (work->held[i] != array->buffer) continue;
    swcl_buffer_release(work->held[i]);
    work->held[i] = work->held[--work->count];
    return;
  }
}

swcl_status swcl_work_make(swcl_work *work, swcl_dtype dtype, const swcl_layout *shape,
                           swcl_array *array) {
  SWCL_TRY(swcl_array_make(work->device, dtype, shape->rank, shape->shape, array, work->error));
  return hold(work, array->buffer);
}

swcl_status swcl_work_vector(swcl_work *work, swcl_dtype dtype, int64_t count, swcl_array *array) {
  return swcl_work_make(work, dtype, &(swcl_layout){.rank = 1, .shape = {count}}, array);
}

swcl_status swcl_work_number(swcl_work *work, swcl_dtype dtype, const swcl_scalar *number,
                             swcl_array *array) {
  SWCL_TRY(swcl_work_make(work, dtype, &(swcl_layout){0}, array));
  return swcl_array_fill(array, number, work->error);
}

swcl_status swcl_work_copy(swcl_work *work, const swcl_array *from, swcl_array *array) {
  return swcl_work_adopt(work, swcl_array_copy(from, work->device, &work->made, work->error),
                         array);
}

swcl_status swcl_work_dense(swcl_work *work, const swcl_array *from, swcl_array *array) {
  if (!swcl_layout_is_dense(&from->layout)) return swcl_work_copy(work, from, array);
  return *array = *from, SWCL_OK;
}

swcl_status swcl_work_cast(swcl_work *work, const swcl_array *from, swcl_dtype dtype,
                           swcl_array *array) {
  if (from->layout.dtype == dtype) return *array = *from, SWCL_OK;
  return swcl_work_adopt(work, swcl_array_cast(from, dtype, &work->made, work->error), array);
}

swcl_status swcl_work_reshape(swcl_work *work, const swcl_array *from, const swcl_layout *shape,
                              swcl_array *array) {
  return swcl_work_adopt(
      work, swcl_array_reshape(from, shape->rank, shape->shape, &work->made, work->error), array);
}

swcl_status swcl_work_flatten(swcl_work *work, const swcl_array *from, swcl_array *array) {
  SWCL_TRY(swcl_work_dense(work, from, array));
  const swcl_layout *dense = &array->layout;
  array->layout = (swcl_layout){dense->dtype, 1, {swcl_layout_count(dense)}, {1}, dense->offset};
  return SWCL_OK;
}

swcl_status swcl_work_read(swcl_work *work, const swcl_array *vector, int64_t index,
                           swcl_scalar *element) {
  swcl_array one = swcl_last_part(vector, index, 1);
  char bytes[SWCL_MAX_ELEMENT];
  SWCL_TRY(swcl_array_read(&one, bytes, swcl_layout_bytes(&one.layout), work->error));
  *element = swcl_scalar_load(one.layout.dtype, bytes);
  return SWCL_OK;
}

swcl_status swcl_check_computable(const swcl_device *device, swcl_dtype dtype, const char *what,
                                  swcl_error *error) {
  const char *lacks = swcl_is_wide(dtype) && !device->about.info.fp64 ? "double precision"
                      : swcl_is_int64(dtype) && !device->traits.int64 ? "64-bit integers"
                                                                      : NULL;
  if (!lacks) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s has no %s, which %s of %s needs",
                   device->about.label, lacks, what, swcl_dtype_name(dtype));
}

swcl_array swcl_last_part(const swcl_array *array, int64_t first, int64_t count) {
  return swcl_part(*array, array->layout.rank - 1, first, count, 1);
}

swcl_array swcl_move_axis(const swcl_array *array, size_t from, size_t to) {
  swcl_array moved = *array;
  for (size_t i = 0, next = 0; i < moved.layout.rank; i++) {
    next += next == from;
    size_t source = i == to ? from : next++;
    moved.layout.shape[i] = array->layout.shape[source];
    moved.layout.strides[i] = array->layout.strides[source];
  }
  return moved;
}
