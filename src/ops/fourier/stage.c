#include "ops/fourier/stage.h"

#include <switchcl/array.h>

void swcl_stage_release(swcl_stage *stage) {
  if (stage->own) swcl_buffer_release(stage->array.buffer);
  stage->own = false;
}

void swcl_stage_advance(swcl_stage *stage, swcl_array next) {
  swcl_stage_release(stage);
  *stage = (swcl_stage){next, true};
}

static swcl_status copy(swcl_stage *stage, swcl_dtype dtype, const int64_t *shape,
                        swcl_error *error) {
  swcl_array next, from = stage->array;
  SWCL_TRY(swcl_array_make(swcl_device_of(&from), dtype, from.layout.rank, shape, &next, error));
  swcl_array to = next;
  for (size_t i = 0; i < from.layout.rank; i++) {
    if (from.layout.shape[i] > shape[i]) from.layout.shape[i] = shape[i];
    to.layout.shape[i] = from.layout.shape[i];
  }
  swcl_status status = SWCL_OK;
  if (!swcl_same_shape(&to.layout, &next.layout))
    status = swcl_array_fill(&next, &(swcl_scalar){.kind = SWCL_SIGNED}, error);
  if (status == SWCL_OK && swcl_layout_count(&to.layout))
    status = swcl_array_set(&to, &from, error);
  if (status != SWCL_OK) return swcl_buffer_release(next.buffer), status;
  swcl_stage_advance(stage, next);
  return SWCL_OK;
}

swcl_status swcl_stage_conform(swcl_stage *stage, swcl_dtype dtype, const int64_t *shape,
                               swcl_error *error) {
  swcl_layout *layout = &stage->array.layout;
  if (!shape) shape = layout->shape;
  bool conforms = layout->dtype == dtype && layout->offset == 0 && swcl_layout_is_dense(layout);
  for (size_t i = 0; i < layout->rank; i++) conforms &= layout->shape[i] == shape[i];
  if (!conforms) return copy(stage, dtype, shape, error);
  *layout = swcl_layout_dense(dtype, layout->rank, shape);
  return SWCL_OK;
}

swcl_status swcl_stage_finish(swcl_stage *stage, swcl_status status, swcl_array **result,
                              swcl_error *error) {
  const swcl_layout *layout = &stage->array.layout;
  if (status == SWCL_OK)
    status = (stage->own ? swcl_stage_conform : copy)(stage, layout->dtype, layout->shape, error);
  if (status == SWCL_OK) return swcl_array_publish(&stage->array, result, error);
  swcl_stage_release(stage);
  return status;
}
