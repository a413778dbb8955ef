// The family for any device with local memory; see kernels/gpu.cl.
#include "gemm/gpu.h"

#include "base/embed.h"
#include "gemm/model.h"
#include "gemm/native.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(gpu_source, "gemm/kernels/gpu.cl");

enum { BM, BN, BK, TM, TN, SPLIT };

static const swcl_gemm_parameter parameters[] = {{"BM", SWCL_VALUES(8, 16, 32, 64, 128, 256)},
                                                 {"BN", SWCL_VALUES(8, 16, 32, 64, 128, 256)},
                                                 {"BK", SWCL_VALUES(4, 8, 16, 32)},
                                                 {"TM", SWCL_VALUES(4, 8, 16)},
                                                 {"TN", SWCL_VALUES(4, 8, 16)},
                                                 SWCL_SPLIT_PARAMETER,
                                                 {0}};

static size_t items(const int *values) {
  return (size_t)(values[BM] / values[TM]) * (size_t)(values[BN] / values[TN]);
}

static int64_t local_bytes(const swcl_problem *problem, const int *values) {
  int64_t size = (int64_t)swcl_dtypes[swcl_accumulator(problem->in)].size;
  return 2 * size * values[BK] * (values[BM] + values[BN] + 8);
}

static const char *objects(const swcl_problem *problem, const int *values) {
  int size = (int)swcl_dtypes[swcl_accumulator(problem->in)].size;
  if (values[TM] > values[BM] || values[TN] > values[BN])
    return "a work-item's part is larger than the tile";
  if (items(values) > swcl_max_group(problem)) return "(BM / TM) * (BN / TN) is too large a group";
  if (values[TM] * values[TN] * size > 512) return "TM * TN needs too many registers";
  if ((values[BM] + values[BN]) * values[BK] > 40 * (int)items(values))
    return "each work-item would copy more than 40 elements at a time";
  if ((size_t)local_bytes(problem, values) > problem->device->traits.local_memory)
    return "the tiles do not fit in local memory";
  return NULL;
}

// For a device whose groups or local memory are very small. The last has one work-item.
static const int tiny[][SPLIT] = {
    {16, 16, 8, 4, 4}, {16, 16, 4, 8, 4}, {8, 8, 4, 4, 4}, {4, 4, 4, 4, 4}};

static const char *lacks(const swcl_problem *problem) {
  if (swcl_is_complex(problem->in)) return "a real type";
  return objects(problem, tiny[SWCL_COUNT(tiny) - 1]) ? "more local memory" : NULL;
}

static void shrink_to_fit(const swcl_problem *problem, int *values) {
  for (size_t i = 0; i < SWCL_COUNT(tiny) && objects(problem, values); i++)
    memcpy(values, tiny[i], sizeof tiny[i]);
}

static bool is_aligned(const swcl_problem *problem, bool is_b) {
  const swcl_matrix *operand = is_b ? &problem->b : &problem->a;
  bool along_k = operand->transposed == is_b;
  return swcl_matrix_aligned(operand, 4) && (along_k || (is_b ? problem->n : problem->m) % 4 == 0);
}

static int sum_registers(const swcl_problem *problem, const int *values) {
  return values[TM] * values[TN] * (problem->in == SWCL_F64 ? 2 : 1);
}

// Multiply-adds in a cycle. Operands of 16 bits lose some to being widened.
static double rate_of(const swcl_problem *problem) {
  if (problem->in == SWCL_F64) return swcl_is_data_centre_gpu(problem->device) ? 64 : 4;
  return problem->in == SWCL_F32 ? 128 : 108;
}

// A unit is taken to have 64K registers and room for 32 groups. Twice the local memory that one
// group may have is about what it has in all, except in data centres.
static swcl_demand demand(const swcl_problem *problem, const int *values) {
  const swcl_device *device = problem->device;
  bool large = swcl_is_data_centre_gpu(device), wide = problem->in == SWCL_F64;
  int64_t group = swcl_round_up((int64_t)items(values), 32), sums = sum_registers(problem, values);
  int64_t registers = sums == 64 && group == 256 ? 128 : swcl_min(2 * sums + 40, 256);
  int64_t local = (int64_t)device->traits.local_memory * (large ? 4 : 2);
  return (swcl_demand){.k_step = values[BK],
                       .line = (int64_t)values[BK] * (wide ? 8 : 4),
                       .items = (int64_t)items(values),
                       .together = swcl_min(65536 / (group * registers),
                                            swcl_min(local / local_bytes(problem, values), 32)),
                       .rate = rate_of(problem),
                       .a = is_aligned(problem, false) ? SWCL_ALIGNED : SWCL_NARROW,
                       .b = is_aligned(problem, true) ? SWCL_ALIGNED : SWCL_NARROW};
}

static const swcl_costs costs = {5829, {44, 44, 104}, 192, 1.10F, 0.16F};
static const swcl_tile tiles[] = {
    {{128, 256, 8, 8, 16}, 0.71F, 647, 9513, 1163}, // These two need NVIDIA's 255 registers.
    {{128, 128, 8, 16, 8}, 0.75F, 754, 2737, 11891},
    {{128, 128, 8, 8, 8}, 0.71F, 626, 2652, 3390}, // These two are too large for an integrated GPU.
    {{64, 128, 16, 8, 8}, 0.73F, 1066, 1017, 4818},
    {{64, 64, 16, 8, 4}, 0.69F, 882, 246, 3505},
    {{32, 64, 16, 4, 4}, 0.60F, 681, 119, 3975},
    {{64, 32, 16, 4, 4}, 0.59F, 675, 144, 188},
    {{128, 16, 16, 8, 4}, 0.47F, 1183, 236, 5164},
    {{16, 64, 32, 4, 4}, 0.53F, 990, 168, 207},
    {{32, 32, 8, 8, 4}, 0.59F, 755, 142, 3464},
    {{32, 32, 16, 4, 4}, 0.58F, 1033, 154, 3475},
    {{16, 16, 8, 4, 4}, 0.23F, 782, 136, 591},
};

static swcl_model model_for(const swcl_problem *problem) {
  enum { NVIDIA, DISCRETE = 2, ANY_GPU = 4, OTHER = SWCL_COUNT(tiles) - 1 };
  const swcl_device_info *info = &problem->device->about.info;
  size_t first = strcmp(info->type, "gpu") != 0                    ? OTHER
                 : info->unified_memory || problem->in == SWCL_F64 ? ANY_GPU
                 : info->compute_capability                        ? NVIDIA
                                                                   : DISCRETE;
  return (swcl_model){objects, demand, &costs, tiles + first, SWCL_COUNT(tiles) - first};
}

static void defaults(const swcl_problem *problem, int *values) {
  swcl_model model = model_for(problem);
  swcl_model_choose(problem, &model, values);
  shrink_to_fit(problem, values);
}

// Left to itself, NVIDIA's compiler takes a few registers too many for two groups of 256, or three
// of 128, to share a unit.
static const char *options_for(const swcl_problem *problem, const int *values) {
  if (sum_registers(problem, values) != 64 ||
      !strstr(problem->device->about.info.extensions, "cl_nv_compiler_options"))
    return NULL;
  return items(values) == 256   ? "-cl-nv-maxrregcount=128"
         : items(values) == 128 ? "-cl-nv-maxrregcount=168"
                                : NULL;
}

static swcl_status launch(const swcl_problem *problem, const swcl_plan *plan, swcl_buffer *scaled,
                          swcl_error *error) {
  const int *values = plan->values;
  swcl_native_launch launch = {.name = "gpu.cl",
                               .source = {gpu_source},
                               .options = options_for(problem, values),
                               .group = items(values),
                               .groups = swcl_tile_count(problem, values),
                               .slices = swcl_model_slices(problem, plan),
                               .k_step = values[BK],
                               .joinable = (int64_t)values[BM] * values[BN],
                               .given = scaled};
  snprintf(launch.defines, sizeof launch.defines,
           "#define FINISHES %d\n#define A_ALIGNED %d\n#define B_ALIGNED %d\n", scaled != NULL,
           is_aligned(problem, false), is_aligned(problem, true));
  return swcl_native_run(problem, plan, &launch, error);
}

static swcl_status run(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  return launch(problem, plan, NULL, error);
}

const swcl_family swcl_gpu_family = {"gpu",    parameters, lacks, NULL,
                                     defaults, objects,    run,   model_for};

// Most tiles only pass through, so they are small enough for several groups to share a unit.
swcl_status swcl_gpu_finish_split(const swcl_problem *problem, swcl_buffer *scaled,
                                  swcl_error *error) {
  swcl_plan plan = {&swcl_gpu_family, {64, 64, 16, 8, 4, [SPLIT] = 1}};
  shrink_to_fit(problem, plan.values);
  return launch(problem, &plan, scaled, error);
}
