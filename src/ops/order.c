// The rows of operations.def that sort, search and count.
#include "expr/numbers.h"
#include "expr/types.h"
#include "ops/gather.h"
#include "ops/sort.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// Sorts along the call's axis, or the last, and keeps the first `*count` of each row, or all.
static swcl_status sort_along(swcl_work *work, const swcl_call *call, const int64_t *count,
                              swcl_sorting sorting) {
  const swcl_array *array = call->operands[0].array;
  const char *name = call->operation->name;
  if (array->layout.rank == 0)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "%s needs at least one dimension", name);
  size_t last = array->layout.rank - 1;
  size_t axis = call->options.axes.items ? call->options.axes.items[0] : last;
  int64_t length = array->layout.shape[axis], kept = count ? *count : length;
  if (kept < 0 || kept > length)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "k must be from 0 to the size of the axis, %" PRId64 ", not %" PRId64, length,
                     kept);
  if (sorting.indices) SWCL_TRY(swcl_check_origin(work, call->options.origin));
  sorting.form = (swcl_index_form){call->options.origin, true};
  swcl_array rows = swcl_move_axis(array, axis, last);
  SWCL_TRY(swcl_sort_rows(work, &rows, &sorting));
  swcl_array *results[] = {sorting.elements, sorting.indices};
  for (size_t i = 0; i < SWCL_COUNT(results); i++) {
    if (!results[i]) continue;
    rows = swcl_last_part(results[i], 0, kept);
    rows = swcl_move_axis(&rows, last, axis);
    // A view of a part would keep all the rest alive.
    SWCL_TRY((kept < length ? swcl_work_copy : swcl_work_dense)(work, &rows, results[i]));
  }
  return SWCL_OK;
}

static swcl_status sort(swcl_work *work, const swcl_call *call, swcl_array *results) {
  return sort_along(work, call, NULL,
                    (swcl_sorting){.elements = results, .descending = call->options.descending});
}

static swcl_status argsort(swcl_work *work, const swcl_call *call, swcl_array *results) {
  return sort_along(work, call, NULL,
                    (swcl_sorting){.indices = results, .descending = call->options.descending});
}

static swcl_status topk(swcl_work *work, const swcl_call *call, swcl_array *results) {
  return sort_along(work, call, call->options.k,
                    (swcl_sorting){results, results + 1, .descending = !call->options.smallest});
}

// Brings an array, and an array or a number, to their common type.
static swcl_status to_common_type(swcl_work *work, const swcl_array *first,
                                  const swcl_operand *second, swcl_array *a, swcl_array *b) {
  swcl_type type = {first->layout.dtype, false};
  swcl_type other = second->array ? (swcl_type){second->array->layout.dtype, false}
                                  : swcl_type_of_scalar(second->scalar, swcl_is_wide(type.dtype));
  SWCL_TRY(swcl_promote(type, other, &type, work->error));
  SWCL_TRY(swcl_work_cast(work, first, type.dtype, a));
  return second->array ? swcl_work_cast(work, second->array, type.dtype, b)
                       : swcl_work_number(work, type.dtype, second->scalar, b);
}

static swcl_status searchsorted(swcl_work *work, const swcl_call *call, swcl_array *results) {
  const swcl_array *array = call->operands[0].array;
  if (array->layout.rank != 1)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "searchsorted searches a vector, not a %s array",
                     SWCL_SHAPE(&array->layout));
  SWCL_TRY(swcl_check_origin(work, call->options.origin));
  swcl_array sorted, values;
  SWCL_TRY(to_common_type(work, array, &call->operands[1], &sorted, &values));
  return swcl_search(work, &sorted, &values, call->options.right,
                     (swcl_index_form){call->options.origin, true}, results);
}

// ---- Counting. A count is the distance between two places in the sorted elements.

static const swcl_index_form narrow = {0, false};

static swcl_status distances(swcl_work *work, const swcl_array *starts, const swcl_array *ends,
                             swcl_array *counts) {
  const swcl_operand operands[] = {{ends, NULL}, {starts, NULL}};
  swcl_array lengths;
  SWCL_TRY(swcl_work_adopt(work, swcl_apply("sub", operands, 2, NULL, &work->made, work->error),
                           &lengths));
  return swcl_widen(work, &lengths, counts);
}

static swcl_status count_equal(swcl_work *work, const swcl_array *sorted, const swcl_array *values,
                               swcl_array *counts) {
  swcl_array starts, ends;
  SWCL_TRY(swcl_search(work, sorted, values, false, narrow, &starts));
  SWCL_TRY(swcl_search(work, sorted, values, true, narrow, &ends));
  return distances(work, &starts, &ends, counts);
}

static swcl_status unique(swcl_work *work, const swcl_call *call, swcl_array *results) {
  swcl_array sorted, starts, places;
  SWCL_TRY(swcl_sort_all(work, call->operands[0].array, &sorted));
  SWCL_TRY(swcl_mark_runs(work, &sorted, &starts));
  SWCL_TRY(swcl_list_true(work, &starts, &places));
  SWCL_TRY(swcl_gather_along(work, &sorted, 0, &places, results));
  return call->options.counts ? count_equal(work, &sorted, results, results + 1) : SWCL_OK;
}

// Leaves `ends` as they are if there are no elements.
static swcl_status read_ends(swcl_work *work, const swcl_array *sorted, swcl_scalar ends[2]) {
  int64_t count = sorted->layout.shape[0];
  if (count == 0) return SWCL_OK;
  SWCL_TRY(swcl_work_read(work, sorted, 0, &ends[0]));
  return swcl_work_read(work, sorted, count - 1, &ends[1]);
}

static swcl_status bincount(swcl_work *work, const swcl_call *call, swcl_array *results) {
  swcl_array array = *call->operands[0].array, sorted, values, counts;
  int64_t least = call->options.minlength ? *call->options.minlength : 0;
  if (swcl_is_float(array.layout.dtype))
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "bincount counts integers, not %s; use histogram",
                     swcl_dtype_name(array.layout.dtype));
  if (least < 0)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "minlength cannot be negative, as %" PRId64 " is",
                     least);
  if (array.layout.dtype == SWCL_BOOL) array.layout.dtype = SWCL_U8;
  SWCL_TRY(swcl_sort_all(work, &array, &sorted));
  swcl_scalar ends[2] = {{.kind = SWCL_SIGNED}, {SWCL_SIGNED, .integer = -1}};
  SWCL_TRY(read_ends(work, &sorted, ends));
  if (swcl_scalar_whole(&ends[0]) < 0)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "bincount cannot count negative numbers, such as %" PRId64, ends[0].integer);
  if (swcl_scalar_whole(&ends[1]) >= INT32_MAX)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "%" PRIu64 " is too large for bincount; use unique with counts",
                     (uint64_t)ends[1].integer);
  int64_t used = ends[1].integer + 1;
  const swcl_scalar zero = {.kind = SWCL_SIGNED}, one = {SWCL_SIGNED, .integer = 1};
  SWCL_TRY(swcl_work_vector(work, array.layout.dtype, used, &values));
  SWCL_TRY(swcl_array_fill_range(&values, &zero, &one, work->error));
  SWCL_TRY(count_equal(work, &sorted, &values, &counts));
  if (used >= least) return *results = counts, SWCL_OK;
  SWCL_TRY(swcl_work_vector(work, SWCL_I64, least, results));
  SWCL_TRY(swcl_array_fill(results, &zero, work->error));
  swcl_array front = swcl_last_part(results, 0, used);
  return swcl_array_assign(&front, &counts, work->error);
}

typedef struct {
  double low, high;
  int64_t bins;
} even_bins;

static swcl_status even_edges(swcl_dtype dtype, const void *context, uint64_t first, size_t count,
                              void *out, swcl_error *error) {
  const even_bins *self = context;
  // In halves, so that the width of the whole range cannot overflow.
  double half_step = (self->high / 2 - self->low / 2) / (double)self->bins;
  for (size_t i = 0; i < count; i++) {
    double edge = first + i ? 2 * (self->low / 2 + (double)(first + i) * half_step) : self->low;
    if (first + i == (uint64_t)self->bins || edge > self->high) edge = self->high;
    SWCL_TRY(swcl_scalar_store(&(swcl_scalar){.re = edge}, dtype,
                               (char *)out + i * swcl_dtypes[dtype].size, error));
  }
  return SWCL_OK;
}

static swcl_status divide_range(swcl_work *work, const swcl_array *array, const swcl_scalar *bins,
                                swcl_array *sorted, swcl_array *edges) {
  double count = swcl_scalar_real(bins);
  if (bins->kind == SWCL_COMPLEX || !(count >= 1 && count < INT32_MAX) || count != trunc(count))
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "the number of bins must be a whole number from 1 to %d", INT32_MAX - 1);
  swcl_dtype dtype = swcl_category_default(SWCL_REALS, swcl_is_wide(array->layout.dtype));
  SWCL_TRY(swcl_sort_all(work, array, sorted));
  SWCL_TRY(swcl_work_cast(work, sorted, dtype, sorted));
  swcl_scalar ends[2] = {{.re = 0}, {.re = 1}};
  SWCL_TRY(read_ends(work, sorted, ends));
  even_bins even = {ends[0].re, ends[1].re, (int64_t)count};
  if (!isfinite(even.low) || !isfinite(even.high))
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "the array has NaN or infinity, and so no finite range; give the edges");
  if (!swcl_is_float(array->layout.dtype) &&
      fmax(-even.low, even.high) >= (dtype == SWCL_F32 ? 0x1p24 : 0x1p53))
    return SWCL_FAIL(
        work->error, SWCL_ARGUMENT,
        "edges of %s would round these integers; cast the array to f64, or give the edges",
        swcl_dtype_name(dtype));
  if (even.low == even.high) even.low -= 0.5, even.high += 0.5;
  SWCL_TRY(swcl_work_vector(work, dtype, even.bins + 1, edges));
  return swcl_array_generate(edges, even_edges, &even, work->error);
}

static swcl_status check_edges(swcl_work *work, const swcl_array *edges) {
  const swcl_layout *layout = &edges->layout;
  if (layout->rank != 1 || layout->shape[0] < 2)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "the edges must be a vector of two or more numbers, not a %s array",
                     SWCL_SHAPE(layout));
  size_t bytes = swcl_layout_bytes(layout), size = swcl_dtypes[layout->dtype].size;
  char *all = malloc(bytes);
  if (!all) return SWCL_NO_MEMORY(work->error);
  swcl_status status = swcl_array_read(edges, all, bytes, work->error);
  for (size_t at = size; at < bytes && status == SWCL_OK; at += size) {
    swcl_scalar a = swcl_scalar_load(layout->dtype, all + at - size),
                b = swcl_scalar_load(layout->dtype, all + at);
    if (swcl_is_float(layout->dtype) ? !(a.re <= b.re)
                                     : swcl_scalar_whole(&a) > swcl_scalar_whole(&b))
      status = SWCL_FAIL(work->error, SWCL_ARGUMENT,
                         "the edges must be in ascending order, and none may be NaN");
  }
  free(all);
  return status;
}

static swcl_status histogram(swcl_work *work, const swcl_call *call, swcl_array *results) {
  const swcl_operand *bins = &call->operands[1];
  swcl_array sorted, edges, places, end;
  if (bins->array) {
    SWCL_TRY(check_edges(work, bins->array));
    SWCL_TRY(to_common_type(work, call->operands[0].array, bins, &sorted, &edges));
    SWCL_TRY(swcl_sort_all(work, &sorted, &sorted));
  } else {
    SWCL_TRY(divide_range(work, call->operands[0].array, bins->scalar, &sorted, &edges));
    results[1] = edges;
  }
  int64_t count = edges.layout.shape[0] - 1;
  SWCL_TRY(swcl_search(work, &sorted, &edges, false, narrow, &places));
  // The last bin includes its upper edge.
  swcl_array last = swcl_last_part(&edges, count, 1);
  SWCL_TRY(swcl_search(work, &sorted, &last, true, narrow, &end));
  last = swcl_last_part(&places, count, 1);
  SWCL_TRY(swcl_array_assign(&last, &end, work->error));
  const swcl_array starts = swcl_last_part(&places, 0, count),
                   ends = swcl_last_part(&places, 1, count);
  return distances(work, &starts, &ends, results);
}

SWCL_RUN_STEPS(sort)
SWCL_RUN_STEPS(argsort)
SWCL_RUN_STEPS(topk)
SWCL_RUN_STEPS(searchsorted)
SWCL_RUN_STEPS(unique)
SWCL_RUN_STEPS(bincount)
SWCL_RUN_STEPS(histogram)
