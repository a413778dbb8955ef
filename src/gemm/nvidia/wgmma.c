// The family for NVIDIA's wgmma; see kernels/wgmma.cl.
#include "base/embed.h"
#include "gemm/nvidia/tensor.h"

#include <stdlib.h>
#include <string.h>

SWCL_EMBED(wgmma_source, "gemm/nvidia/kernels/wgmma.cl");

#define PROBE "wgmma"

enum { BM, BN, STAGES };
enum { ALIGNMENT = 1024, MAP_BYTES = 2 * 128, BARRIER_BYTES = 128 };

static const swcl_gemm_parameter parameters[] = {{"BM", SWCL_VALUES(64, 128)},
                                                 {"BN", SWCL_VALUES(64, 128, 192, 256)},
                                                 {"STAGES", SWCL_VALUES(2, 3, 4, 5, 6, 8)},
                                                 SWCL_SPLIT_PARAMETER,
                                                 {0}};

static size_t local_bytes(const swcl_problem *problem, const int *values) {
  return ALIGNMENT + swcl_tensor_stage_bytes(values) +
         swcl_tensor_patch_bytes(problem, (size_t)values[BM] / 16) + MAP_BYTES + BARRIER_BYTES;
}

static const char *lacks(const swcl_problem *problem) {
  if (problem->device->about.info.compute_capability != 90)
    return "an NVIDIA GPU of compute capability 9.0";
  if (problem->in == SWCL_F64) return "a type narrower than f64";
  if (swcl_device_verdict(problem->device, PROBE) == SWCL_FAILED)
    return "a driver that passes the probe '" PROBE "'";
  return swcl_tensor_lacks(problem);
}

static const char *objects(const swcl_problem *problem, const int *values) {
  if (problem->longest_run && values[BN] > 128) return "BN needs too many registers for split math";
  size_t bytes = local_bytes(problem, values);
  return bytes > swcl_tensor_local_limit(problem->device) ? "the stages do not fit in local memory"
                                                          : NULL;
}

// NVIDIA's binary is PTX text for the target sm_90. wgmma needs sm_90a, which the driver assembles
// but will not compile for.
static swcl_status retarget(swcl_text *binary, swcl_error *error) {
  // The assemblers that came with earlier versions read a tensor map's strides in other units.
  const char *version = strstr(swcl_text_string(binary), ".version ");
  char *dot = NULL;
  long major = version ? strtol(version + strlen(".version "), &dot, 10) : 0;
  if (major < 8 || (major == 8 && (*dot != '.' || strtol(dot + 1, NULL, 10) < 6)))
    return SWCL_FAIL(error, SWCL_BUILD, "the driver's binary is not PTX 8.6 or later");
  static const char target[] = ".target sm_90";
  const char *found = strstr(binary->data, target);
  if (!found) return SWCL_FAIL(error, SWCL_BUILD, "the driver's binary is not PTX for sm_90");
  size_t at = (size_t)(found - binary->data) + strlen(target), length = binary->length;
  if (binary->data[at] != 'a') {
    if (!swcl_text_extend(binary, 1)) return SWCL_NO_MEMORY(error);
    memmove(binary->data + at + 1, binary->data + at, length - at);
    binary->data[at] = 'a';
  }
  for (char *mark = binary->data; (mark = strstr(mark, "//@"));) memset(mark, ' ', strlen("//@"));
  return SWCL_OK;
}

static swcl_tensor_kernel kernel_of(const swcl_problem *problem, const int *values) {
  return (swcl_tensor_kernel){.name = "wgmma.cl",
                              .source = wgmma_source,
                              .items = 2 * (size_t)values[BM] + 64,
                              .local_bytes = local_bytes(problem, values),
                              .grain = 16,
                              .scratch = MAP_BYTES,
                              .k_major = problem->in == SWCL_F32,
                              .patch = retarget,
                              .probe = PROBE};
}

static swcl_demand demand(const swcl_problem *problem, const int *values) {
  swcl_tensor_kernel kernel = kernel_of(problem, values);
  return swcl_tensor_demand(problem, values, &kernel);
}

static const swcl_costs costs = {8740, {92, 28, 28}, 26, 1.00F, 0.25F};
static const swcl_tile tiles[] = {
    {{128, 256, 4}, 1.00F, 341, 2927, 858}, {{128, 192, 4}, 1.10F, 382, 2059, 929},
    {{128, 128, 6}, 1.23F, 300, 1493, 869}, {{128, 64, 8}, 0.69F, 204, 1293, 505},
    {{64, 128, 8}, 0.89F, 116, 1184, 360},  {{64, 64, 6}, 0.56F, 217, 363, 225},
    {{64, 64, 3}, 0.39F, 191, 174, 175},
};

static const swcl_model model = {objects, demand, &costs, tiles, SWCL_COUNT(tiles)};

static swcl_model model_for(const swcl_problem *problem) {
  (void)problem;
  return model;
}

static void defaults(const swcl_problem *problem, int *values) {
  swcl_model_choose(problem, &model, values);
}

static swcl_status run(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  swcl_tensor_kernel kernel = kernel_of(problem, plan->values);
  return swcl_tensor_run(problem, plan, &kernel, error);
}

const swcl_family swcl_wgmma_family = {"wgmma",  parameters, lacks, NULL,
                                       defaults, objects,    run,   model_for};
