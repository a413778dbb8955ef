// Runs an expression over broadcast arrays. The built-in operations are expressions of one call.
#include "ops/elementwise.h"

#include "array/weight.h"
#include "ops/call.h"
#include "ops/map.h"
#include "ops/rows.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_TURNED = 256 }; // rows and columns; the caches hold a smaller matrix

typedef struct {
  swcl_job job;
  swcl_layout shape;
  swcl_rows rows; // if the expression has folds
  size_t count;
  swcl_array own[SWCL_MAX_OPERANDS]; // new outputs, and stand-ins for operands that overlap
} call;

static const char *name_of(const swcl_variable *variable) {
  return *variable->name ? variable->name : "the output";
}

static swcl_status check_given(const swcl_expression *expression, const swcl_operand *operands,
                               size_t count, swcl_device **device, swcl_error *error) {
  if (count != expression->variable_count)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "the expression has %zu variables, but got %zu operands",
                     expression->variable_count, count);
  for (size_t i = 0; i < count; i++) {
    const swcl_variable *variable = &expression->variables[i];
    if (operands[i].array)
      *device = *device ? *device : swcl_device_of(operands[i].array);
    else if (operands[i].scalar && variable->written)
      return SWCL_FAIL(error, SWCL_ARGUMENT, "%s is assigned to, so it must be an array",
                       name_of(variable));
    else if (!operands[i].scalar && variable->read)
      return SWCL_FAIL(error, SWCL_ARGUMENT, "%s is read, so it needs a value", variable->name);
  }
  return *device ? SWCL_OK
                 : SWCL_FAIL(error, SWCL_ARGUMENT, "at least one operand must be an array");
}

static bool is_reduced(const call *self, size_t output) { return self->rows.reduced >> output & 1; }

static const swcl_layout *shape_of(const call *self, size_t output) {
  return is_reduced(self, output) ? &self->rows.shape : &self->shape;
}

static swcl_status find_shape(call *self, swcl_error *error) {
  const swcl_variable *variables = self->job.typing.expression->variables;
  const swcl_operand *operands = self->job.typing.operands;
  self->shape = (swcl_layout){0};
  for (size_t i = 0; i < self->count; i++) {
    const swcl_array *array = operands[i].array;
    if (!array) continue;
    if (variables[i].written)
      SWCL_TRY(swcl_array_check_writable(array, self->job.device, name_of(&variables[i]), error));
    else
      SWCL_TRY(swcl_buffer_check_input(array->buffer, self->job.device, variables[i].name, error));
    SWCL_TRY(swcl_broadcast_shapes(&self->shape, &array->layout, error));
  }
  if (self->job.typing.expression->fold_count)
    SWCL_TRY(swcl_rows_find(&self->rows, &self->job.typing, &self->shape, error));
  for (size_t i = 0; i < self->count; i++)
    if (variables[i].written && operands[i].array &&
        !swcl_same_shape(&operands[i].array->layout, shape_of(self, i)))
      return SWCL_FAIL(error, SWCL_ARGUMENT, "%s has the shape %s, but its value has %s",
                       name_of(&variables[i]), SWCL_SHAPE(&operands[i].array->layout),
                       SWCL_SHAPE(shape_of(self, i)));
  return SWCL_OK;
}

static void place(call *self, size_t variable, const swcl_array *array) {
  self->job.arrays[variable] = *array;
  swcl_broadcast_layout(&self->job.arrays[variable].layout, &self->shape);
}

// Then each work-item reads only the elements that it writes.
static bool coincide(const swcl_layout *a, const swcl_layout *b) {
  return swcl_dtypes[a->dtype].size == swcl_dtypes[b->dtype].size && a->offset == b->offset &&
         memcmp(a->strides, b->strides, a->rank * sizeof a->strides[0]) == 0;
}

// Whether another output, if this is one an earlier one, could disturb the variable's array.
static bool is_disturbed(const call *self, size_t variable) {
  const swcl_variable *variables = self->job.typing.expression->variables;
  const swcl_array *arrays = self->job.arrays, *own = &arrays[variable];
  bool written = variables[variable].written;
  for (size_t i = 0; i < (written ? variable : self->count); i++)
    if (variables[i].written && swcl_arrays_overlap(own, &arrays[i]) &&
        (written || is_reduced(self, i) || own->buffer != arrays[i].buffer ||
         !coincide(&own->layout, &arrays[i].layout)))
      return true;
  return false;
}

// Whether it is less work to write the outputs elsewhere first than to copy the inputs that they
// disturb, as it is for a stencil.
static bool outputs_give_way(const call *self) {
  const swcl_typing *typing = &self->job.typing;
  double saved = 0;
  for (size_t i = 0; i < self->count; i++) {
    const swcl_variable *variable = &typing->expression->variables[i];
    if (!typing->operands[i].array) continue;
    double bytes = (double)swcl_layout_bytes(&typing->operands[i].array->layout);
    if (variable->written)
      saved -= variable->read ? 2 * bytes : bytes;
    else if (is_disturbed(self, i))
      saved += bytes;
  }
  return saved > 0;
}

// Gives a variable an array of its own, with the elements of the one given if they are read.
static swcl_status place_own(call *self, size_t variable, swcl_error *error) {
  const swcl_typing *typing = &self->job.typing;
  const swcl_layout *shape = shape_of(self, variable);
  swcl_array *own = &self->own[variable];
  SWCL_TRY(typing->expression->variables[variable].read
               ? swcl_copy_dense(typing->operands[variable].array, own, error)
               : swcl_array_make(self->job.device, typing->variables[variable], shape->rank,
                                 shape->shape, own, error));
  place(self, variable, own);
  return SWCL_OK;
}

static swcl_status place_arrays(call *self, swcl_error *error) {
  const swcl_typing *typing = &self->job.typing;
  for (size_t i = 0; i < self->count; i++) {
    const swcl_operand *operand = &typing->operands[i];
    self->job.arrays[i].buffer = NULL;
    if (operand->array)
      place(self, i, operand->array);
    else if (!operand->scalar)
      SWCL_TRY(place_own(self, i, error));
  }
  bool give_way = outputs_give_way(self);
  for (size_t i = 0; i < self->count; i++)
    if (typing->operands[i].array &&
        (give_way ? typing->expression->variables[i].written : is_disturbed(self, i)))
      SWCL_TRY(place_own(self, i, error));
  return SWCL_OK;
}

static swcl_status apply(const swcl_function *function, const swcl_operand *given,
                         const swcl_array *into, swcl_array **result, swcl_error *error);

// Outputs that overlap were written to stand-ins. Into a view, an elementwise kernel copies faster
// than swcl_copy_elements, which divides to find each element.
static swcl_status copy_back(const call *self, swcl_error *error) {
  const swcl_typing *typing = &self->job.typing;
  for (size_t i = 0; i < self->count; i++) {
    const swcl_array *given = typing->operands[i].array;
    if (!typing->expression->variables[i].written || !given || !self->own[i].buffer) continue;
    const swcl_operand own[SWCL_MAX_ARITY] = {{&self->own[i], NULL}};
    SWCL_TRY(swcl_layout_is_dense(&given->layout) ? swcl_copy_elements(given, own->array, error)
                                                  : apply(NULL, own, given, NULL, error));
  }
  return SWCL_OK;
}

static swcl_status run(call *self, swcl_error *error) {
  SWCL_TRY(find_shape(self, error));
  SWCL_TRY(place_arrays(self, error));
  if (swcl_layout_count(&self->shape) == 0) return SWCL_OK;
  SWCL_TRY(self->job.typing.expression->fold_count
               ? swcl_rows_launch(&self->job, &self->shape, &self->rows, error)
               : swcl_map_launch(&self->job, &self->shape, error));
  return swcl_after_writing(copy_back(self, error), error);
}

swcl_status swcl_expression_run_along(const swcl_expression *expression, const unsigned *axes,
                                      const swcl_operand *operands, size_t count, swcl_array **made,
                                      swcl_error *error) {
  call self;
  self.rows.given = axes;
  self.rows.reduced = 0;
  swcl_array *fresh[SWCL_MAX_OPERANDS] = {0};
  self.job.device = NULL;
  self.count = count;
  for (size_t i = 0; i < count; i++) made[i] = NULL;
  SWCL_TRY(check_given(expression, operands, count, &self.job.device, error));
  SWCL_TRY(swcl_typing_infer(&self.job.typing, expression, operands, error));
  // The results' own memory is taken first: once the kernel is queued, a retry would run it twice.
  swcl_status status = SWCL_OK;
  for (size_t i = 0; i < count; i++) {
    self.own[i].buffer = NULL;
    if (!operands[i].array && !operands[i].scalar && !(fresh[i] = malloc(sizeof *fresh[i])))
      status = SWCL_NO_MEMORY(error);
  }
  if (status == SWCL_OK) status = SWCL_WITH(self.job.device, error, run(&self, error));
  for (size_t i = 0; i < count; i++) {
    made[i] = status == SWCL_OK ? fresh[i] : NULL;
    if (made[i]) {
      *made[i] = self.own[i];
    } else {
      swcl_buffer_release(self.own[i].buffer);
      free(fresh[i]);
    }
  }
  return status;
}

swcl_status swcl_expression_run(const swcl_expression *expression, const swcl_operand *operands,
                                size_t count, swcl_array **made, swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_PROFILED_HELPER("expression", swcl_weight_of_operands(operands, count));
  swcl_status status = swcl_expression_run_along(expression, NULL, operands, count, made, error);
  return swcl_weigh_results(profiled, status, made, count);
}

// With `function` NULL, it only converts its one operand.
static swcl_status apply(const swcl_function *function, const swcl_operand *given,
                         const swcl_array *into, swcl_array **result, swcl_error *error) {
  swcl_node nodes[SWCL_MAX_ARITY + 1];
  swcl_expression expression = {.nodes = nodes};
  swcl_operand operands[SWCL_MAX_OPERANDS] = {0};
  size_t inputs[SWCL_MAX_ARITY], count = function ? function->about.operand_count : 1;
  for (size_t i = 0; i < count; i++) {
    inputs[i] = swcl_expression_input(&expression);
    operands[i] = given[i];
  }
  swcl_expression_output(
      &expression, "", function ? swcl_expression_call(&expression, function, inputs) : inputs[0]);
  operands[count] = (swcl_operand){into, NULL};
  swcl_array *made[SWCL_MAX_OPERANDS];
  SWCL_TRY(swcl_expression_run(&expression, operands, count + 1, made, error));
  if (result) *result = made[count];
  return SWCL_OK; // NOLINT(clang-analyzer-unix.Malloc): only an output that is not given is made
}

swcl_status swcl_apply(const char *name, const swcl_operand *operands, size_t count,
                       swcl_array *into, swcl_array **made, swcl_error *error) {
  SWCL_OPTIONAL(error);
  const swcl_function *function = swcl_function_find(name, strlen(name));
  if (!function) return SWCL_FAIL(error, SWCL_ARGUMENT, "there is no function '%.40s'", name);
  if (count != function->about.operand_count)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s takes %zu operands, got %zu", name,
                     function->about.operand_count, count);
  return apply(function, operands, into, into ? NULL : made, error);
}

swcl_status swcl_run_elementwise(const swcl_call *given, swcl_array **results, swcl_error *error) {
  return apply((const swcl_function *)given->operation, given->operands, given->options.out,
               results, error);
}

swcl_status swcl_array_cast(const swcl_array *array, swcl_dtype dtype, swcl_array **result,
                            swcl_error *error) {
  SWCL_OPTIONAL(error);
  size_t bytes = 0;
  SWCL_TRY(swcl_shape_bytes(dtype, 0, NULL, &bytes, error));
  if (dtype == array->layout.dtype)
    return swcl_array_copy(array, swcl_device_of(array), result, error);
  const swcl_operand operands[SWCL_MAX_ARITY] = {{array, NULL}};
  return apply(swcl_function_cast(dtype), operands, NULL, result, error);
}

swcl_status swcl_run_cast(const swcl_call *given, swcl_array **results, swcl_error *error) {
  return swcl_array_cast(given->operands[0].array, *given->options.dtype, results, error);
}

bool swcl_copy_is_turned(const swcl_array *from) {
  const swcl_layout *layout = &from->layout;
  if (layout->rank < 2 || swcl_dtypes[layout->dtype].size > 8) return false;
  const int64_t *shape = layout->shape + layout->rank - 2;
  const int64_t *strides = layout->strides + layout->rank - 2;
  return swcl_style_of(swcl_device_of(from)).serial && swcl_device_of(from)->traits.int64 &&
         shape[0] >= LEAST_TURNED && shape[1] >= LEAST_TURNED && strides[0] == 1 && strides[1] > 1;
}

swcl_status swcl_copy_bits(const swcl_array *from, const swcl_array *to, swcl_array **made,
                           swcl_error *error) {
  swcl_array source = *from, target = to ? *to : *from;
  source.layout.dtype = target.layout.dtype = swcl_bits_of(from->layout.dtype);
  const swcl_operand operands[SWCL_MAX_ARITY] = {{&source, NULL}};
  SWCL_TRY(apply(NULL, operands, to ? &target : NULL, made, error));
  if (!to) (*made)->layout.dtype = from->layout.dtype;
  return SWCL_OK;
}

swcl_status swcl_array_set(swcl_array *to, const swcl_array *from, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_layout shape = to->layout;
  if (swcl_broadcast_shapes(&shape, &from->layout, &(swcl_error){0}) != SWCL_OK ||
      !swcl_same_shape(&shape, &to->layout))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "a %s array cannot be assigned to a %s array",
                     SWCL_SHAPE(&from->layout), SWCL_SHAPE(&to->layout));
  if (to->layout.dtype != from->layout.dtype)
    return apply(NULL, &(swcl_operand){from, NULL}, to, NULL, error);
  if (swcl_copy_is_turned(from)) return swcl_copy_bits(from, to, NULL, error);
  // A plain copy needs no arithmetic, and so works for f64 on any device.
  swcl_array source = *from;
  swcl_broadcast_layout(&source.layout, &shape);
  return swcl_array_assign(to, &source, error);
}
