// The family for CPU runtimes; see kernels/cpu.cl.
#include "base/embed.h"
#include "gemm/native.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(cpu_source, "gemm/kernels/cpu.cl");

enum { WIDTH, MR, NV, KC, NC, PACK_A, PACK_B, SPLIT };

static const swcl_gemm_parameter parameters[] = {
    {"WIDTH", SWCL_VALUES(1, 2, 4, 8, 16)},
    {"MR", SWCL_VALUES(1, 2, 4, 6, 8, 12)},
    {"NV", SWCL_VALUES(1, 2, 3, 4, 8)},
    {"KC", SWCL_VALUES(16, 64, 128, 192, 256, 384, 512)},
    {"NC", SWCL_VALUES(128, 192, 256, 384, 512, 768, 1024, 4096)},
    {"PACK_A", SWCL_VALUES(0, 1)},
    {"PACK_B", SWCL_VALUES(0, 1)},
    SWCL_SPLIT_PARAMETER,
    {0}};

static bool is_good_for(const swcl_problem *problem) { return swcl_is_vector_cpu(problem->device); }

static const char *lacks(const swcl_problem *problem) {
  if (swcl_is_complex(problem->in)) return "a real type";
  if (!problem->device->traits.int64) return "64-bit integers";
  bool simulated = strcmp(problem->device->about.info.type, "simulator") == 0;
  return simulated || is_good_for(problem) ? NULL : "a CPU with vector registers";
}

static void defaults(const swcl_problem *problem, int *values) {
  const swcl_device_info *info = &problem->device->about.info;
  int size = (int)swcl_dtypes[swcl_accumulator(problem->in)].size;
  int bytes = swcl_vector_bytes(problem->device);
#ifdef __aarch64__
  bool has_32_registers = true;
#else
  bool has_32_registers = bytes == 64;
#endif
  bool scalar = swcl_device_verdict(problem->device, "vector-arrays") == SWCL_FAILED;
  values[WIDTH] = scalar ? 1 : bytes / size;
  values[MR] = has_32_registers ? 6 : 4;
  values[NV] = scalar ? 8 : has_32_registers ? 4 : 3;
  // Measured on an AMD EPYC with AVX2 and an Intel Xeon with AVX-512.
  values[KC] = bytes == 64 && size == 8 ? 256 : 384;
  values[NC] = size == 8 ? 384 : bytes == 64 ? 512 : 768;
  // Since Zen 4, the L3 cache feeds the vector units as well as the L2 does, so b's block may be
  // wide, and a is read less often.
  if (bytes == 64 && strstr(info->vendor, "AMD")) values[KC] = 384, values[NC] = 1024;
  values[PACK_A] = 0;
  values[PACK_B] = 1;
  values[SPLIT] = 0;
  if (problem->m <= 2 && !problem->b.transposed) { // b is read once, so it streams through
    values[MR] = (int)problem->m;
    values[NV] = 4;
    values[KC] = 16;
    values[NC] = 4096;
    values[PACK_B] = 0;
  } else if (problem->k * problem->b.ld * size <= 16 << 10) { // it fits the L1 cache as it is
    values[PACK_B] = 0;
  }
}

static const char *objects(const swcl_problem *problem, const int *values) {
  if (values[WIDTH] > 1 && swcl_device_verdict(problem->device, "vector-arrays") == SWCL_FAILED)
    return "WIDTH must be 1, because this driver failed the probe of arrays of vectors";
  return values[MR] * values[NV] > 48 ? "MR * NV must be at most 48" : NULL;
}

// Cuts c into tiles no larger than the limits, in the way that lets the slowest core finish
// soonest.
static void choose_tiles(const swcl_problem *problem, const int *values, int64_t max_m,
                         int64_t cores, swcl_native_launch *launch) {
  enum {
    PACKING = 24,
    READING = 8
  }; // costs per step of k, in multiply-adds per element of b and a
  int64_t nr = (int64_t)values[NV] * values[WIDTH], jobs = problem->batch * launch->slices;
  int64_t fewest_rows = swcl_ceil_div(problem->m, max_m);
  int64_t fewest_columns = swcl_ceil_div(problem->n, values[NC]);
  double best = -1;
  for (int64_t rows = fewest_rows; rows < fewest_rows + cores; rows++)
    for (int64_t columns = fewest_columns; columns < fewest_columns + cores; columns++) {
      int64_t m = swcl_round_up(swcl_ceil_div(problem->m, rows), values[MR]);
      int64_t n = swcl_round_up(swcl_ceil_div(problem->n, columns), nr);
      int64_t tiles = swcl_ceil_div(problem->m, m) * swcl_ceil_div(problem->n, n) * jobs;
      double cost =
          (double)swcl_ceil_div(tiles, cores) * (double)(m * n + PACKING * n + READING * m);
      if (best < 0 || cost < best) {
        best = cost;
        launch->tile_m = m;
        launch->tile_n = n;
        launch->groups = tiles / jobs;
        launch->resident = swcl_min(tiles, cores);
      }
      if (n == nr || (rows - fewest_rows + 1) * (columns - fewest_columns + 1) > 2 * cores) break;
    }
}

static swcl_status run(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  const int *values = plan->values;
  swcl_dtype sum = swcl_accumulator(problem->in);
  bool narrow = problem->out != sum, converts = problem->in != sum;
  double work =
      (double)problem->batch * (double)problem->m * (double)problem->n * (double)problem->k;
  int64_t cores = problem->device->about.info.compute_units;
  if (work < (double)cores * 0x1p17) cores = 1 + (int64_t)(work / 0x1p17); // waking one costs more
  swcl_native_launch launch = {
      .name = "cpu.cl", .source = {cpu_source}, .group = 1, .k_step = values[KC]};
  int64_t tiles = swcl_ceil_div(problem->m, 256) * swcl_ceil_div(problem->n, values[NC]);
  launch.slices = swcl_slice_count(problem, values[SPLIT], tiles, cores,
                                   swcl_max(256, 4 * swcl_min(problem->m, problem->n)));
  choose_tiles(problem, values, narrow ? 1024 : 1 << 24, cores, &launch);
  int64_t size = (int64_t)swcl_dtypes[sum].size, mr = values[MR];
  int64_t own = values[KC] * launch.tile_n + 8 * mr * (values[KC] + 64 / size) +
                mr * values[NV] * values[WIDTH] + (narrow ? launch.tile_m * launch.tile_n : 0);
  launch.scratch = (size_t)(launch.resident * swcl_round_up(own, 1024) * size);
  snprintf(launch.defines, sizeof launch.defines,
           "#define DIRECT_A %d\n#define DIRECT_B %d\n#define NARROW %d\n",
           !values[PACK_A] && !converts && !problem->a.transposed,
           !values[PACK_B] && !converts && !problem->b.transposed, narrow);
  return swcl_native_run(problem, plan, &launch, error);
}

const swcl_family swcl_cpu_family = {"cpu",    parameters, lacks, is_good_for,
                                     defaults, objects,    run,   NULL};
