// A recipe says how to make a program from nothing, so that any worker can: the one that compiles,
// the one that holds the objects, and the one that repeats a crash. Its steps work on a stack.
//
//   word      operand       contents  does
//   source                  text      pushes a program; so do "il" and "built-in"
//   binary                  bytes     the same, once there is one for each device
//   constant  its number    value     sets a specialization constant of the program on top
//   header    include name  text      pushes a header
//   compile   options                 pops the headers, and compiles the program below them
//   build     options                 builds the program on top
//   inputs                            pushes a mark
//   link      options                 replaces the mark and all above it with the linked program
//
// The answer to COMPILE is a row of fields. The log comes first. Unless the recipe failed, there
// follow the binary's type, the binary and the kernels' names, and for each answer of
// clGetKernelArgInfo the kernel's name, a swcl_question and the value.
#pragma once

#include "isolate/protocol/messages.h"

// COMPILE may also say how the program will first be launched, in case the driver compiles for each
// shape of launch. Without a name or a group, it says nothing.
typedef struct {
  char kernel[64];
  size_t global[3], group[3];
} swcl_first_launch;

typedef struct {
  const char *word, *operand;
  swcl_field contents; // a NUL follows them
} swcl_step;

static inline void swcl_step_put(swcl_text *recipe, const char *word, const char *operand,
                                 const void *contents, size_t length) {
  swcl_text_add(recipe, word, strlen(word) + 1);
  swcl_text_add(recipe, operand, strlen(operand) + 1);
  swcl_field_put(recipe, contents, length);
  swcl_text_add(recipe, "", 1);
}

// Cuts the first step off `rest`, which swcl_step_put has written. False at the end.
static inline bool swcl_step_take(swcl_field *rest, swcl_step *step) {
  if (!rest->length) return false;
  const char *end = rest->bytes + rest->length;
  step->word = rest->bytes;
  step->operand = step->word + strlen(step->word) + 1;
  rest->bytes = step->operand + strlen(step->operand) + 1;
  rest->length = (size_t)(end - rest->bytes);
  if (!swcl_field_take(rest, &step->contents)) return false;
  *rest = (swcl_field){rest->bytes + 1, rest->length - 1};
  return true;
}

static inline bool swcl_step_is(const swcl_step *step, const char *word) {
  return strcmp(step->word, word) == 0;
}
