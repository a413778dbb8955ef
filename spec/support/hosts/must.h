// For hosts in which any failure ends the test.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <switchcl/compute.h>

// For a call that takes `&error`.
#define MUST(call)                                                                                 \
  do {                                                                                             \
    swcl_error error;                                                                              \
    if ((call) == SWCL_OK) break;                                                                  \
    printf("%s: %s\n", swcl_status_name(error.kind), error.message);                               \
    exit(1);                                                                                       \
  } while (0)

// Runs `kernel void k(global int *x)` from that source on one zero, and returns what it leaves.
static inline int32_t must_run(swcl_device *device, const char *source) {
  swcl_program *program = NULL;
  swcl_kernel *kernel = NULL;
  swcl_array *x = NULL;
  int32_t value = 0;
  MUST(swcl_program_build(device, source, strlen(source), NULL, &program, &error));
  MUST(swcl_kernel_create(program, "k", &kernel, &error));
  MUST(swcl_array_create(device, SWCL_I32, 0, NULL, &x, &error));
  MUST(swcl_array_write(x, &value, sizeof value, &error));
  swcl_argument argument = {.kind = SWCL_ARG_ARRAY, .array = x};
  MUST(swcl_kernel_launch(kernel, &(swcl_range){.rank = 1, .global = {1}}, &argument, 1, NULL,
                          &error));
  swcl_kernel_release(kernel);
  swcl_program_release(program);
  MUST(swcl_array_read(x, &value, sizeof value, &error));
  swcl_array_release(x);
  return value;
}
