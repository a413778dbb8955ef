#include "gemm/nvidia/tensor.h"

#include "base/embed.h"
#include "gemm/nvidia/self_check.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(tensor_source, "gemm/nvidia/kernels/tensor.cl");
SWCL_EMBED(repack_source, "gemm/nvidia/kernels/repack.cl");

enum { MAX_COPY_BYTES = 256 << 20 }; // of one repacked operand

const char *swcl_tensor_lacks(const swcl_problem *problem) {
  if (problem->device->about.info.compute_capability < 80)
    return "an NVIDIA GPU of compute capability 8.0 or more";
  if (swcl_is_complex(problem->in)) return "a real type";
  return problem->in == SWCL_F32 && problem->math != SWCL_MATH_TF32 ? "math = tf32 for f32" : NULL;
}

size_t swcl_tensor_stage_bytes(const int *values) {
  return (size_t)values[SWCL_STAGES] * (size_t)(values[SWCL_BM] + values[SWCL_BN]) * 128;
}

size_t swcl_tensor_patch_bytes(const swcl_problem *problem, size_t warps) {
  return warps * 16 * 40 * swcl_dtypes[swcl_accumulator(problem->in)].size;
}

// From the CUDA programming guide's table of compute capabilities.
size_t swcl_tensor_local_limit(const swcl_device *device) {
  unsigned capability = device->about.info.compute_capability;
  return (size_t)(capability == 90 || capability == 100 ? 227 : capability == 80 ? 163 : 99) << 10;
}

// The most bytes, up to 32, that the start of every row is a multiple of.
static size_t grain_of(const swcl_problem *problem, const swcl_matrix *matrix) {
  size_t bytes =
      (size_t)(matrix->offset | matrix->ld | matrix->batch) * swcl_dtypes[problem->in].size | 32;
  return bytes & -bytes;
}

static bool needs_copy(const swcl_problem *problem, const swcl_tensor_kernel *kernel, bool is_b) {
  const swcl_matrix *matrix = is_b ? &problem->b : &problem->a;
  return grain_of(problem, matrix) < kernel->grain ||
         (kernel->k_major && matrix->transposed != is_b);
}

static swcl_alignment alignment_of(const swcl_problem *problem, const swcl_tensor_kernel *kernel,
                                   bool is_b) {
  size_t grain = grain_of(problem, is_b ? &problem->b : &problem->a);
  if (grain == 32 || needs_copy(problem, kernel, is_b)) return SWCL_ALIGNED;
  return grain == 16 ? SWCL_STRADDLING : SWCL_NARROW;
}

// Multiply-adds in a cycle, from NVIDIA's white papers. A GeForce has half of this with f32 sums,
// but any tensor core is far faster than the alternative.
static double rate_of(const swcl_problem *problem) {
  unsigned capability = problem->device->about.info.compute_capability;
  double rate = !swcl_is_data_centre_gpu(problem->device) ? 512 : capability == 80 ? 1024 : 2048;
  return problem->in == SWCL_F64 ? rate / 16 : problem->in == SWCL_F32 ? rate / 2 : rate;
}

swcl_demand swcl_tensor_demand(const swcl_problem *problem, const int *values,
                               const swcl_tensor_kernel *kernel) {
  size_t size = swcl_dtypes[problem->in].size;
  size_t registers =
      (size_t)(values[SWCL_BM] * values[SWCL_BN]) * (size == 8 || problem->longest_run ? 2 : 1) +
      72 * kernel->items;
  // A multiprocessor keeps 1 KiB of local memory for each group.
  size_t fit = (swcl_tensor_local_limit(problem->device) + 1024) / (kernel->local_bytes + 1024);
  return (swcl_demand){.k_step = 128 / (int64_t)size,
                       .line = 128,
                       .items = (int64_t)kernel->items,
                       .together =
                           swcl_max(1, swcl_min((int64_t)fit, (int64_t)(65536 / registers))),
                       .rate = rate_of(problem),
                       .a = alignment_of(problem, kernel, false),
                       .b = alignment_of(problem, kernel, true),
                       .copies_a = needs_copy(problem, kernel, false),
                       .copies_b = needs_copy(problem, kernel, true)};
}

typedef struct {
  const swcl_plan *plan;
  const swcl_tensor_kernel *kernel;
  int64_t slices;
  bool copies_a, copies_b;
} job;

// One operand's arguments for repack.cl.
typedef struct {
  cl_long8 sizes;
  cl_mem from, to;
  int64_t groups;
} move;

// Points the operand at room for its aligned copy, which the caller releases.
static swcl_status plan_move(swcl_problem *problem, bool is_b, bool k_major, move *planned,
                             swcl_error *error) {
  swcl_matrix *matrix = is_b ? &problem->b : &problem->a;
  bool along_k = matrix->transposed == is_b, turn = k_major && !along_k;
  int64_t side = is_b ? problem->n : problem->m;
  int64_t lines = along_k ? side : problem->k, length = along_k ? problem->k : side;
  int64_t size = (int64_t)swcl_dtypes[problem->in].size, batch = matrix->batch ? problem->batch : 1;
  int64_t new_length = turn ? lines : length, line = 128 / size;
  int64_t ld = swcl_round_up(new_length, new_length < line ? line / 4 : line);
  int64_t stride = ld * (turn ? length : lines);
  swcl_matrix copy = {NULL, 0, ld, batch > 1 ? stride : 0, matrix->transposed != turn};
  SWCL_TRY(
      swcl_buffer_create(problem->device, (size_t)(batch * stride * size), &copy.buffer, error));
  *planned = (move){{{matrix->offset, matrix->ld, matrix->batch, ld, stride, lines, length, turn}},
                    matrix->buffer->memory,
                    copy.buffer->memory,
                    batch * swcl_ceil_div(lines, 64) * swcl_ceil_div(length, 64)};
  *matrix = copy;
  return SWCL_OK;
}

static swcl_status repack(swcl_problem *problem, const job *self, swcl_error *error) {
  bool k_major = self->kernel->k_major;
  move a = {.groups = 0}, b = {.groups = 0};
  if (self->copies_a) SWCL_TRY(plan_move(problem, false, k_major, &a, error));
  if (self->copies_b) SWCL_TRY(plan_move(problem, true, k_major, &b, error));
  char defines[128];
  swcl_put_types(defines, sizeof defines, problem->in, problem->in);
  swcl_unit unit = swcl_native_unit(
      "repack.cl", defines, k_major ? "#define TURNS 1\n" : "#define TURNS 0\n", repack_source);
  const swcl_raw arguments[] = {SWCL_RAW(a.from),  SWCL_RAW(a.to), SWCL_RAW(a.sizes),
                                SWCL_RAW(b.from),  SWCL_RAW(b.to), SWCL_RAW(b.sizes),
                                SWCL_RAW(a.groups)};
  return swcl_grid_run(problem->device, &unit, "repack",
                       (swcl_grid){a.groups + b.groups, 256, 64 * 64 * 64}, arguments,
                       SWCL_COUNT(arguments), error);
}

static swcl_status launch(const swcl_problem *problem, const job *self, swcl_error *error) {
  const swcl_tensor_kernel *kernel = self->kernel;
  const swcl_device_info *info = &problem->device->about.info;
  const int *values = self->plan->values;
  size_t size = swcl_dtypes[problem->in].size;
  size_t local = kernel->local_bytes;
  size_t grain = grain_of(problem, &problem->a) | grain_of(problem, &problem->b) | 16;
  swcl_native_launch launch = {.name = kernel->name,
                               .source = {tensor_source, kernel->source},
                               .patch = kernel->patch,
                               .tentative = true,
                               .group = kernel->items,
                               .groups = swcl_tile_count(problem, values),
                               .slices = self->slices,
                               .k_step = 128 / (int64_t)size,
                               .joinable = (int64_t)values[SWCL_BM] * values[SWCL_BN]};
  if (kernel->scratch) { // no more groups than it takes to finish in the fewest turns
    int64_t tiles = launch.groups * problem->batch * launch.slices;
    int64_t together = swcl_tensor_demand(problem, values, kernel).together;
    int64_t turns = swcl_ceil_div(tiles, together * info->compute_units);
    launch.resident = swcl_ceil_div(tiles, turns);
    launch.scratch = (size_t)launch.resident * kernel->scratch;
  }
  snprintf(
      launch.defines, sizeof launch.defines,
      "#define ITEMS %zu\n#define IN_SIZE %zu\n#define LOCAL_BYTES %zu\n#define CAPABILITY %u\n"
      "#define LONGEST_RUN %d\n#define PTX_TYPE \"%s\"\n#define GRAIN %zu\n",
      kernel->items, size, local, info->compute_capability, problem->longest_run,
      problem->in == SWCL_F32 ? "tf32" : swcl_dtype_name(problem->in), grain & -grain);
  return swcl_native_run(problem, self->plan, &launch, error);
}

static swcl_status run_piece(const swcl_problem *given, const void *context, swcl_error *error) {
  swcl_problem piece = *given;
  swcl_status status = repack(&piece, context, error);
  if (status == SWCL_OK) status = launch(&piece, context, error);
  if (piece.a.buffer != given->a.buffer) swcl_buffer_release(piece.a.buffer);
  if (piece.b.buffer != given->b.buffer) swcl_buffer_release(piece.b.buffer);
  return status;
}

static swcl_status run_checked(const swcl_problem *problem, const void *context,
                               swcl_error *error) {
  job self = *(const job *)context;
  int64_t size = (int64_t)swcl_dtypes[problem->in].size, most = MAX_COPY_BYTES / size;
  self.copies_a = needs_copy(problem, self.kernel, false);
  self.copies_b = needs_copy(problem, self.kernel, true);
  if (!self.copies_a && !self.copies_b) return launch(problem, &self, error);
  // Pieces start at multiples of 256, so an operand that is not copied stays aligned.
  int64_t k = swcl_min(problem->k, most / 256), padded = swcl_round_up(k, 64);
  int64_t side = most / padded / 256 * 256;
  int64_t m = self.copies_a ? swcl_min(problem->m, side) : problem->m;
  int64_t n = self.copies_b ? swcl_min(problem->n, side) : problem->n;
  int64_t lines = swcl_round_up(swcl_max(self.copies_a ? m : 1, self.copies_b ? n : 1), 64);
  return swcl_in_pieces(problem, (swcl_piece_limits){m, n, k, most / (lines * padded)}, run_piece,
                        &self, error);
}

swcl_status swcl_tensor_run(const swcl_problem *problem, const swcl_plan *plan,
                            const swcl_tensor_kernel *kernel, swcl_error *error) {
  job self = {.plan = plan, .kernel = kernel, .slices = swcl_model_slices(problem, plan)};
  if (kernel->probe) SWCL_TRY(swcl_self_check(problem, kernel->probe, run_checked, &self, error));
  return run_checked(problem, &self, error);
}
