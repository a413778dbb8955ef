// CLBlast's tuning parameters, and the rules between them, which it does not check itself.
#pragma once

#include "blas/family.h"

// The parameters that CLBlast takes together. A plan sets all of a group or none.
typedef struct {
  const char *name;    // CLBlast's; NULL ends the list
  const char *kernels; // how the names of its kernels start. The first group to match has a kernel
  size_t first, count; // in swcl_clblast_parameters
} swcl_clblast_group;

extern const swcl_gemm_parameter swcl_clblast_parameters[];
extern const swcl_clblast_group swcl_clblast_groups[];

void swcl_clblast_defaults(const swcl_problem *problem, int *values);
const char *swcl_clblast_objects(const swcl_problem *problem, const int *values);
