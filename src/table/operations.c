// Lists the operations, checks a call against its row, and passes it to the row's runner.
#include "array/weight.h"
#include "base/options.h"
#include "expr/functions.h"
#include "ops/call.h"

#include <string.h>

typedef enum {
  END, // of a list of these
#define OPERAND(id, ...) id,
#define OPTION(id, ...) id,
#include "ops/parameters.def"
#undef OPERAND
#undef OPTION
} parameter_id;

static const swcl_operation_parameter parameters[] = {
#define OPERAND(id, name, label, takes, documentation)                                             \
  [id] = {name, label, documentation, SWCL_TAKES_##takes, SWCL_GIVEN_ALWAYS, 0},
#define OPTION(id, name, label, takes, given, field, documentation)                                \
  [id] = {name,                                                                                    \
          label,                                                                                   \
          documentation,                                                                           \
          SWCL_TAKES_##takes,                                                                      \
          SWCL_GIVEN_##given,                                                                      \
          offsetof(swcl_operation_options, field)},
#include "ops/parameters.def"
#undef OPERAND
#undef OPTION
};

enum { MAX_PARAMETERS = 8 };

typedef struct {
  swcl_operation about; // first, so that a pointer to it is one to the row
  swcl_runner *run;
  parameter_id parameters[MAX_PARAMETERS + 1];
} row;

#define LIST(...) __VA_ARGS__
#define LENGTH(...) SWCL_COUNT(((parameter_id[]){__VA_ARGS__}))

static const row rows[] = {
#define OPERATION(name, family, runner, operands, options, results, documentation)                 \
  {{#name, #family, documentation, LENGTH operands, results},                                      \
   swcl_run_##runner,                                                                              \
   {LIST operands, LIST options}},
#include "ops/operations.def"
#undef OPERATION
};

// What the elementwise functions of each arity have in common.
static const row elementwise_rows[SWCL_MAX_ARITY] = {
    {.run = swcl_run_elementwise, {FIRST, OUT}},
    {.run = swcl_run_elementwise, {FIRST, SECOND, OUT}},
    {.run = swcl_run_elementwise, {FIRST, SECOND, THIRD, OUT}},
};

static const row *row_of(const swcl_operation *operation) {
  bool listed = (uintptr_t)operation - (uintptr_t)rows < sizeof rows;
  return listed ? (const row *)operation : &elementwise_rows[operation->operand_count - 1];
}

const swcl_operation *swcl_operation_at(size_t index) {
  if (index < SWCL_COUNT(rows)) return &rows[index].about;
  const swcl_function *function = swcl_function_at(index - SWCL_COUNT(rows));
  return function ? &function->about : NULL;
}

const swcl_operation *swcl_operation_find(const char *name) {
  for (size_t i = 0;; i++) {
    const swcl_operation *operation = swcl_operation_at(i);
    if (!operation || strcmp(operation->name, name) == 0) return operation;
  }
}

const swcl_operation_parameter *swcl_operation_parameter_at(const swcl_operation *operation,
                                                            size_t index) {
  parameter_id id = index < MAX_PARAMETERS ? row_of(operation)->parameters[index] : END;
  return id == END ? NULL : &parameters[id];
}

static swcl_status check_operands(const swcl_call *call, const parameter_id *ids,
                                  swcl_error *error) {
  const char *name = call->operation->name;
  size_t wanted = call->operation->operand_count;
  bool open_ended = parameters[ids[wanted - 1]].takes == SWCL_TAKES_ARRAYS;
  if (open_ended ? call->count < wanted : call->count != wanted)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s takes %s%zu operand%s, got %zu", name,
                     open_ended ? "at least " : "", wanted, wanted > 1 ? "s" : "", call->count);
  for (size_t i = 0; i < call->count; i++) {
    if (call->operands[i].array) continue;
    bool may_be_number =
        parameters[ids[i < wanted ? i : wanted - 1]].takes == SWCL_TAKES_ARRAY_OR_NUMBER;
    if (!may_be_number || !call->operands[i].scalar)
      return SWCL_FAIL(error, SWCL_ARGUMENT, "operand %zu of %s must be an array%s", i + 1, name,
                       may_be_number ? " or a number" : "");
  }
  return SWCL_OK;
}

// Every field but a flag starts with a pointer.
static inline bool is_given(const swcl_call *call, parameter_id id) {
  const char *field = (const char *)&call->options + parameters[id].offset;
  if (parameters[id].takes == SWCL_TAKES_FLAG) return *(const bool *)field;
  const void *pointer;
  memcpy(&pointer, field, sizeof pointer);
  return pointer != NULL;
}

static swcl_status check_axis(const swcl_call *call, parameter_id id, swcl_error *error) {
  const swcl_axis_list *axes = (const void *)((const char *)&call->options + parameters[id].offset);
  size_t rank = swcl_array_layout(call->operands[0].array)->rank +
                (parameters[id].takes == SWCL_TAKES_NEW_AXIS);
  if (axes->count != 1)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s takes one axis, not %zu", call->operation->name,
                     axes->count);
  if (axes->items[0] >= rank)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "the axis is past the last of the %zu dimensions", rank);
  return SWCL_OK;
}

// Several parameters may share a field.
static swcl_status check_taken(const swcl_call *call, const parameter_id *ids, parameter_id id,
                               swcl_error *error) {
  for (; *ids != END; ids++)
    if (parameters[*ids].offset == parameters[id].offset) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "%s does not take the option %s", call->operation->name,
                   parameters[id].name);
}

static swcl_status check_options(const swcl_call *call, const parameter_id *ids,
                                 swcl_error *error) {
#define OPERAND(...)
#define OPTION(id, ...)                                                                            \
  if (is_given(call, id)) SWCL_TRY(check_taken(call, ids, id, error));
#include "ops/parameters.def"
#undef OPERAND
#undef OPTION
  for (; *ids != END; ids++) {
    bool given = is_given(call, *ids);
    swcl_operation_takes takes = parameters[*ids].takes;
    if (given && (takes == SWCL_TAKES_AXIS || takes == SWCL_TAKES_NEW_AXIS))
      SWCL_TRY(check_axis(call, *ids, error));
    if (!given && parameters[*ids].given == SWCL_GIVEN_ALWAYS)
      return SWCL_FAIL(error, SWCL_ARGUMENT, "%s needs the option %s", call->operation->name,
                       parameters[*ids].name);
  }
  return SWCL_OK;
}

swcl_status swcl_operation_call(const swcl_operation *operation, const swcl_operand *operands,
                                size_t count, const swcl_operation_options *options,
                                swcl_array **results, swcl_error *error) {
  SWCL_OPTIONAL(error);
  if (!operation) return SWCL_FAIL(error, SWCL_ARGUMENT, "there is no such operation");
  for (size_t i = 0; i < operation->result_count; i++) results[i] = NULL;
  const row *found = row_of(operation);
  swcl_call call = {operation, operands, count, {0}};
  SWCL_TRY(SWCL_OPTIONS_COPY(swcl_operation_options, options, &call.options, error));
  SWCL_TRY(check_operands(&call, found->parameters, error));
  SWCL_TRY(check_options(&call, found->parameters + operation->operand_count, error));
  SWCL_PROFILED(operation->name,
                swcl_weight_of_operands(operands, count) + swcl_weight(call.options.out));
  swcl_status status = found->run(&call, results, error);
  return swcl_weigh_results(profiled, status, results, operation->result_count);
}
