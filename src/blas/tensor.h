// What the families for NVIDIA's tensor cores share; see kernels/tensor.cl.
#pragma once

#include "blas/native.h"

// Both families start their parameters with these.
enum { SWCL_BM, SWCL_BN, SWCL_STAGES };

typedef struct {
  const char *name, *source;
  size_t items;     // in a group
  size_t alignment; // that the parts need in local memory, beyond 128 bytes
  int split;
  bool k_major; // the rows of both operands must run along k
  swcl_status (*patch)(swcl_text *binary, swcl_error *error);
  // The probe for the undocumented behaviour that this launch leans on, or NULL.
  const char *probe;
} swcl_tensor_kernel;

const char *swcl_tensor_lacks(const swcl_problem *problem);

// What a group declares, and what a multiprocessor really has.
size_t swcl_tensor_local_bytes(const swcl_problem *problem, const int *values, size_t items);
size_t swcl_tensor_local_limit(const swcl_device *device);

// Of `count` rows of values, ordered from the largest tile down, copies the first that its family
// accepts and that keeps the device busy without wasting much of itself.
void swcl_tensor_choose(const swcl_problem *problem, const swcl_family *family, const int *choices,
                        size_t count, size_t width, int *values);

swcl_status swcl_tensor_run(const swcl_problem *problem, const swcl_plan *plan,
                            const swcl_tensor_kernel *kernel, swcl_error *error);
