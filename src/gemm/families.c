#include "gemm/family.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const swcl_family swcl_vector_family, swcl_wgmma_family, swcl_mma_family, swcl_cpu_family,
    swcl_gpu_family;

const swcl_family *const swcl_families[] = {&swcl_vector_family,
                                            &swcl_wgmma_family,
                                            &swcl_mma_family,
                                            &swcl_cpu_family,
                                            &swcl_gpu_family,
                                            &swcl_clblast_family,
                                            NULL};

const char *swcl_gemm_family(size_t index, const swcl_gemm_parameter **parameters) {
  if (index + 1 >= SWCL_COUNT(swcl_families)) return NULL;
  *parameters = swcl_families[index]->parameters;
  return swcl_families[index]->name;
}

static bool is_word(const char *text, size_t length, const char *word) {
  return strlen(word) == length && strncmp(text, word, length) == 0;
}

static swcl_status parse_setting(const char *text, size_t length, swcl_plan *plan,
                                 swcl_error *error) {
  const swcl_gemm_parameter *first = plan->family->parameters, *parameter = first;
  size_t name_length = swcl_identifier_length(text);
  while (parameter->name && !is_word(text, name_length, parameter->name)) parameter++;
  if (!parameter->name || text[name_length] != '=')
    return SWCL_FAIL(error, SWCL_ARGUMENT, "'%.*s' does not set a parameter of the family %s",
                     (int)length, text, plan->family->name);
  char *end;
  long value = strtol(text + name_length + 1, &end, 10);
  int *slot = &plan->values[parameter - first];
  bool whole = end == text + length && length > name_length + 1, allowed = value == *slot;
  for (int i = 0; i < parameter->count; i++) allowed |= value == parameter->values[i];
  if (whole && allowed) {
    *slot = (int)value;
    return SWCL_OK;
  }
  swcl_error_set(error, SWCL_ARGUMENT, "%.*s: the family %s allows", (int)length, text,
                 plan->family->name);
  for (int i = 0; i < parameter->count; i++) swcl_error_append(error, " %d", parameter->values[i]);
  return SWCL_ARGUMENT;
}

static swcl_status parse_settings(const char *text, swcl_plan *plan, swcl_error *error) {
  for (size_t length; *(text += strspn(text, " ")); text += length) {
    length = strcspn(text, " ");
    SWCL_TRY(parse_setting(text, length, plan, error));
  }
  return SWCL_OK;
}

static bool complete_from_a_tile(const char *settings, const swcl_problem *problem,
                                 swcl_plan *plan) {
  swcl_model model = plan->family->model ? plan->family->model(problem) : (swcl_model){0};
  for (size_t i = model.count; i-- > 0;) {
    swcl_error unused;
    memcpy(plan->values, model.tiles[i].values, sizeof model.tiles[i].values);
    if (parse_settings(settings, plan, &unused) == SWCL_OK && !model.objects(problem, plan->values))
      return true;
  }
  return false;
}

swcl_status swcl_plan_parse(const char *text, const swcl_problem *problem, swcl_plan *plan,
                            swcl_error *error) {
  size_t length = strcspn(text, " ");
  const swcl_family *const *family = swcl_families;
  while (*family && !is_word(text, length, (*family)->name)) family++;
  if (!*family)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "'%.*s' is not a family of GEMM kernels", (int)length,
                     text);
  const char *why = (*family)->lacks(problem);
  if (why)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "the family %s needs %s", (*family)->name, why);
  *plan = (swcl_plan){.family = *family};
  plan->family->defaults(problem, plan->values);
  SWCL_TRY(parse_settings(text + length, plan, error));
  why = plan->family->objects(problem, plan->values);
  if (!why || complete_from_a_tile(text + length, problem, plan)) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "in the family %s, %s", plan->family->name, why);
}

void swcl_plan_format(const swcl_plan *plan, char *text, size_t size) {
  const swcl_gemm_parameter *parameters = plan->family->parameters;
  size_t used = (size_t)snprintf(text, size, "%s", plan->family->name);
  for (size_t i = 0; parameters[i].name && used < size; i++)
    if (plan->values[i] >= 0) // a negative value leaves the choice to the family
      used +=
          (size_t)snprintf(text + used, size - used, " %s=%d", parameters[i].name, plan->values[i]);
}
