// The family for any device with local memory; see kernels/gpu.cl.
#include "base/embed.h"
#include "blas/native.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(gpu_source, "blas/kernels/gpu.cl");

enum { BM, BN, BK, TM, TN, SPLIT };

static const swcl_gemm_parameter parameters[] = {{"BM", SWCL_VALUES(16, 32, 64, 128, 256)},
                                                 {"BN", SWCL_VALUES(16, 32, 64, 128, 256)},
                                                 {"BK", SWCL_VALUES(4, 8, 16, 32)},
                                                 {"TM", SWCL_VALUES(4, 8, 16)},
                                                 {"TN", SWCL_VALUES(4, 8, 16)},
                                                 SWCL_SPLIT_PARAMETER,
                                                 {0}};

static const char *lacks(const swcl_problem *problem) {
  return swcl_is_complex(problem->in) ? "a real type" : NULL;
}

static size_t items(const int *values) {
  return (size_t)(values[BM] / values[TM]) * (size_t)(values[BN] / values[TN]);
}

static int64_t tiles(const swcl_problem *problem, const int *values) {
  return swcl_ceil_div(problem->m, values[BM]) * swcl_ceil_div(problem->n, values[BN]);
}

static const char *objects(const swcl_problem *problem, const int *values) {
  const swcl_device_info *info = &problem->device->about.info;
  size_t size = swcl_dtypes[swcl_accumulator(problem->in)].size;
  if (items(values) > info->max_group_size) return "(BM / TM) * (BN / TN) is too large a group";
  if ((size_t)(values[TM] * values[TN]) * size > 512) return "TM * TN needs too many registers";
  if ((size_t)((values[BM] + values[BN]) * values[BK]) > 32 * items(values))
    return "each work-item would copy more than 32 elements at a time";
  if ((size_t)(2 * values[BK] * (values[BM] + values[BN] + 8)) * size > info->local_memory)
    return "the tiles do not fit in local memory";
  return NULL;
}

// The largest tile that fits the device and still gives most of its compute units some work.
static void defaults(const swcl_problem *problem, int *values) {
  static const int choices[][SPLIT + 1] = {
      {128, 128, 8, 8, 8, 0}, {64, 64, 16, 4, 4, 0}, {32, 32, 16, 4, 4, 0}, {16, 16, 8, 4, 4, 0}};
  const swcl_device_info *info = &problem->device->about.info;
  bool has_registers = strcmp(info->type, "gpu") == 0 && !info->unified_memory &&
                       swcl_accumulator(problem->in) == SWCL_F32;
  size_t first = has_registers ? 0 : strcmp(info->type, "gpu") == 0 ? 1 : 2;
  for (size_t i = first; i < SWCL_COUNT(choices); i++) {
    memcpy(values, choices[i], sizeof choices[i]);
    int64_t groups = tiles(problem, values) * problem->batch * swcl_max(1, problem->k / 512);
    bool wasteful = 2 * swcl_min(problem->m, problem->n) <= values[BM];
    if (!objects(problem, values) &&
        (i >= 2 || (!wasteful && 4 * groups >= 3 * info->compute_units)))
      return;
  }
}

static swcl_status run(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  const int *values = plan->values;
  swcl_native_launch launch = {.name = "gpu.cl",
                               .source = {gpu_source},
                               .group = items(values),
                               .groups = tiles(problem, values),
                               .k_step = values[BK]};
  launch.slices = swcl_slice_count(problem, values[SPLIT], launch.groups,
                                   2 * (int64_t)problem->device->about.info.compute_units, 256);
  snprintf(launch.defines, sizeof launch.defines, "#define A_ALIGNED %d\n#define B_ALIGNED %d\n",
           swcl_matrix_aligned(&problem->a, 4) && (!problem->a.transposed || problem->m % 4 == 0),
           swcl_matrix_aligned(&problem->b, 4) && (problem->b.transposed || problem->n % 4 == 0));
  return swcl_native_run(problem, plan, &launch, error);
}

const swcl_family swcl_gpu_family = {"gpu", parameters, lacks, NULL, defaults, objects, run};
