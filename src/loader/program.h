// The several calls that it takes to build a program for one device, through any table.
#pragma once

#include "base/text.h"
#include "loader/table.h"

typedef struct {
  const swcl_table *cl;
  cl_context context;
  cl_device_id device;
  const char *options;
} swcl_build;

// Both set `program`, for the caller to release, as soon as there is one, and replace `log` with
// the compiler's. SWCL_BUILD means that the compiler refused.
swcl_status swcl_build_source(const swcl_build *build, const char *source, size_t length,
                              cl_program *program, swcl_text *log, swcl_error *error);
swcl_status swcl_build_binary(const swcl_build *build, const char *binary, size_t length,
                              cl_program *program, swcl_text *log, swcl_error *error);

// The two halves of swcl_build_binary.
swcl_status swcl_program_from_binary(const swcl_build *build, const char *binary, size_t length,
                                     cl_program *program, swcl_error *error);
swcl_status swcl_build_program(const swcl_build *build, cl_program program, swcl_text *log,
                               swcl_error *error);

// Replaces `binary` with the program's, which is empty if the driver keeps none. PoCL runs the
// second half of its compiler only now.
swcl_status swcl_program_binary(const swcl_table *cl, cl_program program, swcl_text *binary,
                                swcl_error *error);

// Adds the names of the program's kernels.
swcl_status swcl_program_kernel_names(const swcl_table *cl, cl_program program, swcl_strings *names,
                                      swcl_error *error);
