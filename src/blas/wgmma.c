// The family for NVIDIA's wgmma; see kernels/wgmma.cl.
#include "base/embed.h"
#include "blas/tensor.h"

#include <string.h>

SWCL_EMBED(wgmma_source, "blas/kernels/wgmma.cl");

#define PROBE "wgmma"
#define CLUSTER_PROBE "wgmma-cluster"

enum { BM, BN, STAGES, CLUSTER, SPLIT };
enum { ALIGNMENT = 1024, MAP_BYTES = 2 * 128, BARRIER_BYTES = 128 };

static const swcl_gemm_parameter parameters[] = {{"BM", SWCL_VALUES(64, 128)},
                                                 {"BN", SWCL_VALUES(64, 128, 256)},
                                                 {"STAGES", SWCL_VALUES(2, 3, 4, 5, 6, 8)},
                                                 {"CLUSTER", SWCL_VALUES(1, 2)}, SWCL_SPLIT_PARAMETER,
                                                 {0}};

static size_t local_bytes(const swcl_problem *problem, const int *values) {
  return ALIGNMENT + swcl_tensor_stage_bytes(values) + swcl_tensor_patch_bytes(problem, (size_t)values[BM] / 16) + MAP_BYTES + BARRIER_BYTES;
}

static const char *lacks(const swcl_problem *problem) {
  if (problem->device->about.info.compute_capability != 90) return "an NVIDIA GPU of compute capability 9.0";
  if (problem->in == SWCL_F64) return "a type narrower than f64";
  if (swcl_device_verdict(problem->device, PROBE) == SWCL_FAILED) return "a driver that passes the probe '" PROBE "'";
  return swcl_tensor_lacks(problem);
}

// Turning an operand of tf32 round pays only if each of its elements is used often.
static bool is_good_for(const swcl_problem *problem) {
  return problem->in != SWCL_F32 ||
         ((!problem->a.transposed || problem->n >= 768) && (problem->b.transposed || problem->m >= 768));
}

static const char *objects(const swcl_problem *problem, const int *values) {
  if (values[CLUSTER] > 1 && values[BN] < 128) return "a cluster needs BN of at least 128";
  if (values[CLUSTER] > 1 && swcl_device_verdict(problem->device, CLUSTER_PROBE) == SWCL_FAILED)
    return "this driver has failed the probe '" CLUSTER_PROBE "'";
  size_t bytes = local_bytes(problem, values);
  return bytes > swcl_tensor_local_limit(problem->device) ? "the stages do not fit in local memory" : NULL;
}

static void defaults(const swcl_problem *problem, int *values) {
  static const swcl_tile_choice choices[] = {{{128, 256, 4, 2}, 175, 16384, 1024},
 {{128, 256, 4, 1}, 75, 16384, 0}, {{128, 128, 6, 1}, 75, 16384, 0}, {{64, 128, 8, 1}, 75, 16384, 0}, {{64, 64, 6, 1}, 0, 0, 0}};
  swcl_choose_tile(problem, &swcl_wgmma_family, choices, SWCL_COUNT(choices), values);
}

// Puts `added` after the first `mark`. False if there is none, or no memory.
static bool insert(swcl_text *text, const char *mark, const char *added) {
  const char *found = strstr(text->data, mark);
  size_t at = found ? (size_t)(found - text->data) + strlen(mark) : 0, length = text->length;
  if (!found || !swcl_text_extend(text, strlen(added))) return false;
  memmove(text->data + at + strlen(added), text->data + at, length - at);
  memcpy(text->data + at, added, strlen(added));
  return true;
}

// NVIDIA's binary is PTX text for the target sm_90. wgmma needs sm_90a, which the driver assembles
// but will not compile for. OpenCL has no way to ask for clusters either, but PTX has.
static swcl_status retarget(swcl_text *binary, swcl_error *error) {
  // The assemblers that came with earlier versions read a tensor map's strides in other units.
  const char *version = strstr(swcl_text_string(binary), ".version ");
  if (!version || strverscmp(version, ".version 8.6") < 0)
    return SWCL_FAIL(error, SWCL_BUILD, "the driver's binary is not PTX 8.6 or later");
  bool done = strstr(binary->data, ".target sm_90a") || insert(binary, ".target sm_90", "a");
  if (done && strstr(binary->data, ".multicast::cluster"))
    done = insert(binary, "\n.req", "nctapercluster 2, 1, 1\n.req"); // before .reqntid
  if (binary->failed) return SWCL_NO_MEMORY(error);
  if (!done) return SWCL_FAIL(error, SWCL_BUILD, "the driver's PTX is not as expected");
  for (char *mark = binary->data; (mark = strstr(mark, "//@"));) memset(mark, ' ', strlen("//@"));
  return SWCL_OK;
}

static swcl_status run(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  swcl_tensor_kernel kernel = {.name = "wgmma.cl", .source = wgmma_source, .items = 2 * (size_t)plan->values[BM] + 32,
                               .local_bytes = local_bytes(problem, plan->values), .scratch = MAP_BYTES, .split = plan->values[SPLIT],
                               .k_major = problem->in == SWCL_F32, .patch = retarget, .paired = plan->values[CLUSTER] > 1, .probe = plan->values[CLUSTER] > 1 ? CLUSTER_PROBE : PROBE};
  return swcl_tensor_run(problem, plan, &kernel, error);
}

const swcl_family swcl_wgmma_family = {"wgmma", parameters, lacks, is_good_for, defaults, objects, run};
