// Quantiles and medians: sort, gather the two elements around each quantile, and interpolate.
#include "ops/gather.h"
#include "ops/reductions.h"
#include "ops/sort.h"

#include <math.h>
#include <stdlib.h>

// A NaN is sorted last. A difference of `low` and `high` could overflow, and their weighted sum
// can round to just outside them.
static const char formula[] =
    "y = where(isnan(last), last, clamp((1 - t) * low + t * high, low, high))";

// Sorts the reduced dimensions, merged into one that comes first. Appends the others to `shape`.
static swcl_status sort_reduced(swcl_work *work, const swcl_call *call, swcl_array *sorted,
                                swcl_layout *shape) {
  swcl_array rows = *call->operands[0].array;
  const swcl_layout given = rows.layout;
  const swcl_reduce_options options = swcl_fold_options(&call->options);
  unsigned axes = 0;
  SWCL_TRY(swcl_axes_mask(&options, given.rank, &axes, work->error));
  swcl_layout matrix = {.rank = 2, .shape = {1, 1}};
  for (size_t i = 0, kept = 0; i < given.rank; i++) {
    bool reduced = axes >> i & 1;
    matrix.shape[reduced] *= given.shape[i];
    if (!reduced) rows = swcl_move_axis(&rows, i, kept++);
    if (reduced && !call->options.keep) continue;
    if (shape->rank == SWCL_MAX_RANK)
      return SWCL_FAIL(work->error, SWCL_ARGUMENT, "an array has at most %d dimensions",
                       SWCL_MAX_RANK);
    shape->shape[shape->rank++] = reduced ? 1 : given.shape[i];
  }
  SWCL_TRY(swcl_work_reshape(work, &rows, &matrix, &rows));
  SWCL_TRY(swcl_sort_rows(work, &rows, &(swcl_sorting){.elements = &rows}));
  *sorted = swcl_move_axis(&rows, 1, 0);
  return SWCL_OK;
}

typedef struct {
  const double *quantiles;
  int64_t length;
  enum { LOW, HIGH, WEIGHT } wanted;
} placing;

static swcl_status place(swcl_dtype dtype, const void *context, uint64_t first, size_t count,
                         void *out, swcl_error *error) {
  const placing *self = context;
  for (size_t i = 0; i < count; i++) {
    double at = self->quantiles[first + i] * (double)(self->length - 1), weight = at - floor(at);
    // No weight may be 0 or 1, because infinity times 0 is NaN.
    weight = weight == 0 ? 0.5 : fmin(weight, dtype == SWCL_F64 ? 1 : 1 - 0x1p-24);
    const double values[] = {floor(at), ceil(at), weight};
    SWCL_TRY(swcl_scalar_store(&(swcl_scalar){.re = values[self->wanted]}, dtype,
                               (char *)out + i * swcl_dtypes[dtype].size, error));
  }
  return SWCL_OK;
}

// `result` has a row for each quantile.
static swcl_status interpolate(swcl_work *work, const swcl_array *sorted, const double *quantiles,
                               const swcl_array *result) {
  int64_t length = sorted->layout.shape[0];
  swcl_array parts[WEIGHT + 1], indices, last = *sorted;
  for (placing self = {quantiles, length, LOW}; self.wanted <= WEIGHT; self.wanted++) {
    swcl_dtype dtype = self.wanted == WEIGHT ? swcl_working(result->layout.dtype) : SWCL_U32;
    SWCL_TRY(swcl_work_vector(work, dtype, result->layout.shape[0], &indices));
    SWCL_TRY(swcl_array_generate(&indices, place, &self, work->error));
    parts[self.wanted] = indices;
    if (self.wanted != WEIGHT)
      SWCL_TRY(swcl_gather_along(work, sorted, 0, &indices, &parts[self.wanted]));
  }
  parts[WEIGHT].layout =
      swcl_layout_dense(indices.layout.dtype, 2, (int64_t[]){indices.layout.shape[0], 1});
  last.layout.offset += (length - 1) * last.layout.strides[0];
  last.layout.shape[0] = 1;
  const swcl_operand operands[] = {{result, NULL},
                                   {&last, NULL},
                                   {&parts[WEIGHT], NULL},
                                   {&parts[LOW], NULL},
                                   {&parts[HIGH], NULL}};
  swcl_array *made[SWCL_COUNT(operands)];
  swcl_expression *expression = NULL;
  SWCL_TRY(swcl_expression_parse(formula, sizeof formula - 1, &expression, work->error));
  swcl_status status =
      swcl_expression_run(expression, operands, SWCL_COUNT(operands), made, work->error);
  swcl_expression_release(expression);
  return status;
}

// `shape` is that of the quantiles.
static swcl_status reduce(swcl_work *work, const swcl_call *call, const double *quantiles,
                          swcl_layout shape, swcl_array *result) {
  int64_t count = swcl_layout_count(&shape);
  for (int64_t i = 0; i < count; i++)
    if (!(quantiles[i] >= 0 && quantiles[i] <= 1))
      return SWCL_FAIL(work->error, SWCL_ARGUMENT, "a quantile must be from 0 to 1");
  swcl_array sorted;
  SWCL_TRY(sort_reduced(work, call, &sorted, &shape));
  swcl_dtype dtype = swcl_is_float(sorted.layout.dtype) ? sorted.layout.dtype : SWCL_F32;
  SWCL_TRY(swcl_work_make(work, dtype, &shape, result));
  if (sorted.layout.shape[0] == 0)
    return swcl_array_fill(result, &(swcl_scalar){.re = NAN}, work->error);
  const swcl_array rows = {result->buffer,
                           swcl_layout_dense(dtype, 2, (int64_t[]){count, sorted.layout.shape[1]})};
  return interpolate(work, &sorted, quantiles, &rows);
}

static swcl_status median(swcl_work *work, const swcl_call *call, swcl_array *results) {
  return reduce(work, call, &(double){0.5}, (swcl_layout){0}, results);
}

static double real_or_nan(swcl_scalar number) {
  return number.kind == SWCL_COMPLEX ? NAN : swcl_scalar_real(&number);
}

static swcl_status quantile(swcl_work *work, const swcl_call *call, swcl_array *results) {
  const swcl_operand *given = &call->operands[1];
  if (!given->array)
    return reduce(work, call, &(double){real_or_nan(*given->scalar)}, (swcl_layout){0}, results);
  const swcl_layout *layout = &given->array->layout;
  size_t count = (size_t)swcl_layout_count(layout), size = swcl_dtypes[layout->dtype].size;
  double *quantiles = calloc(count + 1, sizeof *quantiles + size);
  if (!quantiles) return SWCL_NO_MEMORY(work->error);
  char *elements = (char *)(quantiles + count);
  swcl_status status = swcl_array_read(given->array, elements, count * size, work->error);
  for (size_t i = 0; i < count; i++)
    quantiles[i] = real_or_nan(swcl_scalar_load(layout->dtype, elements + i * size));
  if (status == SWCL_OK) status = reduce(work, call, quantiles, *layout, results);
  free(quantiles);
  return status;
}

SWCL_RUN_STEPS(median)
SWCL_RUN_STEPS(quantile)
