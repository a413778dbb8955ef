// The checks that every back end shares, the cases that need none, and the staging of operands that
// BLAS cannot describe.
#include "array/weight.h"
#include "gemm/batches.h"
#include "gemm/native.h"
#include "gemm/select.h"

#include <string.h>

// All three with three dimensions: a batch of rows by columns.
typedef struct {
  swcl_array a, b, c;
  swcl_batches batches;
  bool swapped; // a and b have changed places
  swcl_request request;
  swcl_problem problem; // without its matrices
} product;

static swcl_status mismatch(const swcl_layout *a, const swcl_layout *b, const char *why,
                            swcl_error *error) {
  return SWCL_FAIL(error, SWCL_ARGUMENT, "cannot multiply a (%s %s) by b (%s %s): %s",
                   SWCL_SHAPE(a), swcl_dtype_name(a->dtype), SWCL_SHAPE(b),
                   swcl_dtype_name(b->dtype), why);
}

// Sets the shape that c must have.
static swcl_status check_operands(const swcl_array *a, const swcl_array *b, swcl_layout *shape,
                                  swcl_error *error) {
  const swcl_layout *x = &a->layout, *y = &b->layout;
  SWCL_TRY(swcl_buffer_check_input(a->buffer, swcl_device_of(a), "a", error));
  SWCL_TRY(swcl_buffer_check_input(b->buffer, swcl_device_of(a), "b", error));
  if (x->dtype != y->dtype) return mismatch(x, y, "their types differ", error);
  if (!swcl_is_float(x->dtype)) return mismatch(x, y, "GEMM takes only floating types", error);
  if (x->rank < 1 || y->rank < 1) return mismatch(x, y, "each must have a dimension", error);
  if (!swcl_batches_shape(x, y, shape))
    return mismatch(x, y, "their batches differ in size, and do not broadcast", error);
  if (x->shape[x->rank - 1] != y->shape[y->rank > 1 ? y->rank - 2 : 0])
    return mismatch(x, y, "a needs as many columns as b has rows", error);
  if (x->rank > 1) shape->shape[shape->rank++] = x->shape[x->rank - 2];
  if (y->rank > 1) shape->shape[shape->rank++] = y->shape[y->rank - 1];
  return SWCL_OK;
}

// The first of an operand's batches. Its last dimensions are its rows and columns, if it has them.
static swcl_array first_batch(const swcl_array *array, bool has_rows, bool has_columns,
                              const swcl_batches *batches, size_t operand) {
  const swcl_layout *from = &array->layout;
  swcl_layout layout = {from->dtype,
                        3,
                        {batches->inner.size, 1, 1},
                        {batches->inner.strides[operand], 1, 1},
                        from->offset};
  for (size_t to = 2, last = from->rank; to > 0; to--) {
    if (!(to == 2 ? has_columns : has_rows)) continue;
    layout.shape[to] = from->shape[--last];
    layout.strides[to] = from->strides[last];
  }
  return (swcl_array){array->buffer, layout};
}

// A word that is NULL is the first of the three.
static swcl_status read_word(const char *option, const char *word, const char *const words[3],
                             size_t *index, swcl_error *error) {
  for (*index = 0; *index < 3; ++*index)
    if (!word || strcmp(word, words[*index]) == 0) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "%s must be %s, %s or %s, not '%s'", option, words[0],
                   words[1], words[2], word);
}

static swcl_status read_options(const swcl_gemm_options *options, product *self,
                                swcl_error *error) {
  static const char *const backends[] = {"auto", "native", "clblast"};
  static const char *const maths[] = {"exact", "tf32", "split"};
  swcl_problem *problem = &self->problem;
  size_t backend = 0, math = 0;
  SWCL_TRY(read_word("backend", options->backend, backends, &backend, error));
  SWCL_TRY(read_word("math", options->math, maths, &math, error));
  self->request = (swcl_request){(swcl_backend)backend, options->kernel};
  problem->math = (swcl_math)math;
  if (problem->math != SWCL_MATH_EXACT && swcl_dtypes[problem->in].part != SWCL_F32)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s math is for f32 and c64, not %s", options->math,
                     swcl_dtype_name(problem->in));
  SWCL_TRY(swcl_read_factor("alpha", options->alpha, 1, problem->in, &problem->alpha, error));
  return swcl_read_factor("beta", options->beta, 0, problem->in, &problem->beta, error);
}

static swcl_status check(const swcl_array *a, const swcl_array *b, const swcl_array *c,
                         const swcl_gemm_options *options, product *self, swcl_error *error) {
  swcl_device *device = swcl_device_of(a);
  swcl_layout wanted;
  SWCL_TRY(check_operands(a, b, &wanted, error));
  SWCL_TRY(swcl_array_check_writable(c, device, "c", error));
  swcl_dtype in = a->layout.dtype, out = c->layout.dtype;
  if (!swcl_same_shape(&wanted, &c->layout) ||
      (out != in && !(out == SWCL_F32 && swcl_dtypes[in].size == 2)))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "a * b is %s %s, but c is %s %s", SWCL_SHAPE(&wanted),
                     swcl_dtype_name(in), SWCL_SHAPE(&c->layout), swcl_dtype_name(out));
  SWCL_TRY(swcl_check_precision(device, in, error));
  bool has_rows = a->layout.rank > 1, has_columns = b->layout.rank > 1;
  self->batches = swcl_batches_plan((const swcl_layout *[]){&a->layout, &b->layout, &c->layout},
                                    wanted.rank - has_rows - has_columns);
  self->a = first_batch(a, has_rows, true, &self->batches, 0);
  self->b = first_batch(b, true, has_columns, &self->batches, 1);
  self->c = first_batch(c, has_rows, has_columns, &self->batches, 2);
  bool conjugate_a = options && options->conjugate_a && swcl_is_complex(in);
  bool conjugate_b = options && options->conjugate_b && swcl_is_complex(in);
  swcl_matrix result;
  bool swaps = swcl_matrix_from(&self->c, &result) && result.transposed;
  self->swapped = swaps;
  if (swaps) { // then c' = b' * a' is row-major
    swcl_array first = swcl_transposed(self->b);
    self->b = swcl_transposed(self->a);
    self->a = first;
    self->c = swcl_transposed(self->c);
  }
  const int64_t *shape = self->c.layout.shape;
  self->problem = (swcl_problem){.device = device,
                                 .in = in,
                                 .out = out,
                                 .conjugate_a = swaps ? conjugate_b : conjugate_a,
                                 .conjugate_b = swaps ? conjugate_a : conjugate_b,
                                 .batch = shape[0],
                                 .m = shape[1],
                                 .n = shape[2],
                                 .k = self->a.layout.shape[2]};
  return read_options(options ? options : &(swcl_gemm_options){0}, self, error);
}

// Describes `array` as a matrix: itself if `usable`, and else a row-major copy, which `copy` holds.
static swcl_status stage(const swcl_array *array, bool usable, bool with_elements, swcl_array *copy,
                         swcl_matrix *matrix, swcl_error *error) {
  if (usable && swcl_matrix_from(array, matrix)) return SWCL_OK;
  swcl_array one = *array;
  if (one.layout.strides[0] == 0) one.layout.shape[0] = 1;
  const swcl_layout *layout = &one.layout;
  SWCL_TRY(with_elements ? swcl_copy_dense(&one, copy, error)
                         : swcl_array_make(swcl_device_of(array), layout->dtype, 3, layout->shape,
                                           copy, error));
  int64_t size = layout->shape[1] * layout->shape[2];
  *matrix =
      (swcl_matrix){copy->buffer, 0, layout->shape[2], layout->shape[0] > 1 ? size : 0, false};
  return SWCL_OK;
}

static swcl_status compute(product *self, swcl_array copies[3], swcl_error *error) {
  swcl_problem *problem = &self->problem;
  bool only_scales = problem->k == 0 || swcl_is_value(&problem->alpha, 0);
  if (swcl_layout_count(&self->c.layout) == 0 || (only_scales && swcl_is_value(&problem->beta, 1)))
    return SWCL_OK;
  if (only_scales && swcl_is_value(&problem->beta, 0))
    return swcl_array_fill(&self->c, &problem->beta, error);
  bool row_major = swcl_matrix_from(&self->c, &problem->c) && !problem->c.transposed;
  SWCL_TRY(stage(&self->c, row_major, !swcl_is_value(&problem->beta, 0), &copies[2], &problem->c,
                 error));
  if (only_scales) {
    SWCL_TRY(swcl_native_scale(problem, error));
  } else {
    SWCL_TRY(stage(&self->a, !row_major || !swcl_arrays_overlap(&self->a, &self->c), true,
                   &copies[0], &problem->a, error));
    SWCL_TRY(stage(&self->b, !row_major || !swcl_arrays_overlap(&self->b, &self->c), true,
                   &copies[1], &problem->b, error));
    SWCL_TRY(swcl_select_and_run(problem, &self->request, error));
  }
  return copies[2].buffer ? swcl_copy_elements(&self->c, &copies[2], error) : SWCL_OK;
}

// Sets `written` once it has changed c.
static swcl_status run_batch(product self, int64_t index, bool *written, swcl_error *error) {
  self.a.layout.offset += swcl_batches_offset(&self.batches, index, self.swapped);
  self.b.layout.offset += swcl_batches_offset(&self.batches, index, !self.swapped);
  self.c.layout.offset += swcl_batches_offset(&self.batches, index, 2);
  swcl_array copies[3] = {{0}};
  bool in_part = false;
  self.problem.written = &in_part;
  swcl_status status = compute(&self, copies, error);
  *written |= status == SWCL_OK || (in_part && !copies[2].buffer);
  for (size_t i = 0; i < SWCL_COUNT(copies); i++) swcl_buffer_release(copies[i].buffer);
  return status;
}

// `copies` holds stand-ins for operands that one batch would overwrite before the next reads them.
static swcl_status run_batches(const swcl_array *a, const swcl_array *b, const swcl_array *c,
                               const swcl_gemm_options *options, swcl_array copies[2],
                               swcl_error *error) {
  product self;
  SWCL_TRY(check(a, b, c, options, &self, error));
  if (swcl_layout_count(&c->layout) == 0) return SWCL_OK;
  bool over_a = swcl_arrays_overlap(a, c), over_b = swcl_arrays_overlap(b, c), written = false;
  if (self.batches.repeats > 1 && (over_a || over_b)) {
    if (over_a) SWCL_TRY(swcl_copy_dense(a, &copies[0], error));
    if (over_b) SWCL_TRY(swcl_copy_dense(b, &copies[1], error));
    SWCL_TRY(check(over_a ? &copies[0] : a, over_b ? &copies[1] : b, c, options, &self, error));
  }
  swcl_status status = SWCL_OK;
  for (int64_t i = 0; i < self.batches.repeats && status == SWCL_OK; i++)
    status = run_batch(self, i, &written, error);
  bool reads_c = !swcl_is_value(&self.problem.beta, 0) || over_a || over_b;
  return written && reads_c ? swcl_after_writing(status, error) : status;
}

static swcl_status gemm(const swcl_array *a, const swcl_array *b, const swcl_array *c,
                        const swcl_gemm_options *options, swcl_error *error) {
  swcl_array copies[2] = {{0}};
  swcl_status status = run_batches(a, b, c, options, copies, error);
  for (size_t i = 0; i < SWCL_COUNT(copies); i++) swcl_buffer_release(copies[i].buffer);
  return status;
}

swcl_status swcl_gemm(const swcl_array *a, const swcl_array *b, swcl_array *c,
                      const swcl_gemm_options *options, swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_PROFILED("gemm", swcl_weight(a) + swcl_weight(b) + swcl_weight(c));
  return SWCL_WITH(swcl_device_of(a), error, gemm(a, b, c, options, error));
}

swcl_status swcl_gemm_result(const swcl_array *a, const swcl_array *b, swcl_dtype dtype,
                             swcl_array **c, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_layout shape = {0};
  SWCL_TRY(SWCL_WITH(swcl_device_of(a), error, check_operands(a, b, &shape, error)));
  return swcl_array_create(swcl_device_of(a), dtype, shape.rank, shape.shape, c, error);
}

// As `stage` would describe it, without making the copy.
static void imagine(const swcl_array *array, swcl_matrix *matrix) {
  if (!swcl_matrix_from(array, matrix))
    *matrix = (swcl_matrix){array->buffer, 0, array->layout.shape[2], 0, false};
}

static swcl_status explain(const swcl_array *a, const swcl_array *b, const swcl_array *c,
                           const swcl_gemm_options *options, swcl_gemm_choice *choice,
                           swcl_error *error) {
  product self;
  SWCL_TRY(check(a, b, c, options, &self, error));
  *choice = (swcl_gemm_choice){.kernel = "none"};
  if (!swcl_layout_count(&self.c.layout) || !self.problem.k ||
      swcl_is_value(&self.problem.alpha, 0))
    return SWCL_OK;
  imagine(&self.a, &self.problem.a);
  imagine(&self.b, &self.problem.b);
  imagine(&self.c, &self.problem.c);
  return swcl_select_and_explain(&self.problem, &self.request, choice, error);
}

swcl_status swcl_gemm_explain(const swcl_array *a, const swcl_array *b, const swcl_array *c,
                              const swcl_gemm_options *options, swcl_gemm_choice *choice,
                              swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(swcl_device_of(a), error, explain(a, b, c, options, choice, error));
}
