// Indexing by arrays: the public functions, and the rows of operations.def.
#include "array/weight.h"
#include "expr/loop.h"
#include "ops/select.h"

#include <switchcl/subscripts.h>

static size_t span_of(const swcl_array *subscript) {
  return subscript->layout.dtype == SWCL_BOOL ? subscript->layout.rank : 1;
}

// Takes the slices first. The dimensions of the indices stand where the arrays stood, unless a
// range lies between two subscripts that are not ranges, and then they come first.
static swcl_status read_subscripts(swcl_work *work, const swcl_array *array,
                                   const swcl_subscript *subscripts, size_t count,
                                   swcl_picking *picking) {
  swcl_slice slices[SWCL_MAX_RANK];
  size_t used = 0, kept = 0, groups = 0;
  bool in_group = false;
  for (size_t i = 0; i < count; i++) {
    const swcl_array *given = subscripts[i].array;
    size_t span = given ? span_of(given) : 1;
    if (used + span > array->layout.rank || i >= SWCL_MAX_RANK)
      return SWCL_FAIL(work->error, SWCL_ARGUMENT, "the subscripts are too many for a %s array",
                       SWCL_SHAPE(&array->layout));
    bool is_range = !given && subscripts[i].slice.step;
    if (!is_range && !in_group) picking->axis = groups++ ? 0 : kept;
    in_group = !is_range;
    if (!given) {
      slices[used++] = subscripts[i].slice;
      kept += is_range;
      continue;
    }
    SWCL_TRY(swcl_buffer_check(given->buffer, work->device, "a subscript", work->error));
    picking->pickers[picking->count++] = (swcl_picker){*given, kept, span};
    for (kept += span; span > 0; span--, used++)
      slices[used] = (swcl_slice){0, array->layout.shape[used], 1};
  }
  if (picking->count == 0)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "at least one subscript must be an array");
  return swcl_work_adopt(work, swcl_array_slice(array, slices, used, &work->made, work->error),
                         &picking->array);
}

// Reads into `result`, unless there are values to write.
static swcl_status subscript(swcl_work *work, const swcl_array *array,
                             const swcl_subscript *subscripts, size_t count, int64_t origin,
                             const swcl_operand *values, swcl_array *result) {
  swcl_picking picking = {.origin = origin};
  SWCL_TRY(read_subscripts(work, array, subscripts, count, &picking));
  if (result) return swcl_pick(work, &picking, result);
  if (!values || (!values->array && !values->scalar))
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "the values must be an array or a number");
  if (values->array)
    SWCL_TRY(swcl_buffer_check(values->array->buffer, work->device, "the source", work->error));
  return swcl_place(work, &picking, values, false);
}

swcl_status swcl_array_gather(const swcl_array *array, const swcl_subscript *subscripts,
                              size_t count, int64_t origin, swcl_array **result,
                              swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_work work = {.device = swcl_device_of(array), .error = error};
  swcl_array picked = {0};
  SWCL_PROFILED("take", swcl_weight(array));
  swcl_status status = SWCL_WITH(work.device, error,
                                 subscript(&work, array, subscripts, count, origin, NULL, &picked));
  return swcl_weigh_results(profiled, swcl_work_finish(&work, status, &picked, 1, result), result,
                            1);
}

swcl_status swcl_array_scatter(swcl_array *array, const swcl_subscript *subscripts, size_t count,
                               int64_t origin, const swcl_operand *values, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_work work = {.device = swcl_device_of(array), .error = error};
  SWCL_PROFILED("put", swcl_weight(array));
  swcl_status status = SWCL_WITH(work.device, error,
                                 subscript(&work, array, subscripts, count, origin, values, NULL));
  return swcl_work_finish(&work, status, NULL, 0, NULL);
}

// ---- The rows of operations.def

// Without an axis, indices count through the whole array.
static swcl_picking picking_of(const swcl_call *call) {
  const swcl_array *array = call->operands[0].array, *indices = call->operands[1].array;
  const size_t *given = call->options.axes.items;
  size_t axis = given ? *given : 0, room = array->layout.rank - axis;
  size_t span = given || indices->layout.dtype == SWCL_BOOL ? span_of(indices) : room;
  return (swcl_picking){
      *array, {{*indices, axis, span < room ? span : room}}, 1, axis, call->options.origin};
}

static swcl_status take(swcl_work *work, const swcl_call *call, swcl_array *results) {
  const swcl_picking picking = picking_of(call);
  return swcl_pick(work, &picking, results);
}

static swcl_status put(swcl_work *work, const swcl_call *call, swcl_array *results) {
  (void)results;
  const swcl_picking picking = picking_of(call);
  return swcl_place(work, &picking, &call->operands[2], call->options.add);
}

static swcl_status take_along_axis(swcl_work *work, const swcl_call *call, swcl_array *results) {
  swcl_selection selection = {*call->operands[0].array, *call->operands[1].array,
                              .origin = call->options.origin};
  swcl_layout *table = &selection.table.layout, *indices = &selection.indices.layout;
  SWCL_TRY(swcl_check_indices(work, &selection.indices, selection.origin));
  if (table->rank == 0 || indices->rank != table->rank)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT,
                     "the indices and the array need the same dimensions, at least one, but are "
                     "%s and %s",
                     SWCL_SHAPE(indices), SWCL_SHAPE(table));
  size_t axis = call->options.axes.items ? call->options.axes.items[0] : table->rank - 1;
  selection.size = table->shape[axis];
  selection.stride = table->strides[axis];
  table->shape[axis] = 1;
  swcl_layout shape = *table;
  SWCL_TRY(swcl_broadcast_shapes(&shape, indices, work->error));
  swcl_broadcast_layout(table, &shape);
  swcl_broadcast_layout(indices, &shape);
  return swcl_gather(work, &selection, results);
}

static swcl_status nonzero(swcl_work *work, const swcl_call *call, swcl_array *results) {
  const swcl_layout *layout = &call->operands[0].array->layout;
  if (layout->rank == 0)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "nonzero needs at least one dimension");
  SWCL_TRY(swcl_check_origin(work, call->options.origin));
  swcl_array mask;
  swcl_selection places = {.size = swcl_layout_count(layout), .checked = true};
  SWCL_TRY(swcl_work_cast(work, call->operands[0].array, SWCL_BOOL, &mask));
  SWCL_TRY(swcl_list_true(work, &mask, &places.indices));
  swcl_location location = {call->options.origin, .divisor = 1, .stride = 1};
  for (size_t i = layout->rank; i-- > 0; location.divisor *= location.modulus) {
    location.modulus = layout->shape[i];
    SWCL_TRY(swcl_work_make(work, SWCL_I64, &places.indices.layout, &results[i]));
    SWCL_TRY(swcl_locate(work, &places, location, &results[i]));
  }
  return SWCL_OK;
}

SWCL_RUN_STEPS(take)
SWCL_RUN_STEPS(put)
SWCL_RUN_STEPS(take_along_axis)
SWCL_RUN_STEPS(nonzero)
