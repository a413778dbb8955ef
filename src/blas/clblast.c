// CLBlast's GEMM as a family.
#include "blas/bridge.h"
#include "blas/clblast_parameters.h"

#include <stdio.h>

enum { LOCAL_MEMORY_USAGE = -2046 }; // from clblast_c.h
enum { MAX_SIDE = 16384, PADDING = SWCL_CLBLAST_PADDING };

static const char *lacks(const swcl_problem *problem) {
  if (problem->in == SWCL_BF16) return "the native back end, because CLBlast has no bf16";
  if (problem->in != problem->out) return "the native back end, because CLBlast does not mix types";
  if (problem->in == SWCL_F16 && !problem->device->about.info.fp16)
    return "the native back end, because CLBlast takes f16 only with cl_khr_fp16";
  return NULL;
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
                                  *(const T *)beta, OPERAND(p->c), &p->device->queue, NULL);       \
    return ((batched *)function)(SHAPE, *(const T *)alpha, OPERAND(p->a), (size_t)p->a.batch,      \
                                 OPERAND(p->b), (size_t)p->b.batch, *(const T *)beta,              \
                                 OPERAND(p->c), (size_t)p->c.batch, (size_t)p->batch,              \
                                 &p->device->queue, NULL);                                         \
  }
CALLER(cl_half)
CALLER(cl_float)
CALLER(cl_double)
CALLER(cl_float2)
CALLER(cl_double2)

static const struct {
  int code; // CLBlastPrecision
  int (*call)(void *, const swcl_problem *, const void *, const void *);
} precisions[] = {[SWCL_F16] = {16, call_cl_half},
                  [SWCL_F32] = {32, call_cl_float},
                  [SWCL_F64] = {64, call_cl_double},
                  [SWCL_C64] = {3232, call_cl_float2},
                  [SWCL_C128] = {6464, call_cl_double2}};

typedef int override_fn(cl_device_id, const char *, int, size_t, const char **, const size_t *);

// Each plan has a device id of its own, so an override needs no undoing.
static int override(override_fn *function, cl_device_id alias, int precision, const int *values) {
  for (const swcl_clblast_group *group = swcl_clblast_groups; group->name; group++) {
    if (values[group->first] < 0) continue;
    const char *names[SWCL_MAX_PARAMETERS];
    size_t numbers[SWCL_MAX_PARAMETERS];
    for (size_t i = 0; i < group->count; i++) {
      names[i] = swcl_clblast_parameters[group->first + i].name;
      numbers[i] = (size_t)values[group->first + i];
    }
    int code = function(alias, group->name, precision, group->count, names, numbers);
    if (code != 0) return code;
  }
  return 0;
}

static swcl_status call(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error) {
  char name[40];
  void *function = NULL, *overrider = NULL;
  cl_double2 alpha, beta;
  snprintf(name, sizeof name, "CLBlast%cgemm%s", swcl_clblast_letter(problem->in),
           problem->batch > 1 ? "StridedBatched" : "");
  SWCL_TRY(swcl_clblast_function(name, &function, error));
  SWCL_TRY(swcl_scalar_store(&problem->alpha, problem->in, &alpha, error));
  SWCL_TRY(swcl_scalar_store(&problem->beta, problem->in, &beta, error));
  SWCL_TRY(swcl_clblast_function("CLBlastOverrideParameters", &overrider, error));
  swcl_hash variant = {0};
  swcl_hash_add(&variant, plan->values, sizeof plan->values);
  cl_device_id alias = swcl_clblast_begin(problem->device, variant);
  int code = override((override_fn *)overrider, alias, precisions[problem->in].code, plan->values);
  if (code != 0) return swcl_clblast_end(code, "CLBlastOverrideParameters", error);
  code = precisions[problem->in].call(function, problem, &alpha, &beta);
  swcl_status status = swcl_clblast_end(code, name, error);
  if (code != LOCAL_MEMORY_USAGE) return status;
  return SWCL_FAIL(error, SWCL_DEVICE,
                   "CLBlast's kernel needs more local memory than the device has");
}

// An operand that reaches past 2^31 elements is copied to a buffer of its own. So is one to be
// conjugated, if it is not transposed: CLBlast does the one only with the other.
static swcl_status run_piece(const swcl_problem *given, const void *plan, swcl_error *error) {
  swcl_problem piece = *given;
  swcl_matrix *matrices[] = {&piece.a, &piece.b, &piece.c};
  const int64_t rows[] = {piece.m, piece.k, piece.m}, columns[] = {piece.k, piece.n, piece.n};
  const bool conjugated[] = {piece.conjugate_a, piece.conjugate_b, false};
  bool copied[3] = {false};
  swcl_status status = SWCL_OK;
  for (size_t i = 0; i < 3 && status == SWCL_OK; i++) {
    bool transposed = matrices[i]->transposed || conjugated[i];
    if (transposed == matrices[i]->transposed &&
        swcl_clblast_reaches(matrices[i], piece.batch, rows[i], columns[i]))
      continue;
    status = swcl_matrix_repack(matrices[i], piece.in, piece.batch, rows[i], columns[i], transposed,
                                1, error);
    copied[i] = status == SWCL_OK;
  }
  if (status == SWCL_OK) status = call(&piece, plan, error);
  if (status == SWCL_OK && copied[2]) {
    swcl_array to = swcl_matrix_array(&given->c, piece.in, piece.batch, piece.m, piece.n);
    swcl_array from = swcl_matrix_array(&piece.c, piece.in, piece.batch, piece.m, piece.n);
    status = swcl_copy_elements(&to, &from, error);
  }
  for (size_t i = 0; i < 3; i++)
    if (copied[i]) swcl_buffer_release(matrices[i]->buffer);
  return status;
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
