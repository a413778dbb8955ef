// Writes a typed expression as OpenCL C: a constant nN for each node, then the outputs.
#include "expr/job.h"

#include <inttypes.h>
#include <stdio.h>

// By its bits, which need no decimal point, and can say NaN.
static void write_bits(swcl_dtype dtype, const void *element, swcl_text *out) {
  size_t size = swcl_dtypes[dtype].size;
  uint64_t bits = 0;
  memcpy(&bits, element, size);
  swcl_text_format(out, "as_%s((%s)0x%" PRIX64 "%s)", swcl_c_type(dtype),
                   swcl_c_type(swcl_bits_of(dtype)), bits, size == 8 ? "ul" : "u");
}

static swcl_status write_literal(const swcl_scalar *literal, swcl_dtype dtype, swcl_text *out,
                                 swcl_error *error) {
  int64_t words[2];
  swcl_dtype part = swcl_working(swcl_dtypes[dtype].part);
  SWCL_TRY(swcl_number_store(literal, dtype, words, error));
  swcl_text_format(out, "(%s)(", swcl_c_type(dtype));
  write_bits(part, words, out);
  swcl_text_put(out, swcl_is_complex(dtype) ? ", 0)" : ")");
  return SWCL_OK;
}

static void write_from_words(size_t word, swcl_dtype dtype, swcl_text *out) {
  swcl_dtype part = swcl_dtypes[dtype].part;
  swcl_text_format(out, "(%s)(", swcl_c_type(dtype));
  for (size_t i = 0; i < swcl_number_words(dtype); i++)
    swcl_text_format(out, "%sas_%s((%s)w->v[%zu])", i ? ", " : "", swcl_c_type(part),
                     swcl_c_type(swcl_bits_of(part)), word + i);
  swcl_text_put(out, ")");
}

static void write_conversion(const char *value, swcl_dtype from, swcl_dtype to, bool saturate,
                             swcl_text *out) {
  const char *type = swcl_c_type(to), *part = swcl_is_complex(from) ? ".x" : "";
  if (swcl_working(from) == swcl_working(to))
    swcl_text_put(out, value);
  else if (to == SWCL_BOOL && swcl_is_complex(from))
    swcl_text_format(out, "(uchar)(fabs(%s.x) + fabs(%s.y) != 0)", value, value);
  else if (to == SWCL_BOOL)
    swcl_text_format(out, "(uchar)(%s != 0)", value);
  else if (swcl_is_complex(to) && swcl_is_complex(from))
    swcl_text_format(out, "convert_%s(%s)", type, value);
  else if (swcl_is_complex(to))
    swcl_text_format(out, "(%s)((%s)%s, 0)", type, swcl_c_type(swcl_dtypes[to].part), value);
  else if (swcl_is_float(from) && !swcl_is_float(to))
    swcl_text_format(out, "TRUNCATE(%s, %s%s)", type, value, part);
  else if (swcl_working(to) != to && swcl_is_wide(from))
    swcl_text_format(out, "narrow_to_odd(%s%s)", value, part);
  else if (from == SWCL_I32 && to == SWCL_I64)
    swcl_text_format(out, "widen_int(%s)", value);
  else if (saturate)
    swcl_text_format(out, "convert_%s_sat(%s)", type, value);
  else
    swcl_text_format(out, "(%s)%s%s", type, value, part);
}

// Declares `name` as the value of a node in some type.
static swcl_status write_operand(const swcl_typing *typing, size_t number, swcl_dtype dtype,
                                 const char *name, swcl_text *out, swcl_error *error) {
  char value[24];
  snprintf(value, sizeof value, "n%zu", number);
  swcl_text_format(out, "  const %s %s = ", swcl_c_type(dtype), name);
  const swcl_typed_node *node = &typing->nodes[number];
  if (node->origin == SWCL_CONSTANT_NUMBER)
    SWCL_TRY(write_literal(&node->number, dtype, out, error));
  else if (node->origin == SWCL_PASSED_IN)
    write_from_words(swcl_number_word(typing, number, dtype), swcl_working(dtype), out);
  else
    write_conversion(value, node->gives.dtype, dtype, false, out);
  swcl_text_put(out, ";\n");
  return SWCL_OK;
}

typedef char operand_name[48];

static void write_code(const char *code, swcl_dtype dtype, operand_name *names, swcl_text *out) {
  for (; *code; code++) {
    if (*code != '$')
      swcl_text_add(out, code, 1);
    else if (*++code == 'T' || *code == 'P')
      swcl_text_put(out, swcl_c_type(*code == 'P' ? swcl_dtypes[dtype].part : dtype));
    else if (*code == 'U')
      swcl_text_put(out, swcl_dtypes[dtype].size == 8 ? "ulong" : "uint");
    else
      swcl_text_put(out, names[*code - '0']);
  }
}

static swcl_status write_call(const swcl_typing *typing, size_t number, swcl_text *out,
                              swcl_error *error) {
  const swcl_node *node = &typing->expression->nodes[number];
  const swcl_function *function = node->function;
  const swcl_dtype *takes = typing->nodes[number].takes;
  swcl_dtype gives = typing->nodes[number].gives.dtype,
             last = takes[function->about.operand_count - 1];
  operand_name names[SWCL_MAX_ARITY];
  for (size_t i = 0; i < function->about.operand_count; i++) {
    snprintf(names[i], sizeof names[i], "n%zu_%zu", number, i);
    SWCL_TRY(write_operand(typing, node->operands[i], takes[i], names[i], out, error));
  }
  swcl_text_format(out, "  const %s n%zu = ", swcl_c_type(gives), number);
  if (function->rule == SWCL_RULE_CAST && swcl_working(gives) != gives)
    swcl_text_format(out, "round_to_%s", swcl_dtype_name(gives));
  swcl_text_put(out, "(");
  if (function->rule == SWCL_RULE_CAST || function->rule == SWCL_RULE_SATURATE)
    write_conversion(names[0], last, gives, function->rule == SWCL_RULE_SATURATE, out);
  else
    write_code(swcl_function_code(function, last), last, names, out);
  swcl_text_put(out, ");\n");
  return SWCL_OK;
}

// With `needed` NULL, all of them.
static swcl_status write_nodes(const swcl_typing *typing, const bool *needed, swcl_text *out,
                               swcl_error *error) {
  for (size_t i = 0; i < typing->expression->node_count; i++) {
    const swcl_node *node = &typing->expression->nodes[i];
    if (typing->nodes[i].origin != SWCL_ON_DEVICE || (needed && !needed[i])) continue;
    const char *type = swcl_c_type(typing->nodes[i].gives.dtype);
    if (node->kind == SWCL_NODE_CALL)
      SWCL_TRY(write_call(typing, i, out, error));
    else if (node->kind == SWCL_NODE_FOLD)
      swcl_text_format(out, "  const %s n%zu = f->n%zu[own];\n", type, i, i);
    else
      swcl_text_format(out, "  const %s n%zu = x->x%zu;\n", type, i, node->variable);
  }
  return SWCL_OK;
}

swcl_status swcl_job_term(const swcl_typing *typing, size_t fold, const bool *needed,
                          swcl_text *source, swcl_error *error) {
  SWCL_TRY(write_nodes(typing, needed, source, error));
  SWCL_TRY(write_operand(typing, typing->expression->nodes[fold].operands[0],
                         typing->nodes[fold].takes[0], "taken", source, error));
  swcl_text_put(source, "  return taken;\n");
  return SWCL_OK;
}

swcl_status swcl_job_statements(const swcl_typing *typing, swcl_text *source, swcl_error *error) {
  const swcl_expression *expression = typing->expression;
  SWCL_TRY(write_nodes(typing, NULL, source, error));
  for (size_t i = 0; i < expression->variable_count; i++) {
    if (!expression->variables[i].written || expression->stored[i] == SWCL_NO_NODE) continue;
    operand_name name;
    snprintf(name, sizeof name, "result%zu", i);
    SWCL_TRY(
        write_operand(typing, expression->stored[i], typing->variables[i], name, source, error));
    swcl_text_format(source, "  x->x%zu = %s;\n", i, name);
  }
  return SWCL_OK;
}
