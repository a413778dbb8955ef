// What the families for NVIDIA's tensor cores share; see kernels/tensor.cl.
#pragma once

#include "gemm/model.h"
#include "gemm/native.h"

// Both families start their parameters with these.
enum { SWCL_BM, SWCL_BN, SWCL_STAGES };

typedef struct {
  const char *name, *source;
  size_t items; // in a group
  size_t local_bytes;
  size_t grain;   // the fewest bytes that it can load at a time; less aligned rows are copied first
  size_t scratch; // for each group. If not 0, the groups stay and take tiles in turns
  bool k_major;   // the rows of both operands must run along k
  swcl_status (*patch)(swcl_text *binary, swcl_error *error);
  // The probe for the undocumented behaviour that this launch leans on, or NULL.
  const char *probe;
} swcl_tensor_kernel;

const char *swcl_tensor_lacks(const swcl_problem *problem);

// The local memory that the stages take, that so many warps' patches take, and that a group may
// have.
size_t swcl_tensor_stage_bytes(const int *values);
size_t swcl_tensor_patch_bytes(const swcl_problem *problem, size_t warps);
size_t swcl_tensor_local_limit(const swcl_device *device);

swcl_demand swcl_tensor_demand(const swcl_problem *problem, const int *values,
                               const swcl_tensor_kernel *kernel);
swcl_status swcl_tensor_run(const swcl_problem *problem, const swcl_plan *plan,
                            const swcl_tensor_kernel *kernel, swcl_error *error);
