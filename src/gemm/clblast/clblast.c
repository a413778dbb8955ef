// CLBlast's GEMM as a family.
#include "gemm/clblast/job.h"

#include <stdio.h>

enum { MAX_SIDE = 16384, PADDING = SWCL_CLBLAST_PADDING };

static const char *lacks(const swcl_problem *problem) {
  if (problem->in == SWCL_BF16) return "the native back end, because CLBlast has no bf16";
  if (problem->in != problem->out) return "the native back end, because CLBlast does not mix types";
  if (problem->in == SWCL_F16 && !problem->device->about.info.fp16)
    return "the native back end, because CLBlast takes f16 only with cl_khr_fp16";
  return problem->device->traits.local_memory ? NULL : "more local memory";
}

// The factors go by value, so each type has a signature of its own.
#define OPERAND(matrix) (matrix).buffer->memory, (size_t)(matrix).offset, (size_t)(matrix).ld
#define AS(x) swcl_clblast_transposition(p->x.transposed, p->conjugate_##x)
#define SHAPE SWCL_ROW_MAJOR, AS(a), AS(b), (size_t)p->m, (size_t)p->n, (size_t)p->k
#define CALLER(T)                                                                                  \
  static int call_##T(void *function, const swcl_problem *p, const void *alpha,                    \
                      const void *beta) {                                                          \
    typedef int single(int, int, int, size_t, size_t, size_t, T, cl_mem, size_t, size_t, cl_mem,   \
                       size_t, size_t, T, cl_mem, size_t, size_t, cl_command_queue *, cl_event *); \
    typedef int batched(int, int, int, size_t, size_t, size_t, T, cl_mem, size_t, size_t, size_t,  \
                        cl_mem, size_t, size_t, size_t, T, cl_mem, size_t, size_t, size_t, size_t, \
                        cl_command_queue *, cl_event *);                                           \
    if (p->batch == 1)                                                                             \
      return ((single *)function)(SHAPE, *(const T *)alpha, OPERAND(p->a), OPERAND(p->b),          \
                                  *(const T *)beta, OPERAND(p->c), &p->device->queue->id, NULL);   \
    return ((batched *)function)(SHAPE, *(const T *)alpha, OPERAND(p->a), (size_t)p->a.batch,      \
                                 OPERAND(p->b), (size_t)p->b.batch, *(const T *)beta,              \
                                 OPERAND(p->c), (size_t)p->c.batch, (size_t)p->batch,              \
                                 &p->device->queue->id, NULL);                                     \
  }
CALLER(cl_half)
CALLER(cl_float)
CALLER(cl_double)
CALLER(cl_float2)
CALLER(cl_double2)

static int (*const callers[])(void *, const swcl_problem *, const void *,
                              const void *) = {[SWCL_F16] = call_cl_half,
                                               [SWCL_F32] = call_cl_float,
                                               [SWCL_F64] = call_cl_double,
                                               [SWCL_C64] = call_cl_float2,
                                               [SWCL_C128] = call_cl_double2};

static swcl_status call(const swcl_problem *problem, swcl_clblast_setup *setup, swcl_error *error) {
  char name[40];
  void *function = NULL;
  cl_double2 alpha, beta;
  snprintf(name, sizeof name, "CLBlast%cgemm%s", swcl_clblast_letter(problem->in),
           problem->batch > 1 ? "StridedBatched" : "");
  SWCL_TRY(swcl_clblast_function(name, &function, error));
  SWCL_TRY(swcl_scalar_store(&problem->alpha, problem->in, &alpha, error));
  SWCL_TRY(swcl_scalar_store(&problem->beta, problem->in, &beta, error));
  int code = swcl_clblast_begin(setup);
  if (code == 0) code = callers[problem->in](function, problem, &alpha, &beta);
  return swcl_clblast_end(code, name, error);
}

// On its indirect path, CLBlast uses a batch in place if it needs no padding or transposing, and
// then forgets its offset and its stride. A gap after each line makes it take a copy.
static bool would_be_misread(const swcl_matrix *matrix, bool used_transposed, int64_t lines,
                             int64_t length) {
  return matrix->transposed == used_transposed && matrix->ld == length &&
         (matrix->offset != 0 || matrix->batch != lines * length);
}

// An operand that reaches past 2^31 elements is copied to a buffer of its own. So is one to be
// conjugated, if it is not transposed: CLBlast does the one only with the other.
static swcl_status attempt(const void *work, swcl_clblast_setup *setup, swcl_error *error) {
  const swcl_problem *given = work;
  swcl_problem piece = *given;
  swcl_matrix *matrices[] = {&piece.a, &piece.b, &piece.c};
  const int64_t rows[] = {piece.m, piece.k, piece.m}, columns[] = {piece.k, piece.n, piece.n};
  const bool conjugated[] = {piece.conjugate_a, piece.conjugate_b, false};
  bool copied[3] = {false};
  swcl_status status = SWCL_OK;
  for (size_t i = 0; i < 3 && status == SWCL_OK; i++) {
    bool transposed = matrices[i]->transposed || conjugated[i];
    int64_t lines = transposed ? columns[i] : rows[i], length = transposed ? rows[i] : columns[i];
    bool batched = piece.batch > 1 && setup->indirect;
    if (transposed == matrices[i]->transposed &&
        !(batched && would_be_misread(matrices[i], i != 1, lines, length)) &&
        swcl_clblast_reaches(matrices[i], piece.batch, rows[i], columns[i]))
      continue;
    status = swcl_matrix_repack(matrices[i], piece.in, piece.batch, rows[i], columns[i], transposed,
                                batched ? length + 1 : 1, error);
    copied[i] = status == SWCL_OK;
  }
  if (status == SWCL_OK) status = call(&piece, setup, error);
  if (status == SWCL_OK && copied[2]) {
    swcl_array to = swcl_matrix_array(&given->c, piece.in, piece.batch, piece.m, piece.n);
    swcl_array from = swcl_matrix_array(&piece.c, piece.in, piece.batch, piece.m, piece.n);
    status = swcl_copy_elements(&to, &from, error);
  }
  for (size_t i = 0; i < 3; i++)
    if (copied[i]) swcl_buffer_release(matrices[i]->buffer);
  return status;
}

static swcl_status attempt_sample(const void *work, const swcl_sample *sample,
                                  swcl_clblast_setup *setup, swcl_error *error) {
  swcl_problem problem = *(const swcl_problem *)work;
  problem.conjugate_a = problem.conjugate_b = false;
  problem.batch = sample->operands[2].layout.shape[0];
  problem.m = sample->sizes[SWCL_M];
  problem.n = sample->sizes[SWCL_N];
  problem.k = sample->sizes[SWCL_K];
  problem.alpha = sample->alpha;
  problem.beta = sample->beta;
  swcl_matrix_from(&sample->operands[0], &problem.a);
  swcl_matrix_from(&sample->operands[1], &problem.b);
  swcl_matrix_from(&sample->operands[2], &problem.c);
  return attempt(&problem, setup, error);
}

static swcl_status run_piece(const swcl_problem *piece, const void *plan, swcl_error *error) {
  swcl_clblast_job job = {.device = piece->device,
                          .dtype = piece->in,
                          .name = piece->batch > 1 ? "gemms" : "gemm",
                          .terms = (double)piece->m * (double)piece->n * (double)piece->k,
                          .form = {.definition = SWCL_GEMM,
                                   .batched = piece->batch > 1,
                                   .by_columns = {piece->a.transposed || piece->conjugate_a,
                                                  piece->b.transposed || piece->conjugate_b}},
                          .shapes = (const char *const[]){"mk", "kn", "mn"},
                          .plan = ((const swcl_plan *)plan)->values,
                          .work = piece,
                          .run = attempt,
                          .run_sample = attempt_sample};
  return swcl_clblast_run(&job, error);
}

static int64_t padded_size(int64_t m, int64_t n, int64_t k) {
  return (m + PADDING) * (n + PADDING) + (m + n + 2 * (int64_t)PADDING) * (k + PADDING);
}

static swcl_status run(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  swcl_piece_limits limits = {problem->m, problem->n, problem->k, 1};
  if (padded_size(limits.m, limits.n, limits.k) > INT32_MAX / 2)
    limits = (swcl_piece_limits){swcl_min(limits.m, MAX_SIDE), swcl_min(limits.n, MAX_SIDE),
                                 swcl_min(limits.k, MAX_SIDE), 1};
  limits.batch = swcl_max(1, INT32_MAX / 2 / padded_size(limits.m, limits.n, limits.k));
  return swcl_in_pieces(problem, limits, run_piece, plan, error);
}

const swcl_family swcl_clblast_family = {.name = "clblast",
                                         .parameters = swcl_clblast_parameters,
                                         .lacks = lacks,
                                         .defaults = swcl_clblast_defaults,
                                         .objects = swcl_clblast_objects,
                                         .run = run};
