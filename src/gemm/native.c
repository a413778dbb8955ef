#include "gemm/native.h"

#include "base/embed.h"
#include "gemm/arrivals.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(common_source, "gemm/kernels/common.cl");
SWCL_EMBED(support_source, "gemm/kernels/support.cl");

enum { MAX_PARTIAL_BYTES = 64 << 20, MAX_JOINED_BYTES = 256 << 10 };

int swcl_put_types(char *defines, size_t size, swcl_dtype in, swcl_dtype out) {
  out = swcl_dtypes[out].part;
  return snprintf(
      defines, size,
      "#define IN_KIND %s\n#define OUT_KIND %s\n#define OUT_SIZE %zu\n#define WIDE %d\n",
      swcl_dtype_name(swcl_dtypes[in].part), swcl_dtype_name(out), swcl_dtypes[out].size,
      swcl_accumulator(in) == SWCL_F64);
}

swcl_unit swcl_native_unit(const char *name, const char *defines, const char *first,
                           const char *second) {
  return (swcl_unit){
      .name = name, .defines = defines, .parts = {swcl_prelude, common_source, first, second}};
}

swcl_unit swcl_support_unit(swcl_dtype in, swcl_dtype out, char defines[128]) {
  swcl_put_types(defines, 128, in, out);
  return swcl_native_unit("support.cl", defines, support_source, NULL);
}

swcl_raw swcl_factor_raw(swcl_factor *factor, double value, swcl_dtype in) {
  bool wide = swcl_accumulator(in) == SWCL_F64;
  *factor = wide ? (swcl_factor){.f64 = value} : (swcl_factor){.f32 = (float)value};
  return (swcl_raw){factor, wide ? sizeof(double) : sizeof(float)};
}

// The `sizes` of common.cl.
static swcl_raw pack(int64_t sizes[16], const swcl_problem *p, int64_t slices, int64_t slice,
                     int64_t tile_m, int64_t tile_n) {
  const int64_t values[] = {p->a.offset, p->a.ld,    p->a.batch,  p->b.offset,
                            p->b.ld,     p->b.batch, p->c.offset, p->c.ld,
                            p->c.batch,  p->m,       p->n,        p->k,
                            p->batch,    slices,     slice,       tile_m << 32 | tile_n};
  return swcl_raw_intmax(p->device, memcpy(sizes, values, sizeof values), SWCL_COUNT(values));
}

// c = alpha * (the sum of `slices` partial products) + beta * c.
static swcl_status combine(const swcl_problem *problem, const swcl_buffer *partials, int64_t slices,
                           swcl_error *error) {
  char defines[128];
  swcl_factor factors[2];
  int64_t sizes[16];
  bool complex = swcl_is_complex(problem->in);
  const swcl_raw arguments[] = {
      SWCL_RAW(partials->memory), SWCL_RAW(problem->c.buffer->memory),
      pack(sizes, problem, slices, 0, 0, 0),
      swcl_factor_raw(&factors[0], complex ? problem->beta.im : problem->alpha.re, problem->in),
      swcl_factor_raw(&factors[1], problem->beta.re, problem->in)};
  swcl_unit unit = swcl_support_unit(problem->in, problem->out, defines);
  swcl_grid grid = swcl_grid_linear(problem->batch * problem->m * problem->n);
  return swcl_grid_run(problem->device, &unit, complex ? "scale_complex" : "combine", grid,
                       arguments, SWCL_COUNT(arguments), error);
}

static swcl_status scale_piece(const swcl_problem *piece, const void *unused, swcl_error *error) {
  (void)unused;
  return combine(piece, piece->c.buffer, 0, error);
}

swcl_status swcl_native_scale(const swcl_problem *problem, swcl_error *error) {
  swcl_problem scaling = *problem;
  scaling.k = 1;
  scaling.alpha.re = 0;
  swcl_piece_limits limits = {1 << 30, 1 << 30, 1, 1 << 30};
  return swcl_in_pieces(&scaling, limits, scale_piece, NULL, error);
}

int64_t swcl_slice_count(const swcl_problem *problem, int split, int64_t tiles, int64_t slots,
                         int64_t shortest) {
  if (split) return split;
  return swcl_max(1, swcl_min(slots / (tiles * problem->batch), problem->k / shortest));
}

static swcl_grid grid_of(const swcl_problem *problem, const swcl_native_launch *launch,
                         int64_t slices) {
  int64_t groups = launch->groups * problem->batch * slices;
  if (launch->resident) return (swcl_grid){swcl_min(groups, launch->resident), launch->group, 0};
  // With few rows or columns, reading the other operand takes as long as about 64 would.
  double area = (double)swcl_max(problem->m, 64) * (double)swcl_max(problem->n, 64);
  if (problem->m < 64 && problem->n < 64) area = 64 * (double)(problem->m + problem->n);
  double cost = area / (double)launch->groups * (double)problem->k / (double)slices;
  return (swcl_grid){groups, launch->group,
                     cost * (problem->in == SWCL_F64 ? SWCL_DOUBLE_COST : 1)};
}

// How k is cut. If the launch joins its own slices, it has these two buffers.
typedef struct {
  int64_t count, length;
  cl_mem partials, arrivals;
} slicing;

static swcl_status launch_kernel(const swcl_problem *problem, const swcl_plan *plan,
                                 const swcl_native_launch *launch, const slicing *slices,
                                 swcl_error *error) {
  char defines[1024];
  int used = swcl_put_types(defines, sizeof defines, problem->in, problem->out);
  used += snprintf(defines + used, sizeof defines - (size_t)used,
                   "#define A_TRANSPOSED %d\n#define B_TRANSPOSED %d\n#define JOINS %d\n%s",
                   problem->a.transposed, problem->b.transposed, slices->arrivals != NULL,
                   launch->defines);
  const swcl_gemm_parameter *parameters = plan->family->parameters;
  for (size_t i = 0; parameters[i + 1].name; i++)
    used += snprintf(defines + used, sizeof defines - (size_t)used, "#define %s %d\n",
                     parameters[i].name, plan->values[i]);
  swcl_unit unit = swcl_native_unit(launch->name, defines, launch->source[0], launch->source[1]);
  unit.options = launch->options;
  unit.patch = launch->patch;
  unit.tentative = launch->tentative;
  swcl_library_kernel *kernel = NULL;
  size_t limit = 0;
  SWCL_TRY(swcl_library_find(problem->device, &unit, "gemm", &kernel, error));
  SWCL_TRY(swcl_grid_limit(problem->device, kernel, &limit, error));
  if (limit < launch->group && problem->max_group) *problem->max_group = limit;
  swcl_buffer *scratch = launch->given;
  if (launch->scratch)
    SWCL_TRY(swcl_buffer_create(problem->device, launch->scratch, &scratch, error));
  swcl_factor factors[2];
  int64_t sizes[16];
  swcl_raw arguments[9] = {
      SWCL_RAW(problem->a.buffer->memory),
      SWCL_RAW(problem->b.buffer->memory),
      SWCL_RAW(problem->c.buffer->memory),
      pack(sizes, problem, slices->count, slices->length, launch->tile_m, launch->tile_n),
      swcl_factor_raw(&factors[0], problem->alpha.re, problem->in),
      swcl_factor_raw(&factors[1], problem->beta.re, problem->in)};
  size_t count = 6;
  if (scratch) arguments[count++] = (swcl_raw)SWCL_RAW(scratch->memory);
  if (slices->arrivals) {
    arguments[count++] = (swcl_raw)SWCL_RAW(slices->partials);
    arguments[count++] = (swcl_raw)SWCL_RAW(slices->arrivals);
  }
  swcl_status status = swcl_grid_launch(
      problem->device, kernel, grid_of(problem, launch, slices->count), arguments, count, error);
  if (launch->scratch) swcl_buffer_release(scratch);
  return status;
}

int64_t swcl_most_slices(const swcl_problem *problem) {
  return MAX_PARTIAL_BYTES / (problem->batch * problem->m * problem->n *
                              (int64_t)swcl_dtypes[swcl_accumulator(problem->in)].size);
}

// Only NVIDIA's compiler is known to have a fence that orders memory between groups. One group
// reads all of a tile's partial sums, which past a certain size takes longer than another launch.
bool swcl_joins_slices(const swcl_problem *problem, int64_t tile_size, int64_t tiles,
                       int64_t slices) {
  int64_t bytes = slices * tile_size * (int64_t)swcl_dtypes[swcl_accumulator(problem->in)].size;
  return problem->device->about.info.compute_capability && slices > 1 && tile_size &&
         bytes <= MAX_JOINED_BYTES && tiles * problem->batch <= SWCL_MAX_JOINED_TILES &&
         bytes * tiles * problem->batch <= MAX_PARTIAL_BYTES;
}

static swcl_status run_joined(const swcl_problem *problem, const swcl_plan *plan,
                              const swcl_native_launch *launch, slicing slices, swcl_error *error) {
  int64_t sums = launch->joinable * launch->groups * problem->batch * slices.count;
  swcl_buffer *partials = NULL;
  SWCL_TRY(swcl_buffer_create(problem->device,
                              (size_t)sums * swcl_dtypes[swcl_accumulator(problem->in)].size,
                              &partials, error));
  slices.partials = partials->memory;
  swcl_status status = swcl_arrivals_take(problem->device, &slices.arrivals, error);
  if (status == SWCL_OK) status = launch_kernel(problem, plan, launch, &slices, error);
  if (status != SWCL_OK) swcl_arrivals_forget(problem->device);
  swcl_buffer_release(partials);
  return status;
}

// Each slice of k gives partial sums, and the tile's last group or a second kernel adds them in the
// order of the slices. So a product gives the same bits every time.
swcl_status swcl_native_run(const swcl_problem *problem, const swcl_plan *plan,
                            const swcl_native_launch *launch, swcl_error *error) {
  swcl_dtype sum = swcl_accumulator(problem->in);
  int64_t size = problem->m * problem->n;
  int64_t bytes = problem->batch * size * (int64_t)swcl_dtypes[sum].size;
  int64_t most = swcl_max(1, swcl_min(launch->slices, swcl_most_slices(problem)));
  int64_t length = swcl_round_up(swcl_ceil_div(problem->k, most), launch->k_step);
  slicing slices = {.count = swcl_ceil_div(problem->k, length), .length = length};
  if (slices.count == 1) return launch_kernel(problem, plan, launch, &slices, error);
  if (swcl_joins_slices(problem, launch->joinable, launch->groups, slices.count))
    return run_joined(problem, plan, launch, slices, error);
  swcl_problem partial = *problem;
  partial.out = sum;
  partial.alpha.re = 1;
  partial.beta.re = 0;
  partial.c = (swcl_matrix){NULL, 0, problem->n, size, false};
  SWCL_TRY(swcl_buffer_create(problem->device, (size_t)(slices.count * bytes), &partial.c.buffer,
                              error));
  swcl_status status = launch_kernel(&partial, plan, launch, &slices, error);
  if (status == SWCL_OK) status = combine(problem, partial.c.buffer, slices.count, error);
  swcl_buffer_release(partial.c.buffer);
  return status;
}
