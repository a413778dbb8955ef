// Once its row or column has been scaled, an f32 number is high + low / 2048 with both parts in f16
// (kernels/split.cl). Leaving out low * low, which is below f32's rounding error,
//
//   a * b = high(a) * high(b) + [high(a) low(a)] * [low(b); high(b)] / 2048
//
// These are two ordinary products of f16 with sums in f32. Tensor cores truncate their sums, which
// matters only in the first, so that one moves them into f32 registers every few steps. Last, the
// gpu family's kernel undoes the scaling, and computes in plain f32 any tile that is in doubt.
#include "gemm/split.h"

#include "base/embed.h"
#include "gemm/gpu.h"
#include "gemm/native.h"

SWCL_EMBED(split_source, "gemm/kernels/split.cl");

enum { SIDE = 8192 }; // of a piece, which bounds each of the three buffers to 256 MiB

// With a shorter k, plain f32 is the more accurate. With fewer rows or columns, or less work,
// splitting takes longer than the tensor cores save.
bool swcl_split_pays(const swcl_problem *problem) {
  double m = (double)problem->m, n = (double)problem->n;
  return problem->device->about.info.compute_capability >= 80 && problem->k >= 512 &&
         m * n >= 192 * (m + n) && m * n * (double)problem->k * (double)problem->batch >= 1e9;
}

static int64_t padded_depth(const swcl_problem *problem) { return swcl_round_up(problem->k, 64); }

// Where both parts of an operand go. They keep its order, and have twice its depth.
static swcl_matrix parts_of(const swcl_problem *problem, const swcl_matrix *operand, int64_t lines,
                            bool along_k) {
  int64_t depth = 2 * padded_depth(problem), ld = along_k ? depth : swcl_round_up(lines, 64);
  int64_t size = ld * (along_k ? lines : depth);
  return (swcl_matrix){NULL, 0, ld, operand->batch ? size : 0, operand->transposed};
}

static swcl_problem low_product(const swcl_problem *problem) {
  int64_t ld = swcl_round_up(problem->n, 4);
  return (swcl_problem){.device = problem->device,
                        .in = SWCL_F16,
                        .out = SWCL_F32,
                        .m = problem->m,
                        .n = problem->n,
                        .k = 2 * padded_depth(problem),
                        .batch = problem->batch,
                        .a = parts_of(problem, &problem->a, problem->m, !problem->a.transposed),
                        .b = parts_of(problem, &problem->b, problem->n, problem->b.transposed),
                        .c = {NULL, 0, ld, problem->m * ld, false},
                        .alpha = {.kind = SWCL_COMPLEX, .re = 0x1p-11},
                        .beta = {.kind = SWCL_COMPLEX}};
}

static swcl_problem high_product(swcl_problem low) {
  low.k /= 2;
  low.b.offset = low.k * (low.b.transposed ? 1 : low.b.ld);
  low.alpha.re = low.beta.re = 1;
  // The error of plain f32 grows with k, and so leaves room for longer runs.
  low.longest_run = low.k < 4096 ? 32 : 64;
  return low;
}

swcl_problem swcl_split_high_product(const swcl_problem *problem) {
  return high_product(low_product(problem));
}

// Fills `low`'s a or b, whose buffer the caller releases. The units follow the sums in `low`'s c.
static swcl_status split_operand(const swcl_problem *problem, swcl_problem *low, bool is_b,
                                 swcl_error *error) {
  swcl_device *device = problem->device;
  const swcl_matrix *from = is_b ? &problem->b : &problem->a;
  swcl_matrix *to = is_b ? &low->b : &low->a;
  bool along_k = from->transposed == is_b;
  int64_t lines = is_b ? problem->n : problem->m, matrices = from->batch ? problem->batch : 1;
  int64_t elements = matrices * to->ld * (along_k ? lines : low->k);
  SWCL_TRY(swcl_buffer_create(device, (size_t)elements * sizeof(cl_half), &to->buffer, error));

  char defines[128];
  swcl_put_types(defines, sizeof defines, SWCL_F32, SWCL_F32);
  swcl_unit unit = swcl_native_unit("split.cl", defines, split_source, NULL);
  unit.tentative = true;
  swcl_library_kernel *kernel = NULL;
  size_t limit = 0, group = along_k ? 128 : 512;
  SWCL_TRY(
      swcl_library_find(device, &unit, along_k ? "split_along" : "split_across", &kernel, error));
  SWCL_TRY(swcl_grid_limit(device, kernel, &limit, error));
  while (group > limit) group /= 2;

  int64_t span = along_k ? 1 : 4 * swcl_min((int64_t)group, 8);
  int64_t depth = low->k / 2, second = depth * (along_k ? 1 : to->ld);
  int64_t units = problem->batch * (low->c.batch + (is_b ? problem->m : 0));
  int64_t sizes[16] = {
      from->offset,      from->ld, from->batch, to->ld,     to->batch, is_b ? second : 0,
      is_b ? 0 : second, units,    lines,       problem->k, depth,     span};
  const swcl_raw arguments[] = {SWCL_RAW(from->buffer->memory), SWCL_RAW(to->buffer->memory),
                                SWCL_RAW(low->c.buffer->memory),
                                swcl_raw_intmax(device, sizes, SWCL_COUNT(sizes))};
  swcl_grid grid = {matrices * swcl_ceil_div(lines, span), group, 256.0 * (double)(span * depth)};
  return swcl_grid_launch(device, kernel, grid, arguments, SWCL_COUNT(arguments), error);
}

static swcl_status multiply(const swcl_problem *piece, swcl_problem *low,
                            const swcl_multiplier *f16, swcl_error *error) {
  int64_t floats = piece->batch * (low->c.batch + piece->m + piece->n);
  SWCL_TRY(
      swcl_buffer_create(piece->device, (size_t)floats * sizeof(float), &low->c.buffer, error));
  SWCL_TRY(split_operand(piece, low, false, error));
  SWCL_TRY(split_operand(piece, low, true, error));
  swcl_problem high = high_product(*low);
  SWCL_TRY(f16->run(low, f16->context, error));
  SWCL_TRY(f16->run(&high, f16->context, error));
  return swcl_gpu_finish_split(piece, low->c.buffer, error);
}

static swcl_status run_piece(const swcl_problem *piece, const void *f16, swcl_error *error) {
  swcl_problem low = low_product(piece);
  swcl_status status = multiply(piece, &low, f16, error);
  swcl_buffer_release(low.a.buffer);
  swcl_buffer_release(low.b.buffer);
  swcl_buffer_release(low.c.buffer);
  return status;
}

// Pieces of about equal size, so that the last is not a sliver.
static int64_t piece_of(int64_t size) {
  return swcl_round_up(swcl_ceil_div(size, swcl_ceil_div(size, SIDE)), 64);
}

swcl_status swcl_split_run(const swcl_problem *problem, swcl_piece_fn run, const void *context,
                           swcl_error *error) {
  int64_t m = piece_of(problem->m), n = piece_of(problem->n), k = piece_of(problem->k);
  swcl_piece_limits limits = {m, n, k, (int64_t)SIDE * SIDE / swcl_max(m * n, k * swcl_max(m, n))};
  return swcl_in_pieces(problem, limits, run_piece, &(swcl_multiplier){run, context}, error);
}
