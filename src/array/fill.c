// Arrays from a rule. The host computes the elements, so that they do not depend on the device.
#include "array/numbers.h"
#include "compute/array.h"

#include <switchcl/array.h>

typedef struct {
  swcl_scalar first, step;
} progression;

static bool is_whole(const swcl_scalar *number) {
  return number->kind != SWCL_REAL && number->kind != SWCL_COMPLEX;
}

static swcl_status store_term(const progression *self, uint64_t index, swcl_dtype dtype,
                              void *element, swcl_error *error) {
  const swcl_scalar *first = &self->first, *step = &self->step;
  swcl_scalar term = {SWCL_COMPLEX,
                      swcl_scalar_real(first) + (double)index * swcl_scalar_real(step),
                      first->im + (double)index * step->im, 0};
  if (is_whole(first) && is_whole(step)) {
    __int128 exact = swcl_scalar_whole(first) + (__int128)index * swcl_scalar_whole(step);
    if (!swcl_scalar_from_whole(exact, &term) && !swcl_is_float(dtype))
      return SWCL_FAIL(error, SWCL_ARGUMENT, "the range outgrows %s", swcl_dtype_name(dtype));
  }
  return swcl_scalar_store(&term, dtype, element, error);
}

static swcl_status range_elements(swcl_dtype dtype, const void *context, uint64_t first,
                                  size_t count, void *out, swcl_error *error) {
  for (size_t i = 0; i < count; i++)
    SWCL_TRY(
        store_term(context, first + i, dtype, (char *)out + i * swcl_dtypes[dtype].size, error));
  return SWCL_OK;
}

swcl_status swcl_array_fill_range(swcl_array *array, const swcl_scalar *first,
                                  const swcl_scalar *step, swcl_error *error) {
  progression self = {*first, *step};
  if (first->kind != SWCL_COMPLEX) self.first.im = 0;
  if (step->kind != SWCL_COMPLEX) self.step.im = 0;
  // So that a range that outgrows its type is refused before anything is written.
  char last[SWCL_MAX_ELEMENT];
  uint64_t count = (uint64_t)swcl_layout_count(&array->layout);
  if (count) SWCL_TRY(store_term(&self, count - 1, array->layout.dtype, last, error));
  return swcl_array_generate(array, range_elements, &self, error);
}

swcl_status swcl_array_fill_identity(swcl_array *array, swcl_error *error) {
  if (array->layout.rank < 2)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "an identity needs 2 dimensions, but the array has %zu",
                     array->layout.rank);
  swcl_array diagonal = *array;
  swcl_layout *layout = &diagonal.layout;
  size_t columns = --layout->rank, rows = columns - 1;
  if (layout->shape[columns] < layout->shape[rows]) layout->shape[rows] = layout->shape[columns];
  layout->strides[rows] += layout->strides[columns];
  SWCL_TRY(swcl_array_fill(array, &(swcl_scalar){0}, error));
  return swcl_array_fill(&diagonal, &(swcl_scalar){.re = 1}, error);
}
