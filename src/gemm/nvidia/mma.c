// The family for NVIDIA's mma.sync; see kernels/mma.cl.
#include "base/embed.h"
#include "gemm/nvidia/tensor.h"

SWCL_EMBED(mma_source, "gemm/nvidia/kernels/mma.cl");

// The driver reports 48 KiB of local memory, but lets a kernel declare all that the hardware has.
#define LARGE_LOCAL "large-local-memory"

enum { BM, BN, STAGES, WM, WN };

static const swcl_gemm_parameter parameters[] = {{"BM", SWCL_VALUES(16, 32, 64, 128, 256)},
                                                 {"BN", SWCL_VALUES(32, 64, 128, 256)},
                                                 {"STAGES", SWCL_VALUES(2, 3, 4, 5, 6)},
                                                 {"WM", SWCL_VALUES(16, 32, 64)},
                                                 {"WN", SWCL_VALUES(32, 64)},
                                                 SWCL_SPLIT_PARAMETER,
                                                 {0}};

static size_t items(const int *values) {
  return 32 * (size_t)(values[BM] / values[WM]) * (size_t)(values[BN] / values[WN]);
}

// The patches take the place of the stages, once those are done with.
static size_t local_bytes(const swcl_problem *problem, const int *values) {
  size_t stages = swcl_tensor_stage_bytes(values),
         patches = swcl_tensor_patch_bytes(problem, items(values) / 32);
  return stages > patches ? stages : patches;
}

static bool is_large(const swcl_problem *problem, const int *values) {
  return local_bytes(problem, values) > problem->device->traits.local_memory;
}

// Outside the data-centre chips, the tensor cores do f64 no faster than the plain units.
static bool is_good_for(const swcl_problem *problem) {
  return problem->in != SWCL_F64 || swcl_is_data_centre_gpu(problem->device);
}

static const char *objects(const swcl_problem *problem, const int *values) {
  size_t size = swcl_dtypes[problem->in].size,
         sum = swcl_dtypes[swcl_accumulator(problem->in)].size;
  size_t registers = (size_t)(values[WM] * values[WN]) / 32 * sum / 4;
  size_t narrow = (size_t)swcl_min(values[BM], values[BN]);
  if (values[WM] > values[BM] || values[WN] > values[BN])
    return "a warp's part is larger than the tile";
  if (items(values) > swcl_max_group(problem)) return "(BM / WM) * (BN / WN) warps are too many";
  if (registers > 128 || (registers + 64) * items(values) > 65536)
    return "it needs too many registers";
  bool fills_lines = (!problem->a.transposed || (size_t)values[BM] * size >= 128) &&
                     (problem->b.transposed || (size_t)values[BN] * size >= 128);
  if (!fills_lines || items(values) > 8 * narrow)
    return "the tile cannot be copied evenly by a group of this size";
  if (local_bytes(problem, values) > swcl_tensor_local_limit(problem->device) ||
      (is_large(problem, values) &&
       swcl_device_verdict(problem->device, LARGE_LOCAL) == SWCL_FAILED))
    return "the stages do not fit in local memory";
  return NULL;
}

static swcl_tensor_kernel kernel_of(const swcl_problem *problem, const int *values) {
  return (swcl_tensor_kernel){.name = "mma.cl",
                              .source = mma_source,
                              .items = items(values),
                              .local_bytes = local_bytes(problem, values),
                              .grain = 4,
                              .probe = is_large(problem, values) ? LARGE_LOCAL : NULL};
}

static swcl_demand demand(const swcl_problem *problem, const int *values) {
  swcl_tensor_kernel kernel = kernel_of(problem, values);
  swcl_demand demand = swcl_tensor_demand(problem, values, &kernel);
  // Without ldmatrix, reading local memory sets the pace of tf32.
  if (problem->in == SWCL_F32 && demand.rate > 600) demand.rate = 600;
  return demand;
}

static const swcl_costs wide_costs = {5785, {78, 30, 26}, 296, 1.06F, 0.04F};
static const swcl_tile wide_tiles[] = {
    {{128, 128, 3, 32, 64}, 0.88F, 466, 7773, 1041},
    {{128, 64, 3, 64, 32}, 1.04F, 1124, 1689, 7184},
    {{128, 32, 3, 32, 32}, 1.06F, 757, 825, 4993},
    {{64, 64, 4, 16, 32}, 0.91F, 160, 4323, 840},
    {{64, 64, 3, 32, 32}, 1.09F, 711, 1010, 4615},
    {{16, 64, 4, 16, 32}, 1.23F, 420, 601, 537},
    {{32, 32, 4, 16, 32}, 1.00F, 292, 497, 256},
    {{16, 32, 3, 16, 32}, 0.82F, 485, 248, 1479},
};

static const swcl_costs narrow_costs = {7376, {146, 27, 18}, 76, 2.10F, 0.08F};
static const swcl_tile narrow_tiles[] = {
    {{128, 128, 3, 64, 64}, 0.59F, 974, 1818, 4973}, {{128, 64, 3, 32, 32}, 0.41F, 629, 1480, 2524},
    {{128, 64, 2, 64, 32}, 0.47F, 912, 912, 3614},   {{64, 64, 3, 32, 32}, 0.39F, 500, 767, 1694},
    {{128, 32, 2, 32, 32}, 0.33F, 792, 667, 1491},   {{16, 64, 4, 16, 32}, 0.22F, 312, 429, 962},
    {{64, 64, 2, 32, 32}, 0.37F, 770, 568, 1052},
};

static swcl_model model_for(const swcl_problem *problem) {
  if (problem->in == SWCL_F64)
    return (swcl_model){objects, demand, &wide_costs, wide_tiles, SWCL_COUNT(wide_tiles)};
  return (swcl_model){objects, demand, &narrow_costs, narrow_tiles, SWCL_COUNT(narrow_tiles)};
}

static void defaults(const swcl_problem *problem, int *values) {
  swcl_model model = model_for(problem);
  swcl_model_choose(problem, &model, values);
}

static swcl_status run(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  swcl_tensor_kernel kernel = kernel_of(problem, plan->values);
  return swcl_tensor_run(problem, plan, &kernel, error);
}

const swcl_family swcl_mma_family = {"mma",   parameters, swcl_tensor_lacks, is_good_for, defaults,
                                     objects, run,        model_for};
