// Triangular solves and products. The triangle is halved until one launch of kernels/triangular.cl
// can take it, and GEMM does the blocks between the halves, which is nearly all of the work.
#include "base/embed.h"
#include "linalg/dense.h"

#include <stdio.h>

SWCL_EMBED(triangular_source, "linalg/kernels/triangular.cl");

enum { LANES = 32, CPU_ORDER = 64, CPU_SPAN = 128, LONE_ORDER = 16 };

// The kernel for the smallest triangles.
typedef struct {
  swcl_library_kernel *kernel;
  int order;    // the most rows that it takes
  int span;     // the columns of b for each of the things that its grid counts
  size_t group; // as in swcl_grid
} leaf;

typedef struct {
  leaf leaf;
  bool solves;
  swcl_dense_form form; // with a on the left
} job;

static swcl_status build(const swcl_array *b, job *self, int parts, int width, int vectors,
                         swcl_error *error) {
  char defines[256];
  snprintf(defines, sizeof defines,
           "#define SOLVE %d\n#define ORDER %d\n#define PARTS %d\n#define WIDTH %d\n"
           "#define NV %d\n#define SPAN %d\n",
           self->solves, self->leaf.order, parts, width, vectors, self->leaf.span);
  swcl_dense_source source = {"triangular.cl", triangular_source, defines};
  return swcl_dense_kernel(b, source, "triangular", &self->leaf.kernel, error);
}

static swcl_status choose_for_cpu(const swcl_array *b, job *self, swcl_error *error) {
  swcl_device *device = swcl_device_of(b);
  swcl_dtype dtype = b->layout.dtype;
  int bytes = swcl_vector_bytes(device);
  bool scalar =
      swcl_is_complex(dtype) || swcl_device_verdict(device, "vector-arrays") == SWCL_FAILED;
  self->leaf = (leaf){.order = CPU_ORDER, .span = CPU_SPAN, .group = 1};
  // Eight sums hide the latency of a multiply-add, but of the widest only four fit the L1 cache.
  return build(b, self, 0, scalar ? 1 : bytes / (int)swcl_dtypes[dtype].size,
               scalar || bytes == 64 ? 4 : 8, error);
}

static swcl_status choose_leaf(const swcl_array *b, job *self, swcl_error *error) {
  swcl_device *device = swcl_device_of(b);
  swcl_dtype dtype = b->layout.dtype;
  if (swcl_is_vector_cpu(device)) return choose_for_cpu(b, self, error);
  for (int parts = 8; parts >= 4; parts /= 2) {
    self->leaf = (leaf){.order = parts * (swcl_is_complex(dtype) ? 8 : 16),
                        .span = LANES,
                        .group = (size_t)parts * LANES};
    // For each row, the tile has one element more than its lanes, and a pivot takes three.
    size_t bytes = (size_t)self->leaf.order * (LANES + 4) * swcl_dtypes[dtype].size, limit = 0;
    if (self->leaf.group > device->traits.max_group || bytes > device->traits.local_memory)
      continue;
    SWCL_TRY(build(b, self, parts, 1, 1, error));
    SWCL_TRY(swcl_grid_limit(device, self->leaf.kernel, &limit, error));
    if (self->leaf.group <= limit) return SWCL_OK;
  }
  self->leaf = (leaf){.order = LONE_ORDER, .span = 1};
  return build(b, self, 0, 1, 1, error);
}

static void reverse(swcl_array *matrix, size_t axis) {
  swcl_layout *layout = &matrix->layout;
  layout->offset += (layout->shape[axis] - 1) * layout->strides[axis];
  layout->strides[axis] = -layout->strides[axis];
}

static swcl_status run_leaf(const job *self, swcl_array a, swcl_array b, swcl_scalar alpha,
                            swcl_error *error) {
  if (self->form.upper) { // seen from its last element, it is a lower triangle
    reverse(&a, 1);
    reverse(&a, 2);
    reverse(&b, 1);
  }
  swcl_dtype dtype = b.layout.dtype;
  cl_int unit = self->form.unit, conjugated = self->form.conjugate_a;
  const swcl_raw arguments[] = {SWCL_MATRIX_RAW(&a), SWCL_MATRIX_RAW(&b),
                                SWCL_SCALAR_RAW(&alpha, dtype), SWCL_RAW(unit),
                                SWCL_RAW(conjugated)};
  swcl_grid grid = {swcl_batch(&b) * swcl_ceil_div(swcl_columns(&b), self->leaf.span),
                    self->leaf.group,
                    swcl_dense_cost(dtype) * self->leaf.order * self->leaf.order * self->leaf.span};
  return swcl_grid_launch(swcl_device_of(&b), self->leaf.kernel, grid, arguments,
                          SWCL_COUNT(arguments), error);
}

static swcl_status recurse(const job *self, const swcl_array *a, const swcl_array *b,
                           swcl_scalar alpha, swcl_error *error) {
  int64_t order = swcl_rows(b);
  if (order <= self->leaf.order) return run_leaf(self, *a, *b, alpha, error);
  // The half `to` depends on the half `from`, through the block `between`.
  int64_t cut = swcl_dense_cut(order, self->leaf.order);
  bool upper = self->form.upper;
  int64_t from = upper ? cut : 0, from_rows = upper ? order - cut : cut;
  int64_t to = upper ? 0 : cut, to_rows = order - from_rows;
  swcl_array a_from = swcl_block(a, from, from, from_rows, from_rows);
  swcl_array a_to = swcl_block(a, to, to, to_rows, to_rows);
  swcl_array between = swcl_block(a, to, from, to_rows, from_rows);
  swcl_array b_from = swcl_block(b, from, 0, from_rows, swcl_columns(b));
  swcl_array b_to = swcl_block(b, to, 0, to_rows, swcl_columns(b));
  const swcl_scalar one = {.re = 1};
  swcl_dense_form step = self->form;
  step.alpha = self->solves ? (swcl_scalar){.re = -1} : alpha;
  step.beta = self->solves ? alpha : one;
  if (self->solves) {
    SWCL_TRY(recurse(self, &a_from, &b_from, alpha, error));
    SWCL_TRY(swcl_dense_product(&between, &b_from, &b_to, &step, error));
    return recurse(self, &a_to, &b_to, one, error);
  }
  SWCL_TRY(recurse(self, &a_to, &b_to, alpha, error));
  SWCL_TRY(swcl_dense_product(&between, &b_from, &b_to, &step, error));
  return recurse(self, &a_from, &b_from, alpha, error);
}

static swcl_status run(swcl_array a, swcl_array b, const swcl_dense_form *form, bool solves,
                       swcl_error *error) {
  if (swcl_layout_count(&b.layout) == 0) return SWCL_OK;
  if (swcl_is_value(&form->alpha, 0)) return swcl_array_fill(&b, &(swcl_scalar){0}, error);
  job self = {.solves = solves, .form = *form};
  self.form.conjugate_b = false;
  if (form->right) { // b * a is (a' * b')'
    a = swcl_transposed(a);
    b = swcl_transposed(b);
    self.form.upper = !form->upper;
  }
  SWCL_TRY(choose_leaf(&b, &self, error));
  return recurse(&self, &a, &b, form->alpha, error);
}

swcl_status swcl_triangular_solve(const swcl_array *a, const swcl_array *b,
                                  const swcl_dense_form *form, swcl_error *error) {
  return run(*a, *b, form, true, error);
}

swcl_status swcl_triangular_product(const swcl_array *a, const swcl_array *b,
                                    const swcl_dense_form *form, swcl_error *error) {
  return run(*a, *b, form, false, error);
}
