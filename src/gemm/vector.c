// The family for a few rows of c; see kernels/vector.cl. A single contiguous column has become a
// row by the time that it gets here.
#include "base/embed.h"
#include "gemm/model.h"
#include "gemm/native.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(vector_source, "gemm/kernels/vector.cl");

enum { WIDTH, LANES, LINES, SPLIT };
enum { MAX_ROWS = 4 };

static const swcl_gemm_parameter parameters[] = {
    {"WIDTH", SWCL_VALUES(1, 2, 4, 8, 16)},
    {"LANES", SWCL_VALUES(1, 4, 8, 16, 32, 64, 128)},
    {"LINES", SWCL_VALUES(1, 2, 4, 8, 16, 32, 64, 128)},
    SWCL_SPLIT_PARAMETER,
    {0}};

static const char *lacks(const swcl_problem *problem) {
  return swcl_is_complex(problem->in) ? "a real type"
         : problem->m > MAX_ROWS      ? "at most 4 rows of c"
                                      : NULL;
}

// A CPU reads a row-major b faster along its rows, as its own family does. Several rows are better
// left to the tiles if a CPU or tensor cores will take them, or the GPU has arithmetic to spare.
static bool is_good_for(const swcl_problem *problem) {
  if (problem->m == 1) return problem->b.transposed || !swcl_is_vector_cpu(problem->device);
  if (swcl_is_data_centre_gpu(problem->device) && (problem->m > 2 || problem->in == SWCL_F64))
    return false;
  return strcmp(problem->device->about.info.type, "gpu") == 0 &&
         swcl_dtypes[problem->in].size > 2 && problem->k >= 128;
}

static const char *objects(const swcl_problem *problem, const int *values) {
  size_t items = (size_t)values[LANES] * (size_t)values[LINES];
  size_t bytes = items * (size_t)(values[WIDTH] * problem->m) *
                 swcl_dtypes[swcl_accumulator(problem->in)].size;
  if (items > swcl_max_group(problem)) return "LANES * LINES is too large a group";
  return bytes > problem->device->traits.local_memory
             ? "the partial sums do not fit in local memory"
             : NULL;
}

static void defaults(const swcl_problem *problem, int *values) {
  bool cpu = swcl_is_vector_cpu(problem->device),
       gpu = strcmp(problem->device->about.info.type, "gpu") == 0;
  values[WIDTH] = cpu ? 16 : problem->b.transposed ? 16 / (int)swcl_dtypes[problem->in].size : 2;
  // Among many short columns, fewer lanes to each leave less of the time to adding up their sums.
  bool short_dots = problem->b.transposed && problem->n * problem->batch >= 8192 &&
                    problem->k < 512 * values[WIDTH];
  values[LANES] = cpu ? 1 : gpu && !short_dots ? 32 : 8;
  values[LINES] = cpu ? 1 : !gpu ? 4 : short_dots ? 16 : problem->b.transposed ? 4 : 8;
  values[SPLIT] = 0;
  for (int which = LINES; which >= WIDTH; which--)
    while (values[which] > 1 && objects(problem, values)) values[which] /= 2;
}

static swcl_status run(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  const int *values = plan->values;
  bool dots = problem->b.transposed;
  int64_t span = dots ? values[LINES] : values[LANES] * values[WIDTH];
  swcl_native_launch launch = {.name = "vector.cl",
                               .source = {vector_source},
                               .group = (size_t)values[LANES] * (size_t)values[LINES],
                               .groups = swcl_ceil_div(problem->n, span),
                               .k_step = values[WIDTH]};
  int64_t slots = (swcl_is_vector_cpu(problem->device) ? 1 : 4) *
                  (int64_t)problem->device->about.info.compute_units;
  launch.slices = swcl_slice_count(problem, values[SPLIT], launch.groups, slots, dots ? 4096 : 512);
  if (!dots && span <= (int64_t)launch.group) launch.joinable = MAX_ROWS * (int64_t)launch.group;
  swcl_matrix rows = problem->a;
  if (problem->m == 1) rows.ld = 0;
  snprintf(launch.defines, sizeof launch.defines, "#define ROWS %d\n#define ALIGNED %d\n",
           (int)problem->m,
           swcl_matrix_aligned(&problem->b, values[WIDTH]) &&
               (!dots || swcl_matrix_aligned(&rows, values[WIDTH])));
  return swcl_native_run(problem, plan, &launch, error);
}

const swcl_family swcl_vector_family = {"vector", parameters, lacks, is_good_for,
                                        defaults, objects,    run,   NULL};
