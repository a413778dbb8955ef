#include "array/typing.h"

bool swcl_typing_is_number(const swcl_typing *typing, size_t number) {
  const swcl_node *node = &typing->expression->nodes[number];
  return node->kind == SWCL_NODE_LITERAL ||
         (node->kind == SWCL_NODE_INPUT && !typing->operands[node->variable].array);
}

const char *swcl_function_code(const swcl_function *function, swcl_dtype operands) {
  if (swcl_is_unsigned(operands) && function->unsigned_code) return function->unsigned_code;
  return function->code[swcl_category_of(operands)];
}

static void note_use(swcl_typing *typing, size_t number, swcl_dtype dtype) {
  const swcl_node *node = &typing->expression->nodes[number];
  if (node->kind == SWCL_NODE_INPUT && swcl_typing_is_number(typing, number))
    typing->uses[node->variable] |= 1u << swcl_working(dtype);
}

static bool has_double(const swcl_expression *expression, const swcl_operand *operands) {
  for (size_t i = 0; i < expression->variable_count; i++)
    if (operands[i].array && swcl_is_wide(swcl_array_layout(operands[i].array)->dtype)) return true;
  for (size_t i = 0; i < expression->node_count; i++) {
    const swcl_function *function = expression->nodes[i].function;
    if (function && function->rule == SWCL_RULE_CAST && swcl_is_wide(function->target)) return true;
  }
  return false;
}

// The type that the operands from `first` on are brought to.
static swcl_status common_type(const swcl_typing *typing, const swcl_node *node, size_t first,
                               swcl_type *common, swcl_error *error) {
  const swcl_function *function = node->function;
  bool any_weak = false;
  *common = (swcl_type){SWCL_BOOL, true};
  for (size_t i = first; i < function->arity; i++) {
    swcl_type operand = typing->nodes[node->operands[i]].gives;
    any_weak |= operand.weak;
    SWCL_TRY(swcl_promote(*common, operand, common, error));
  }
  swcl_category given = swcl_category_of(common->dtype), taken = given;
  while (!function->code[taken] && taken < SWCL_COMPLEXES) taken++;
  if (!function->code[taken])
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s does not take %s numbers", function->name,
                     given == SWCL_REALS ? "real" : "complex");
  // A comparison with a number that the array's type cannot hold still has an answer.
  bool widens = function->rule == SWCL_RULE_TEST && any_weak && given == SWCL_INTEGERS &&
                common->dtype != SWCL_U64;
  if (taken != given || widens) common->dtype = swcl_category_default(taken, typing->wide);
  return SWCL_OK;
}

static void infer_cast(swcl_typing *typing, size_t number) {
  const swcl_node *node = &typing->expression->nodes[number];
  swcl_dtype from = typing->nodes[node->operands[0]].gives.dtype, to = node->function->target;
  bool by_host = swcl_typing_is_number(typing, node->operands[0]) && swcl_is_float(to) &&
                 swcl_category_of(to) >= swcl_category_of(from);
  typing->nodes[number].gives = (swcl_type){to, false};
  typing->nodes[number].takes[0] = by_host ? swcl_working(to) : from;
}

static swcl_status infer_call(swcl_typing *typing, size_t number, swcl_error *error) {
  const swcl_node *node = &typing->expression->nodes[number];
  const swcl_function *function = node->function;
  if (function->rule == SWCL_RULE_CAST || function->rule == SWCL_RULE_SATURATE)
    return infer_cast(typing, number), SWCL_OK;
  size_t truths =
      function->rule == SWCL_RULE_LOGIC ? function->arity : function->rule == SWCL_RULE_CHOICE;
  swcl_type type;
  SWCL_TRY(common_type(typing, node, truths, &type, error));
  for (size_t i = 0; i < function->arity; i++)
    typing->nodes[number].takes[i] = i < truths ? SWCL_BOOL : type.dtype;
  if (function->rule == SWCL_RULE_TEST) type.dtype = SWCL_BOOL;
  if (function->rule == SWCL_RULE_PART) type.dtype = swcl_dtypes[type.dtype].part;
  if (function->rule == SWCL_RULE_PAIR)
    type.dtype = swcl_category_default(SWCL_COMPLEXES, swcl_is_wide(type.dtype));
  typing->nodes[number].gives = type;
  return SWCL_OK;
}

static swcl_status infer_node(swcl_typing *typing, size_t number, swcl_error *error) {
  const swcl_node *node = &typing->expression->nodes[number];
  if (node->kind == SWCL_NODE_CALL) {
    SWCL_TRY(infer_call(typing, number, error));
    for (size_t i = 0; i < node->function->arity; i++)
      note_use(typing, node->operands[i], typing->nodes[number].takes[i]);
  } else if (swcl_typing_is_number(typing, number)) {
    typing->nodes[number].gives = swcl_type_of_scalar(
        node->kind == SWCL_NODE_LITERAL ? &node->literal : typing->operands[node->variable].scalar,
        typing->wide);
  } else {
    typing->nodes[number].gives = (swcl_type){typing->variables[node->variable], false};
  }
  return SWCL_OK;
}

static swcl_status infer_output(swcl_typing *typing, size_t variable, swcl_error *error) {
  size_t node = typing->expression->stored[variable];
  swcl_dtype value = typing->nodes[node].gives.dtype, *target = &typing->variables[variable];
  if (!typing->operands[variable].array) *target = value;
  note_use(typing, node, *target);
  if (swcl_category_of(*target) >= swcl_category_of(value)) return SWCL_OK;
  const char *name = typing->expression->variables[variable].name;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "%s is %s, and cannot take a value of %s without a cast",
                   *name ? name : "the output", swcl_dtype_name(*target), swcl_dtype_name(value));
}

swcl_status swcl_typing_infer(swcl_typing *typing, const swcl_expression *expression,
                              const swcl_operand *operands, swcl_error *error) {
  typing->expression = expression;
  typing->operands = operands;
  typing->wide = has_double(expression, operands);
  for (size_t i = 0; i < expression->variable_count; i++) {
    const swcl_operand *operand = &operands[i];
    typing->uses[i] = 0;
    typing->variables[i] = operand->array ? swcl_array_layout(operand->array)->dtype
                           : operand->scalar
                               ? swcl_type_of_scalar(operand->scalar, typing->wide).dtype
                               : SWCL_BOOL;
  }
  for (size_t i = 0; i < expression->node_count; i++) SWCL_TRY(infer_node(typing, i, error));
  for (size_t i = 0; i < expression->variable_count; i++)
    if (expression->variables[i].written && expression->stored[i] != SWCL_NO_NODE)
      SWCL_TRY(infer_output(typing, i, error));
  return SWCL_OK;
}
