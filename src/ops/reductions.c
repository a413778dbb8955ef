#include "ops/reductions.h"

#include "base/embed.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(terms_source, "ops/kernels/terms.cl");

static swcl_status find(const char *name, bool paired, const swcl_reduction **found,
                        swcl_error *error) {
  *found = swcl_reduction_find(name, strlen(name));
  if (!*found) return SWCL_FAIL(error, SWCL_ARGUMENT, "there is no reduction '%.40s'", name);
  if ((*found)->pairs == paired) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "%s takes %s", name, paired ? "one array" : "two arrays");
}

swcl_status swcl_axes_mask(const swcl_reduce_options *options, size_t rank, unsigned *axes,
                           swcl_error *error) {
  *axes = options->axes ? 0 : (1u << rank) - 1;
  for (size_t i = 0; options->axes && i < options->axis_count; i++) {
    size_t axis = options->axes[i];
    if (axis >= rank)
      return SWCL_FAIL(error, SWCL_ARGUMENT, "an axis is past the last of the %zu dimensions",
                       rank);
    if (*axes >> axis & 1) return SWCL_FAIL(error, SWCL_ARGUMENT, "an axis is given twice");
    *axes |= 1u << axis;
  }
  return SWCL_OK;
}

// The variables are the result, the operands, and the term that the template takes from them.
static void write_expression(swcl_fold *fold, size_t count, swcl_dtype term) {
  swcl_expression *expression = &fold->expression;
  *expression = (swcl_expression){.nodes = fold->nodes};
  swcl_expression_output(expression, "", SWCL_NO_NODE);
  size_t terms[2] = {0};
  for (size_t i = 0; i < count; i++) {
    size_t input = swcl_expression_input(expression);
    terms[i] = swcl_expression_call(expression, swcl_function_cast(term), &input);
  }
  if (count == 2) {
    terms[0] = swcl_expression_call(expression, swcl_function_find("conj", 4), terms);
    terms[0] = swcl_expression_call(expression, swcl_function_find("mul", 3), terms);
  }
  swcl_expression_output(expression, "", terms[0]);
}

swcl_status swcl_fold_prepare(swcl_fold *fold, const char *name, const swcl_array *a,
                              const swcl_array *b, const swcl_reduce_options *options,
                              swcl_error *error) {
  const swcl_array *given[] = {a, b};
  size_t count = b ? 2 : 1, bytes = 0;
  swcl_type element = {SWCL_BOOL, false};
  SWCL_TRY(find(name, b != NULL, &fold->reduction, error));
  fold->job.device = swcl_device_of(a);
  fold->shape = (swcl_layout){0};
  fold->origin = options->origin;
  for (size_t i = 0; i < count; i++) {
    SWCL_TRY(swcl_buffer_check_input(given[i]->buffer, fold->job.device,
                                     i ? "the second array" : "the array", error));
    SWCL_TRY(swcl_broadcast_shapes(&fold->shape, &given[i]->layout, error));
    if (!options->dtype)
      SWCL_TRY(swcl_promote(element, (swcl_type){given[i]->layout.dtype, false}, &element, error));
  }
  if (options->dtype)
    SWCL_TRY(swcl_shape_bytes(element.dtype = *options->dtype, 0, NULL, &bytes, error));
  SWCL_TRY(swcl_axes_mask(options, fold->shape.rank, &fold->axes, error));
  SWCL_TRY(swcl_reduction_types(fold->reduction, element.dtype, options->dtype != NULL, &fold->term,
                                &fold->result, error));
  fold->paired = !fold->job.device->traits.int64 && swcl_is_int64(fold->result);
  if (fold->paired && swcl_is_int64(fold->term) && !swcl_is_int64(element.dtype) && !b)
    fold->term = fold->term == SWCL_U64 ? SWCL_U32 : SWCL_I32; // widened as it is added
  write_expression(fold, count, options->dtype ? fold->term : swcl_working(fold->term));
  for (size_t i = 0; i < SWCL_COUNT(fold->operands); i++) {
    bool is_input = i >= SWCL_FOLD_INPUT && i < SWCL_FOLD_INPUT + count;
    fold->operands[i] = (swcl_operand){is_input ? given[i - SWCL_FOLD_INPUT] : NULL, NULL};
    fold->job.arrays[i].buffer = NULL;
    if (!is_input) continue;
    fold->job.arrays[i] = *fold->operands[i].array;
    swcl_broadcast_layout(&fold->job.arrays[i].layout, &fold->shape);
  }
  return SWCL_OK;
}

swcl_status swcl_fold_aim(swcl_fold *fold, const swcl_array *result, swcl_error *error) {
  swcl_array *aimed = &fold->job.arrays[SWCL_FOLD_RESULT];
  *aimed = *result;
  swcl_broadcast_layout(&aimed->layout, &fold->shape);
  fold->operands[SWCL_FOLD_RESULT].array = aimed;
  return swcl_typing_infer(&fold->job.typing, &fold->expression, fold->operands, error);
}

static size_t state_bytes(const swcl_fold *fold) {
  return swcl_reduction_state_bytes(fold->reduction, fold->term);
}

void swcl_fold_template(swcl_fold *fold, const char *name, const char *source, bool of_states,
                        bool along) {
  swcl_dtype term = fold->term;
  snprintf(fold->defines, sizeof fold->defines,
           "%s#define T %s\n#define P %s\n#define CATEGORY %d\n#define TERM x%zu\n"
           "#define OF_STATES %d\n#define ALONG %d\n#define PAIRED %d\n",
           fold->reduction->defines, swcl_c_type(term), swcl_c_type(swcl_dtypes[term].part),
           swcl_category_of(term), fold->expression.variable_count - 1, of_states, along,
           fold->paired);
  fold->job.template = (swcl_template){name,
                                       {swcl_fold_source, terms_source, source},
                                       fold->defines,
                                       .local_bytes = state_bytes(fold),
                                       .fold = fold->reduction->name};
}

swcl_status swcl_fold_states(const swcl_fold *fold, int64_t outputs, int64_t chunks,
                             swcl_array *states, swcl_error *error) {
  const int64_t shape[] = {outputs, chunks, (int64_t)state_bytes(fold)};
  return swcl_array_make(fold->job.device, SWCL_U8, SWCL_COUNT(shape), shape, states, error);
}
