// The bytes that a profile counts for an operation: those of its arrays' elements.
#pragma once

#include "array/array.h"
#include "profile/label.h"

#include <switchcl/array.h>

static inline uint64_t swcl_weight(const swcl_array *array) {
  return array ? swcl_layout_bytes(&array->layout) : 0;
}

static inline uint64_t swcl_weight_of_arrays(swcl_array *const *arrays, size_t count) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; i++) bytes += swcl_weight(arrays[i]);
  return bytes;
}

static inline uint64_t swcl_weight_of_operands(const swcl_operand *operands, size_t count) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; i++) bytes += swcl_weight(operands[i].array);
  return bytes;
}

static inline uint64_t swcl_weight_of_arguments(const swcl_argument *arguments, size_t count) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; i++)
    if (arguments[i].kind == SWCL_ARG_ARRAY) bytes += swcl_weight(arguments[i].array);
  return bytes;
}

// Ends a function that began with SWCL_PROFILED, and that has made those arrays if it succeeds.
static inline swcl_status swcl_weigh_results(bool profiled, swcl_status status,
                                             swcl_array *const *results, size_t count) {
  if (profiled && status == SWCL_OK) swcl_operation_count(swcl_weight_of_arrays(results, count));
  return status;
}
