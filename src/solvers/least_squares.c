// lstsq and pinv. QR reduces a, or the transpose of a wide a, to a triangle. If that is well
// conditioned, the device solves with it. Otherwise LAPACK gives its singular value decomposition.
#include "ops/parts.h"
#include "solvers/householder.h"
#include "solvers/lapack.h"
#include "solvers/spectral.h"

#include <math.h>
#include <string.h>

typedef struct {
  swcl_solver solver;
  swcl_reflections q;
  swcl_array triangle; // R, or its transpose
  bool upper;
  double rcond;
  swcl_array s, ranks;
} problem;

static swcl_dense_form plain(const problem *self) {
  return (swcl_dense_form){
      .alpha.re = 1, .math = self->solver.call->options.math, .upper = self->upper};
}

static swcl_status clear(const problem *self, swcl_array x) {
  return swcl_array_fill(&x, &(swcl_scalar){0}, self->solver.work->error);
}

// With `upper`, the triangle is R.
static swcl_status reduce(problem *self, bool upper) {
  swcl_array tall;
  SWCL_TRY(swcl_read_bound(&self->solver, "rcond", &self->rcond));
  SWCL_TRY(swcl_load_tall(&self->solver, SWCL_LOAD_NORMALISED, &tall));
  SWCL_TRY(swcl_householder_factor(&self->solver, &tall, &self->q));
  const swcl_array r = swcl_block(&tall, 0, 0, swcl_columns(&tall), swcl_columns(&tall));
  self->triangle = upper ? r : swcl_transposed(r);
  self->upper = upper;
  return SWCL_OK;
}

// Whether no singular value of any triangle is near the bound. A few steps of the power method, on
// the triangle and on its inverse, start from normal random vectors. The norm of what they give is
// at least a 16th of the 2-norm to the power STEPS, but for about one matrix in a million. An
// overflow only makes the answer no.
static swcl_status is_well_conditioned(const problem *self, bool *is) {
  enum { VECTORS = 4, STEPS = 4, MARGIN = 16 * 16 };
  const swcl_solver *solver = &self->solver;
  swcl_work *work = solver->work;
  swcl_array grown, solved, verdicts, verdict;
  SWCL_TRY(swcl_solver_make(solver, solver->dtype, swcl_rows(&self->triangle), VECTORS, &grown));
  SWCL_TRY(swcl_array_fill_normal(&grown, 1, work->error));
  SWCL_TRY(swcl_work_copy(work, &grown, &solved));
  for (int step = 0; step < STEPS; step++) {
    bool adjoint = step % 2;
    const swcl_array factor = adjoint ? swcl_transposed(self->triangle) : self->triangle;
    const swcl_dense_form form = {
        .alpha.re = 1, .conjugate_a = adjoint, .upper = self->upper != adjoint};
    SWCL_TRY(swcl_dense_product(&factor, &grown, &grown, &form, work->error));
    SWCL_TRY(swcl_triangular_solve(&factor, &solved, &form, work->error));
  }
  const swcl_scalar limit = {.re = pow(fmax(self->rcond, swcl_epsilon(solver)), -STEPS) / MARGIN};
  const swcl_operand inputs[] = {{&grown, NULL}, {&solved, NULL}, {NULL, &limit}};
  SWCL_TRY(swcl_formula(work, "row_norm(x) * row_norm(y) < limit", 2 | 4, inputs, &verdicts));
  SWCL_TRY(swcl_formula(work, "row_all(x)", 1, &(swcl_operand){&verdicts, NULL}, &verdict));
  swcl_scalar truth;
  SWCL_TRY(swcl_work_read(work, &verdict, 0, &truth));
  *is = truth.integer != 0;
  return SWCL_OK;
}

static swcl_status divide_by_triangle(problem *self, const swcl_array *b, swcl_array *x) {
  swcl_work *work = self->solver.work;
  const swcl_dense_form form = plain(self);
  SWCL_TRY(swcl_array_set(x, b, work->error));
  SWCL_TRY(swcl_triangular_solve(&self->triangle, x, &form, work->error));
  SWCL_TRY(clear(self, *b));
  SWCL_TRY(swcl_work_vector(work, SWCL_I32, self->solver.count, &self->ranks));
  return swcl_array_fill(&self->ranks, &(swcl_scalar){.re = (double)swcl_rows(b)}, work->error);
}

static swcl_status divide_by_svd(problem *self, swcl_array *b, const swcl_array *x) {
  swcl_work *work = self->solver.work;
  swcl_array u, vh, weights, c, dropped;
  SWCL_TRY(swcl_lapack_svd(&self->solver, &self->triangle, &self->s, &u, &vh));
  SWCL_TRY(swcl_count_above(&self->solver, &self->s, self->rcond, true, &self->ranks));
  if (swcl_layout_count(&b->layout) == 0) return SWCL_OK;
  const swcl_operand bounded[] = {{&self->s, NULL}, {NULL, &(swcl_scalar){.re = self->rcond}}};
  SWCL_TRY(swcl_formula(work, "where(s > bound * row_max(s), 1 / s, 0)", 0, bounded, &weights));
  weights = swcl_as_matrices(&weights, (bool[]){true, true, false});
  swcl_dense_form adjoint = plain(self);
  adjoint.conjugate_a = true;
  u = swcl_transposed(u);
  vh = swcl_transposed(vh);
  SWCL_TRY(swcl_dense_product(&u, b, b, &adjoint, work->error));
  const swcl_operand weighted[] = {{&weights, NULL}, {b, NULL}};
  SWCL_TRY(swcl_formula(work, "weight * c", 0, weighted, &c));
  SWCL_TRY(swcl_formula(work, "where(weight == 0, c, 0)", 0, weighted, &dropped));
  SWCL_TRY(swcl_array_set(b, &dropped, work->error));
  return swcl_dense_product(&vh, &c, x, &adjoint, work->error);
}

// Makes x with `rows` rows, of which the first are pinv(triangle) times the first of b, and the
// rest zeros. The columns of b are left with the norms of the residuals.
static swcl_status divide(problem *self, const swcl_array *b, int64_t rows, bool by_svd,
                          swcl_array *x) {
  const swcl_solver *solver = &self->solver;
  int64_t order = swcl_rows(&self->triangle), sides = swcl_columns(b);
  bool regular = !by_svd;
  SWCL_TRY(swcl_solver_check(solver));
  if (regular && order && solver->count) SWCL_TRY(is_well_conditioned(self, &regular));
  SWCL_TRY(swcl_solver_make(solver, solver->dtype, rows, sides, x));
  SWCL_TRY(clear(self, swcl_block(x, order, 0, rows - order, sides)));
  swcl_array b_top = swcl_block(b, 0, 0, order, sides), x_top = swcl_block(x, 0, 0, order, sides);
  return regular ? divide_by_triangle(self, &b_top, &x_top) : divide_by_svd(self, &b_top, &x_top);
}

static swcl_status sum_squares(const swcl_solver *solver, const swcl_array *b, swcl_array *sums) {
  swcl_work *work = solver->work;
  const swcl_reduce_options down = {.axes = (size_t[]){1}, .axis_count = 1, .keep = true};
  swcl_array norms;
  SWCL_TRY(
      swcl_work_adopt(work, swcl_reduce("norm", b, NULL, &down, &work->made, work->error), &norms));
  SWCL_TRY(swcl_solver_rescale(solver, &norms, 0, 1));
  SWCL_TRY(swcl_formula(work, "x * x", 0, &(swcl_operand){&norms, NULL}, sums));
  sums->layout.rank = 2;
  sums->layout.shape[1] = sums->layout.shape[2];
  sums->layout.strides[1] = sums->layout.strides[2];
  return SWCL_OK;
}

// A wide a is transpose(R) * transpose(Q), and the pseudoinverse of the second is conj(Q).
static swcl_status linalg_lstsq(swcl_work *work, const swcl_call *call, swcl_array *results) {
  const char *method = call->options.method ? call->options.method : "auto";
  bool by_svd = strcmp(method, "svd") == 0;
  if (!by_svd && strcmp(method, "auto") != 0)
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "the method must be auto or svd, not '%.40s'",
                     method);
  problem self;
  swcl_solver *solver = &self.solver;
  swcl_array b, x, sums;
  SWCL_TRY(swcl_solver_start(solver, work, call));
  if (by_svd) SWCL_TRY(swcl_lapack_check_order(solver));
  bool wide = swcl_is_wide(solver);
  SWCL_TRY(reduce(&self, !wide));
  SWCL_TRY(swcl_solver_load(solver, SWCL_B, SWCL_LOAD_NORMALISED, &b));
  if (!wide) SWCL_TRY(swcl_householder_apply(&self.q, SWCL_Q_INVERSE, &b));
  SWCL_TRY(divide(&self, &b, solver->columns, by_svd, &x));
  if (wide) SWCL_TRY(swcl_householder_apply(&self.q, SWCL_Q_CONJUGATE, &x));
  SWCL_TRY(swcl_solver_rescale(solver, &x, -1, 1));
  SWCL_TRY(sum_squares(solver, &b, &sums));
  results[0] = swcl_solver_solution(solver, &x);
  results[1] = swcl_solver_solution(solver, &sums);
  results[2] = swcl_solver_result(solver, &self.ranks);
  if (!by_svd) return SWCL_OK;
  results[3] = swcl_solver_result(solver, &self.s);
  return swcl_solver_rescale(solver, &self.s, 1, 0);
}
SWCL_RUN_STEPS(linalg_lstsq)

// It solves with whichever of a and its transpose is wide, whose identity is the smaller.
static swcl_status linalg_pinv(swcl_work *work, const swcl_call *call, swcl_array *results) {
  problem self;
  swcl_solver *solver = &self.solver;
  swcl_array identity, x;
  SWCL_TRY(swcl_solver_start(solver, work, call));
  SWCL_TRY(reduce(&self, false));
  int64_t order = swcl_rows(&self.triangle);
  SWCL_TRY(swcl_solver_make(solver, solver->dtype, order, order, &identity));
  SWCL_TRY(swcl_array_fill_identity(&identity, work->error));
  SWCL_TRY(divide(&self, &identity, self.q.rows, false, &x));
  SWCL_TRY(swcl_householder_apply(&self.q, SWCL_Q_CONJUGATE, &x));
  SWCL_TRY(swcl_solver_rescale(solver, &x, -1, 0));
  if (!swcl_is_wide(solver)) x = swcl_transposed(x);
  SWCL_TRY(swcl_work_dense(work, &x, &x));
  results[0] = swcl_solver_result(solver, &x);
  return SWCL_OK;
}
SWCL_RUN_STEPS(linalg_pinv)
