#include "ops/select.h"

#include "base/embed.h"
#include "expr/job.h"
#include "ops/sort.h"
#include "ops/spread.h"

#include <stdio.h>
#include <stdlib.h>

SWCL_EMBED(runs_source, "ops/kernels/runs.cl");

typedef struct {
  swcl_selection selection;
  swcl_array indices; // as they were before they were broadcast to the selection's shape
  size_t axis;        // of the first of their dimensions in it
  bool distinct;      // no two of them are equal
} chosen;

// The dimensions that a picker spans, merged where they are evenly spaced.
static swcl_loop loop_of(const swcl_array *array, const swcl_picker *picker) {
  swcl_loop loop;
  unsigned axes = ((1u << picker->span) - 1) << picker->axis;
  swcl_loop_make(&loop, &array->layout, axes, array, 1, SWCL_IN_ORDER);
  return loop;
}

// Fills in all but the table and the stride.
static swcl_status read_picker(swcl_work *work, const swcl_picking *picking,
                               const swcl_picker *picker, swcl_selection *part) {
  const swcl_layout *given = &picker->array.layout;
  const int64_t *sizes = picking->array.layout.shape + picker->axis;
  *part = (swcl_selection){.indices = picker->array,
                           .size = loop_of(&picking->array, picker).count,
                           .origin = picking->origin};
  if (given->dtype != SWCL_BOOL) return swcl_check_indices(work, &picker->array, part->origin);
  if (given->rank == 0)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "a mask needs at least one dimension");
  if (given->rank != picker->span || memcmp(given->shape, sizes, given->rank * sizeof *sizes) != 0)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "a %s mask does not match a %s array from dimension %zu on", SWCL_SHAPE(given),
                     SWCL_SHAPE(&picking->array.layout), picker->axis + 1);
  part->origin = 0;
  part->checked = true;
  return swcl_list_true(work, &picker->array, &part->indices);
}

// Puts the dimensions of the indices in the place of those that the pickers span.
static swcl_status lay_out(swcl_work *work, const swcl_picking *picking, const swcl_layout *shape,
                           swcl_layout *table) {
  const swcl_layout *from = &picking->array.layout;
  unsigned spanned = 0;
  for (size_t i = 0; i < picking->count; i++)
    spanned |= ((1u << picking->pickers[i].span) - 1) << picking->pickers[i].axis;
  size_t rank = from->rank - (size_t)__builtin_popcount(spanned) + shape->rank, bytes = 0;
  if (rank > SWCL_MAX_RANK)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "the indices would give %zu dimensions, but an array has at most %d", rank,
                     SWCL_MAX_RANK);
  *table = (swcl_layout){from->dtype, rank, .offset = from->offset};
  for (size_t i = 0, next = 0; i < rank; i++) {
    if (i >= picking->axis && i < picking->axis + shape->rank) {
      table->shape[i] = shape->shape[i - picking->axis];
      continue;
    }
    while (spanned >> next & 1) next++;
    table->shape[i] = from->shape[next];
    table->strides[i] = from->strides[next++];
  }
  return swcl_shape_bytes(table->dtype, rank, table->shape, &bytes, work->error);
}

// Checks all the indices, and adds them up as offsets from the lowest element that they can reach.
static swcl_status combine(swcl_work *work, const swcl_picking *picking, swcl_selection *parts,
                           const swcl_layout *shape, chosen *self) {
  swcl_selection *all = &self->selection;
  *all = (swcl_selection){all->table, .size = 1, .stride = 1, .checked = true};
  swcl_loop loops[SWCL_MAX_RANK];
  for (size_t i = 0; i < picking->count; i++) {
    loops[i] = loop_of(&picking->array, &picking->pickers[i]);
    for (size_t d = 0; d < loops[i].rank && loops[i].count; d++)
      all->size += (loops[i].dimensions[d].size - 1) * llabs(loops[i].dimensions[d].strides[0]);
  }
  // Smaller offsets sort in fewer passes.
  if (picking->count == 1 && loops[0].rank == 1) {
    all->size = loops[0].count;
    all->stride = loops[0].dimensions[0].strides[0];
    loops[0].dimensions[0].strides[0] = 1;
  }
  SWCL_TRY(
      swcl_work_make(work, all->size > INT32_MAX ? SWCL_I64 : SWCL_U32, shape, &self->indices));
  for (size_t i = 0; i < picking->count; i++) {
    int64_t divisor = 1;
    for (size_t d = 0; d < loops[i].rank; d++) {
      int64_t size = loops[i].dimensions[d].size, stride = loops[i].dimensions[d].strides[0];
      int64_t back = stride < 0 && size ? (size - 1) * -stride : 0;
      swcl_location location = {back, divisor, size, stride, i || d};
      SWCL_TRY(swcl_locate(work, &parts[i], location, &self->indices));
      all->table.layout.offset -= back;
      divisor *= size;
    }
  }
  return SWCL_OK;
}

static void spread_indices(chosen *self) {
  swcl_layout *spread = &self->selection.indices.layout;
  const swcl_layout *shape = &self->selection.table.layout;
  self->selection.indices = self->indices;
  while (spread->rank < shape->rank - self->axis) spread->shape[spread->rank++] = 1;
  swcl_broadcast_layout(spread, shape);
}

static swcl_status choose(swcl_work *work, const swcl_picking *picking, bool must_check,
                          chosen *self) {
  swcl_selection parts[SWCL_MAX_RANK] = {0};
  swcl_layout shape = {0}, table;
  for (size_t i = 0; i < picking->count; i++) {
    SWCL_TRY(read_picker(work, picking, &picking->pickers[i], &parts[i]));
    SWCL_TRY(swcl_broadcast_shapes(&shape, &parts[i].indices.layout, work->error));
  }
  SWCL_TRY(lay_out(work, picking, &shape, &table));
  *self = (chosen){parts[0], parts[0].indices, picking->axis,
                   swcl_layout_count(&shape) <= 1 || (picking->count == 1 && parts[0].checked)};
  swcl_loop first = loop_of(&picking->array, &picking->pickers[0]);
  self->selection.table = (swcl_array){picking->array.buffer, table};
  self->selection.stride = first.dimensions[0].strides[0];
  // A gather checks the indices as it follows them, but follows none if its result is empty.
  must_check |= swcl_layout_count(&table) == 0;
  if (picking->count > 1 || first.rank > 1 || (must_check && !parts[0].checked))
    SWCL_TRY(combine(work, picking, parts, &shape, self));
  spread_indices(self);
  return SWCL_OK;
}

swcl_status swcl_pick(swcl_work *work, const swcl_picking *picking, swcl_array *result) {
  chosen self;
  SWCL_TRY(choose(work, picking, false, &self));
  return swcl_gather(work, &self.selection, result);
}

// ---- Writing. Repeated indices are sorted, so that the result does not depend on timing.

// Gives the values the array's type and the selection's shape, in memory that is not written.
static swcl_status read_values(swcl_work *work, const swcl_array *array, const swcl_layout *shape,
                               const swcl_operand *given, swcl_array *values) {
  swcl_dtype dtype = array->layout.dtype;
  if (!given->array) {
    SWCL_TRY(swcl_work_number(work, dtype, given->scalar, values));
  } else {
    swcl_layout both = *shape;
    *values = *given->array;
    if (swcl_broadcast_shapes(&both, &values->layout, work->error) != SWCL_OK ||
        !swcl_same_shape(&both, shape))
      return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                       "values of the shape %s cannot be assigned to a selection of the shape %s",
                       SWCL_SHAPE(&values->layout), SWCL_SHAPE(shape));
    if (values->layout.dtype != dtype || swcl_arrays_overlap(values, array)) {
      SWCL_TRY(swcl_work_make(work, dtype, &given->array->layout, values));
      SWCL_TRY(swcl_array_set(values, given->array, work->error));
    }
  }
  swcl_broadcast_layout(&values->layout, shape);
  return SWCL_OK;
}

static bool vary_with_indices(const chosen *self, const swcl_array *values) {
  for (size_t i = 0; i < self->indices.layout.rank; i++)
    if (values->layout.strides[self->axis + i]) return true;
  return false;
}

// Makes the indices a sorted vector, and the values a new array in the same order.
static swcl_status put_in_order(swcl_work *work, chosen *self, swcl_array *values) {
  swcl_layout *table = &self->selection.table.layout, flat = *table;
  size_t axis = self->axis, merged = self->indices.layout.rank - 1;
  flat.rank -= merged;
  flat.shape[axis] = swcl_layout_count(&self->indices.layout);
  for (size_t i = axis + 1; i < flat.rank; i++)
    flat.shape[i] = table->shape[i + merged], flat.strides[i] = table->strides[i + merged];
  *table = flat;
  swcl_array indices, order;
  SWCL_TRY(swcl_check_places(work, flat.shape[axis], "an array of indices to write at"));
  SWCL_TRY(swcl_work_flatten(work, &self->indices, &indices));
  bool varying = vary_with_indices(self, values);
  const swcl_sorting sorting = {&self->indices, varying ? &order : NULL,
                                .bound = self->selection.size};
  SWCL_TRY(swcl_sort_rows(work, &indices, &sorting));
  spread_indices(self);
  SWCL_TRY(swcl_work_reshape(work, values, &flat, values));
  const swcl_array unsorted = *values;
  return varying ? swcl_gather_along(work, &unsorted, axis, &order, values)
                 : swcl_work_copy(work, &unsorted, values);
}

// Leaves the sum of the terms of each index in the first of them.
static swcl_status add_runs(swcl_work *work, const chosen *self, swcl_array *terms) {
  enum { FAN = 32 };
  SWCL_TRY(swcl_work_cast(work, terms, swcl_working(terms->layout.dtype), terms));
  swcl_dtype dtype = terms->layout.dtype;
  SWCL_TRY(swcl_check_computable(work->device, dtype, "a sum", work->error));
  swcl_spread_source source = {"runs.cl", {runs_source}, ""};
  snprintf(source.defines, sizeof source.defines,
           "#define WIDE %d\n#define T %s%s\n#define KEY %s\n#define FAN %d\n", swcl_is_wide(dtype),
           swcl_dtypes[dtype].kind == SWCL_SIGNED ? "u" : "", swcl_c_type(dtype),
           swcl_c_type(self->indices.layout.dtype), FAN);
  const cl_uint length = (cl_uint)self->indices.layout.shape[0];
  int64_t count = swcl_layout_count(&terms->layout), inner = terms->layout.strides[self->axis];
  for (int64_t width = 1; width < length; width *= FAN) {
    const swcl_raw arguments[] = {SWCL_MEMORY_OF(terms),  SWCL_MEMORY_OF(&self->indices),
                                  SWCL_WORD(work, count), SWCL_RAW(length),
                                  SWCL_WORD(work, inner), SWCL_WORD(work, width)};
    SWCL_TRY(swcl_spread_run(work, &source, "add_runs", count, arguments, SWCL_COUNT(arguments)));
  }
  return SWCL_OK;
}

swcl_status swcl_place(swcl_work *work, const swcl_picking *picking, const swcl_operand *given,
                       bool adding) {
  SWCL_TRY(swcl_array_check_writable(&picking->array, work->device, "the array", work->error));
  if (adding && picking->array.layout.dtype == SWCL_BOOL)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "values cannot be added to an array of bool");
  chosen self;
  swcl_array values, sums;
  SWCL_TRY(choose(work, picking, true, &self));
  SWCL_TRY(read_values(work, &picking->array, &self.selection.table.layout, given, &values));
  if (swcl_layout_count(&values.layout) == 0) return SWCL_OK;
  bool sorted = !self.distinct && (adding || vary_with_indices(&self, &values));
  if (sorted) SWCL_TRY(put_in_order(work, &self, &values));
  if (!adding)
    return swcl_scatter(work, &self.selection, &values,
                        sorted ? SWCL_FOLLOW_LAST : SWCL_FOLLOW_ALL);
  if (sorted) SWCL_TRY(add_runs(work, &self, &values));
  SWCL_TRY(swcl_gather(work, &self.selection, &sums));
  const swcl_operand terms[] = {{&sums, NULL}, {&values, NULL}};
  SWCL_TRY(swcl_apply("add", terms, 2, &sums, NULL, work->error));
  return swcl_scatter(work, &self.selection, &sums, sorted ? SWCL_FOLLOW_FIRST : SWCL_FOLLOW_ALL);
}
