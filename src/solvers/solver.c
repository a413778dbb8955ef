// Types, shapes and working copies. faults.c has the errors.
#include "solvers/solver.h"

#include "base/embed.h"
#include "expr/job.h"
#include "gemm/batches.h"
#include "gemm/problem.h"
#include "solvers/notes.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(operands_source, "solvers/kernels/operands.cl");

enum {
  MOST_LANES = 1 << 17,
  MOST_SERIAL_LANES = 16,
  LANE_ELEMENTS = 16,
  SERIAL_ELEMENTS = 1 << 14
};

swcl_array swcl_solver_operand(const swcl_solver *solver, size_t operand) {
  const swcl_call *call = solver->call;
  swcl_array array = *call->operands[operand == SWCL_A ? 0 : call->count - 1].array;
  if (operand == SWCL_B && array.layout.rank == 1) {
    array.layout.rank = 2;
    array.layout.shape[1] = array.layout.strides[1] = 1;
  }
  return array;
}

// Integers follow a float beside them, and by themselves are as precise as the device can be.
static void choose_type(swcl_solver *solver, swcl_dtype a, swcl_dtype b) {
  bool wide = swcl_dtypes[a].part == SWCL_F64 || swcl_dtypes[b].part == SWCL_F64 ||
              (!swcl_is_float(a) && !swcl_is_float(b) && solver->work->device->about.info.fp64);
  solver->dtype = solver->real = wide ? SWCL_F64 : SWCL_F32;
  if (swcl_is_complex(a) || swcl_is_complex(b)) solver->dtype = wide ? SWCL_C128 : SWCL_C64;
}

static swcl_status check_shapes(swcl_solver *solver, const swcl_layout *a, const swcl_layout *b) {
  const swcl_call *call = solver->call;
  const char *why = NULL;
  if (a->rank < 2)
    return SWCL_FAIL(solver->work->error, SWCL_ARGUMENT, "%s needs a matrix, but the shape is %s",
                     call->operation->name, SWCL_SHAPE(a));
  solver->rows = a->shape[a->rank - 2];
  solver->columns = a->shape[a->rank - 1];
  if (b->rank < 2 || b->shape[b->rank - 2] != solver->rows)
    why = "b needs as many rows as a";
  else if (!swcl_batches_shape(a, b, &solver->batch))
    why = "their batches differ in size, and do not broadcast";
  if (why)
    return SWCL_FAIL(solver->work->error, SWCL_ARGUMENT, "%s got the shapes %s and %s: %s",
                     call->operation->name, SWCL_SHAPE(a),
                     SWCL_SHAPE(&call->operands[call->count - 1].array->layout), why);
  solver->sides = call->count > 1 ? b->shape[b->rank - 1] : 0;
  size_t count = 0;
  SWCL_TRY(swcl_shape_bytes(SWCL_U8, solver->batch.rank, solver->batch.shape, &count,
                            solver->work->error));
  solver->count = (int64_t)count;
  if (swcl_max(swcl_max(solver->rows, solver->columns), swcl_max(solver->sides, solver->count)) >
      1 << 30)
    return SWCL_FAIL(solver->work->error, SWCL_UNSUPPORTED,
                     "%s takes at most 2^30 rows, columns and matrices", call->operation->name);
  return SWCL_OK;
}

// GEMM judges the option, even if the matrices turn out too small to need it.
static swcl_status check_math(const swcl_solver *solver, const swcl_array *a) {
  if (!solver->call->options.math) return SWCL_OK;
  swcl_array empty = {a->buffer, {solver->dtype, 2, {0, 0}, {1, 1}, 0}};
  return swcl_gemm(&empty, &empty, &empty, &(swcl_gemm_options){.math = solver->call->options.math},
                   solver->work->error);
}

swcl_status swcl_solver_start(swcl_solver *solver, swcl_work *work, const swcl_call *call) {
  *solver = (swcl_solver){.work = work, .call = call};
  const swcl_array a = swcl_solver_operand(solver, SWCL_A), b = swcl_solver_operand(solver, SWCL_B);
  SWCL_TRY(check_shapes(solver, &a.layout, &b.layout));
  choose_type(solver, a.layout.dtype, b.layout.dtype);
  SWCL_TRY(swcl_check_precision(work->device, solver->dtype, work->error));
  SWCL_TRY(check_math(solver, &a));
  SWCL_TRY(swcl_work_vector(work, SWCL_U32, 1 + SWCL_NOTES * solver->count, &solver->notes));
  return swcl_array_fill(&solver->notes, &(swcl_scalar){.kind = SWCL_SIGNED}, work->error);
}

swcl_status swcl_solver_square(const swcl_solver *solver) {
  if (solver->rows == solver->columns) return SWCL_OK;
  return SWCL_FAIL(solver->work->error, SWCL_ARGUMENT,
                   "%s needs a square matrix, but the shape is %s", solver->call->operation->name,
                   SWCL_SHAPE(&solver->call->operands[0].array->layout));
}

swcl_status swcl_solver_make(const swcl_solver *solver, swcl_dtype dtype, int64_t rows,
                             int64_t columns, swcl_array *array) {
  const swcl_layout shape = {.rank = 3, .shape = {solver->count, rows, columns}};
  return swcl_work_make(solver->work, dtype, &shape, array);
}

// Runs a kernel of operands.cl on a batch of matrices, whose lines are its rows.
static swcl_status sweep(const swcl_solver *solver, const char *name, const swcl_array *x,
                         unsigned how, swcl_raw last) {
  if (swcl_layout_count(&x->layout) == 0) return SWCL_OK;
  swcl_device *device = solver->work->device;
  const int64_t *shape = x->layout.shape, *strides = x->layout.strides;
  bool serial = swcl_style_of(device).serial;
  int64_t parts = swcl_is_complex(x->layout.dtype) ? 2 : 1;
  int64_t lanes =
      swcl_min(swcl_ceil_div(shape[1] * shape[2], serial ? SERIAL_ELEMENTS : LANE_ELEMENTS),
               serial ? MOST_SERIAL_LANES : MOST_LANES);
  int64_t across = serial ? 1 : swcl_min(lanes, swcl_ceil_div(shape[2], 4));
  int64_t down = swcl_min(lanes / across, shape[1]), items = shape[0] * down * across;
  int64_t sizes[16] = {x->layout.offset * parts,
                       strides[0] * parts,
                       strides[1] * parts,
                       strides[2] * parts,
                       shape[0],
                       shape[1],
                       shape[2],
                       parts,
                       down,
                       across,
                       how,
                       solver->count};
  char defines[320];
  snprintf(defines, sizeof defines,
           "#define WIDE %d\n#define SERIAL %d\n#define BY_COLUMNS %d\n#define LOWER %d\n"
           "#define UPPER %d\n#define UNIT %d\n#define NORMALISED %d\n#define UNSCALED %d\n"
           "#define PIVOT %d\n#define NOTES %d\n#define NO_SCALE %d\n#define NOT_FINITE %d\n",
           solver->real == SWCL_F64, serial, SWCL_LOAD_BY_COLUMNS, SWCL_LOAD_LOWER, SWCL_LOAD_UPPER,
           SWCL_LOAD_UNIT, SWCL_LOAD_NORMALISED, SWCL_LOAD_UNSCALED, SWCL_NOTE_PIVOT, SWCL_NOTES,
           SWCL_NO_SCALE, SWCL_NOT_FINITE);
  const swcl_unit unit = {
      .name = "operands.cl", .defines = defines, .parts = {swcl_prelude, operands_source}};
  const swcl_raw arguments[] = {SWCL_RAW(x->buffer->memory), SWCL_RAW(solver->notes.buffer->memory),
                                swcl_raw_intmax(device, sizes, SWCL_COUNT(sizes)), last};
  swcl_grid grid = swcl_grid_linear(items);
  grid.group = serial;
  grid.cost *= (double)shape[1] * (double)shape[2] / (double)(down * across);
  return swcl_grid_run(device, &unit, name, grid, arguments, SWCL_COUNT(arguments),
                       solver->work->error);
}

// `how` may name a triangle.
static swcl_status rescale(const swcl_solver *solver, swcl_array x, unsigned how, double of_a,
                           double of_b) {
  for (; x.layout.rank < 3; x.layout.rank++)
    x.layout.shape[x.layout.rank] = x.layout.strides[x.layout.rank] = 1;
  if (x.layout.strides[1] < x.layout.strides[2]) {
    x = swcl_transposed(x);
    how |= SWCL_LOAD_BY_COLUMNS;
  }
  const cl_int powers[4] = {(cl_int)(2 * of_a), (cl_int)(2 * of_b),
                            solver->loaded[SWCL_A] & SWCL_LOAD_SHARED ? 0 : SWCL_NOTES,
                            solver->loaded[SWCL_B] & SWCL_LOAD_SHARED ? 0 : SWCL_NOTES};
  return sweep(solver, "rescale", &x, how, SWCL_RAW(powers));
}

swcl_status swcl_solver_rescale(const swcl_solver *solver, const swcl_array *x, double of_a,
                                double of_b) {
  return rescale(solver, *x, 0, of_a, of_b);
}

swcl_status swcl_solver_restore_upper(const swcl_solver *solver, const swcl_array *x) {
  return rescale(solver, *x, SWCL_LOAD_UPPER, 1, 0);
}

swcl_status swcl_solver_load(swcl_solver *solver, size_t operand, unsigned how, swcl_array *copy) {
  swcl_array from = swcl_solver_operand(solver, operand);
  if (how & SWCL_LOAD_BY_COLUMNS) from = swcl_transposed(from);
  swcl_layout leading = from.layout;
  leading.rank -= 2;
  if (swcl_layout_count(&leading) != 1 || solver->count < 2) how &= ~(unsigned)SWCL_LOAD_SHARED;
  solver->loaded[operand] = how;

  const int64_t *sides = from.layout.shape + leading.rank;
  const swcl_layout shape = {
      .rank = 3, .shape = {how & SWCL_LOAD_SHARED ? 1 : solver->count, sides[0], sides[1]}};
  SWCL_TRY(swcl_work_make(solver->work, solver->dtype, &shape, copy));
  swcl_array to = swcl_solver_result(solver, copy);
  if (how & SWCL_LOAD_SHARED)
    to.layout = swcl_layout_dense(solver->dtype, from.layout.rank, from.layout.shape);
  SWCL_TRY(swcl_array_set(&to, &from, solver->work->error));
  SWCL_TRY(
      sweep(solver, "survey", copy, how, (swcl_raw){&(cl_int){(cl_int)operand}, sizeof(cl_int)}));
  if (!(how & (SWCL_LOAD_UNSCALED | SWCL_LOAD_UNIT)))
    SWCL_TRY(rescale(solver, *copy, 0, -(operand == SWCL_A), -(operand == SWCL_B)));
  if (how & SWCL_LOAD_BY_COLUMNS) *copy = swcl_transposed(*copy);
  return SWCL_OK;
}

swcl_status swcl_solver_inspect(swcl_solver *solver, const swcl_array *factor, swcl_demand demand) {
  solver->demand = demand;
  solver->pivots = *factor;
  swcl_layout *diagonal = &solver->pivots.layout;
  diagonal->shape[2] = swcl_min(diagonal->shape[1], diagonal->shape[2]);
  diagonal->strides[2] += diagonal->strides[1];
  diagonal->shape[1] = 1;
  return sweep(solver, "inspect", &solver->pivots, 0,
               (swcl_raw){&(cl_int){demand == SWCL_ANY_RANK}, sizeof(cl_int)});
}

swcl_array swcl_solver_result(const swcl_solver *solver, const swcl_array *x) {
  swcl_array result = *x;
  swcl_layout *layout = &result.layout;
  size_t leading = solver->batch.rank;
  layout->rank += leading - 1;
  for (size_t i = 1; i < x->layout.rank; i++) {
    layout->shape[leading + i - 1] = x->layout.shape[i];
    layout->strides[leading + i - 1] = x->layout.strides[i];
  }
  int64_t stride = x->layout.strides[0];
  while (leading--) {
    layout->shape[leading] = solver->batch.shape[leading];
    layout->strides[leading] = stride;
    stride *= swcl_max(layout->shape[leading], 1);
  }
  return result;
}

swcl_array swcl_solver_solution(const swcl_solver *solver, const swcl_array *x) {
  swcl_array result = swcl_solver_result(solver, x);
  result.layout.rank -= solver->call->operands[solver->call->count - 1].array->layout.rank == 1;
  return result;
}
