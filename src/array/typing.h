// Gives each node of an expression its type, for the operands of one call.
#pragma once

#include "array/expression.h"

typedef struct {
  const swcl_expression *expression;
  const swcl_operand *operands;
  bool wide; // something in it has double precision
  struct {
    swcl_type gives;
    swcl_dtype takes[SWCL_MAX_ARITY]; // what a call's operands are converted to
  } nodes[SWCL_MAX_NODES];
  swcl_dtype variables[SWCL_MAX_OPERANDS]; // the types of the arrays, given or to be made
  // The host converts a number to each type that it is used as: a bit for each.
  unsigned uses[SWCL_MAX_OPERANDS];
} swcl_typing;

swcl_status swcl_typing_infer(swcl_typing *typing, const swcl_expression *expression,
                              const swcl_operand *operands, swcl_error *error);

// Whether a node is a number that the host knows.
bool swcl_typing_is_number(const swcl_typing *typing, size_t node);
// The OpenCL C of a call on operands of that type; see functions.h.
const char *swcl_function_code(const swcl_function *function, swcl_dtype operands);
