// The checks of a BLAS routine's operands and options, and reference BLAS's rules for empty sizes
// and zero factors.
#include "array/weight.h"
#include "base/options.h"
#include "linalg/clblast/operation.h"
#include "linalg/native.h"

#include <string.h>

static swcl_status find(const char *name, const swcl_routine **routine, swcl_error *error) {
  for (size_t i = 0; (*routine = swcl_routine_at(i)); i++)
    if (strcmp((*routine)->about.name, name) == 0) return SWCL_OK;
  swcl_error_set(error, SWCL_ARGUMENT, "'%s' is not a BLAS routine; use one of", name);
  for (size_t i = 0; swcl_routine_at(i); i++)
    swcl_error_append(error, " %s", swcl_routine_at(i)->about.name);
  return SWCL_ARGUMENT;
}

static swcl_status check_taken(const swcl_routine *routine, const swcl_blas_settings *settings,
                               swcl_error *error) {
  const swcl_blas_options *options = &settings->options;
  unsigned takes = routine->takes;
  const char *extra = options->alpha && !(takes & SWCL_TAKES_ALPHA)           ? "alpha"
                      : options->beta && !(takes & SWCL_TAKES_BETA)           ? "beta"
                      : options->triangle && !(takes & SWCL_TAKES_TRIANGLE)   ? "triangle"
                      : options->side && !(takes & SWCL_TAKES_SIDE)           ? "side"
                      : options->diagonal && !(takes & SWCL_TAKES_DIAGONAL)   ? "diagonal"
                      : options->conjugate && !(takes & SWCL_TAKES_CONJUGATE) ? "conjugate"
                      : settings->math && !(takes & SWCL_TAKES_MATH)          ? "math"
                                                                              : NULL;
  if (extra) return SWCL_FAIL(error, SWCL_ARGUMENT, "it has no option '%s'", extra);
  if (options->triangle || !(takes & SWCL_TAKES_TRIANGLE)) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "it needs the option triangle, upper or lower");
}

static swcl_status choose(const char *name, const char *given, const char *first,
                          const char *second, bool *is_second, swcl_error *error) {
  *is_second = given && strcmp(given, second) == 0;
  if (!given || *is_second || strcmp(given, first) == 0) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "%s must be %s or %s, not '%s'", name, first, second,
                   given);
}

static swcl_status read_options(const swcl_blas_settings *settings, swcl_dtype dtype,
                                swcl_routine_call *self, bool *right, swcl_error *error) {
  const swcl_routine *routine = self->routine;
  const swcl_blas_options *options = &settings->options;
  swcl_dense_form *to = &self->form;
  swcl_dtype factor = swcl_factor_type(routine, dtype);
  SWCL_TRY(check_taken(routine, settings, error));
  SWCL_TRY(choose("triangle", options->triangle, "lower", "upper", &to->upper, error));
  SWCL_TRY(choose("side", options->side, "left", "right", right, error));
  SWCL_TRY(choose("diagonal", options->diagonal, "stored", "unit", &to->unit, error));
  to->upper ^= *right;
  to->hermitian = routine->definition == SWCL_HEMM || routine->definition == SWCL_HERK;
  to->math = settings->math;
  to->backend = settings->backend;
  to->conjugate_a = options->conjugate && swcl_is_complex(dtype);
  SWCL_TRY(swcl_read_factor("alpha", options->alpha, 1, factor, &to->alpha, error));
  return swcl_read_factor("beta", options->beta, routine->kind == SWCL_ADDS, factor, &to->beta,
                          error);
}

static swcl_status check_types(const swcl_routine *routine, swcl_array *const *operands,
                               size_t count, swcl_error *error) {
  const swcl_device *device = swcl_device_of(operands[0]);
  const char *const *names = routine->about.operands;
  swcl_dtype dtype = operands[0]->layout.dtype, part = swcl_dtypes[dtype].part;
  for (size_t i = 0; i < count; i++) {
    SWCL_TRY((i == swcl_result_index(routine)
                  ? swcl_array_check_writable(operands[i], device, names[i], error)
                  : swcl_buffer_check_input(operands[i]->buffer, device, names[i], error)));
    if (operands[i]->layout.dtype != dtype)
      return SWCL_FAIL(error, SWCL_ARGUMENT, "%s is %s, but %s is %s", names[0],
                       swcl_dtype_name(dtype), names[i],
                       swcl_dtype_name(operands[i]->layout.dtype));
  }
  if (part != SWCL_F32 && part != SWCL_F64)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "it takes f32, f64, c64 or c128, not %s; cast first",
                     swcl_dtype_name(dtype));
  return swcl_check_precision(device, dtype, error);
}

// The letter of an operand's dimension. b * a is (a' * b')', so on the right they are reversed.
static char letter_of(const char *shape, size_t dimension, bool right) {
  return shape[right ? 1 - dimension : dimension];
}

static swcl_status mismatch(const swcl_routine *routine, swcl_array *const *operands, size_t count,
                            bool right, swcl_error *error) {
  swcl_error_set(error, SWCL_ARGUMENT, "the shapes must be");
  for (size_t i = 0; i < routine->about.count; i++) {
    const char *shape = routine->shapes[i];
    swcl_error_append(error, "%s %s (%c", i ? "," : "", routine->about.operands[i],
                      letter_of(shape, 0, right));
    if (shape[1]) swcl_error_append(error, " x %c", letter_of(shape, 1, right));
    swcl_error_append(error, ")");
  }
  for (size_t i = 0; i < count; i++)
    swcl_error_append(error, ", %s%s is %s", i ? "" : "but ", routine->about.operands[i],
                      SWCL_SHAPE(&operands[i]->layout));
  return SWCL_ARGUMENT;
}

// Sets the sizes, and the operands with a on the left. A size that the routine lacks is 1.
static bool read_shapes(swcl_array *const *operands, size_t count, bool right,
                        swcl_routine_call *self) {
  int64_t *sizes = self->sizes;
  bool known[SWCL_SIZES] = {false};
  sizes[SWCL_M] = sizes[SWCL_N] = sizes[SWCL_K] = 1;
  for (size_t i = 0; i < count; i++) {
    const swcl_layout *layout = &operands[i]->layout;
    const char *shape = self->routine->shapes[i];
    if (layout->rank != strlen(shape)) return false;
    for (size_t j = 0; j < layout->rank; j++) {
      swcl_size size = swcl_size_of(letter_of(shape, j, right));
      if (known[size] && sizes[size] != layout->shape[j]) return false;
      sizes[size] = layout->shape[j];
      known[size] = true;
    }
    swcl_array matrix = swcl_as_matrices(operands[i], (bool[]){false, true, layout->rank == 2});
    self->operands[i] = right ? swcl_transposed(matrix) : matrix;
  }
  return true;
}

static swcl_status check(swcl_array *const *operands, size_t count,
                         const swcl_blas_settings *settings, swcl_routine_call *self, bool *right,
                         swcl_error *error) {
  SWCL_TRY(check_types(self->routine, operands, count, error));
  SWCL_TRY(read_options(settings, operands[0]->layout.dtype, self, right, error));
  if (read_shapes(operands, count, *right, self)) return SWCL_OK;
  return mismatch(self->routine, operands, count, *right, error);
}

static bool wants_clblast(const swcl_dense_form *form) {
  return form->backend && strcmp(form->backend, "clblast") == 0;
}

// GEMM knows which words it takes for which type, so it is asked with a product that is empty.
static swcl_status check_method(const swcl_routine_call *self, swcl_error *error) {
  const swcl_dense_form *form = &self->form;
  if (!form->math && !form->backend) return SWCL_OK;
  swcl_array none = swcl_block(&self->operands[swcl_result_index(self->routine)], 0, 0, 0, 0);
  SWCL_TRY(swcl_dense_product(&none, &none, &none, form, error));
  if (!wants_clblast(form) || !form->math || strcmp(form->math, "exact") == 0) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "the backend clblast has no %s math", form->math);
}

// result = beta * result, which is what GEMM and the symmetric update do when k is 0.
static swcl_status scale(const swcl_routine_call *self, swcl_error *error) {
  size_t last = swcl_result_index(self->routine);
  const swcl_array *result = &self->operands[last];
  swcl_array a = swcl_block(result, 0, 0, swcl_rows(result), 0);
  swcl_array b = swcl_block(result, 0, 0, 0, swcl_columns(result));
  return swcl_is_square(self->routine->shapes[last])
             ? swcl_symmetric_update(&a, result, &self->form, error)
             : swcl_dense_product(&a, &b, result, &self->form, error);
}

static swcl_status compute(const swcl_routine_call *self, swcl_error *error) {
  const swcl_scalar *alpha = &self->form.alpha;
  size_t last = swcl_result_index(self->routine);
  bool no_terms = self->sizes[SWCL_K] == 0;
  if (swcl_layout_count(&self->operands[last].layout) == 0) return SWCL_OK;
  if (no_terms && !self->routine->shapes[last][1]) return SWCL_OK; // gemv does not even scale
  if (last == 0 && swcl_is_value(alpha, 1)) return SWCL_OK;        // scal multiplies even by 0
  if (last > 0 && (no_terms || swcl_is_value(alpha, 0))) return scale(self, error);
  return wants_clblast(&self->form) ? swcl_routine_run_clblast(self, error)
                                    : swcl_routine_run_native(self, error);
}

static swcl_status run(const swcl_routine *routine, swcl_array *const *operands,
                       const swcl_blas_settings *settings, swcl_error *error) {
  swcl_routine_call self = {.routine = routine};
  bool right = false;
  SWCL_TRY(check(operands, routine->about.count, settings, &self, &right, error));
  SWCL_TRY(check_method(&self, error));
  return compute(&self, error);
}

static swcl_status make_result(const swcl_routine *routine, swcl_array *const *operands,
                               const swcl_blas_settings *settings, swcl_array **result,
                               swcl_error *error) {
  swcl_routine_call self = {.routine = routine};
  bool right = false;
  size_t last = swcl_result_index(routine), rank = strlen(routine->shapes[last]);
  SWCL_TRY(check(operands, last, settings, &self, &right, error));
  if (routine->takes & SWCL_TAKES_BETA && !swcl_is_value(&self.form.beta, 0))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "beta is not 0, but there is no %s for it to scale",
                     routine->about.operands[last]);
  int64_t shape[2];
  for (size_t i = 0; i < rank; i++)
    shape[i] = self.sizes[swcl_size_of(letter_of(routine->shapes[last], i, right))];
  swcl_array zeros;
  SWCL_TRY(swcl_array_make(swcl_device_of(operands[0]), operands[0]->layout.dtype, rank, shape,
                           &zeros, error));
  if (swcl_array_fill(&zeros, &(swcl_scalar){0}, error) == SWCL_OK)
    return swcl_array_publish(&zeros, result, error);
  swcl_buffer_release(zeros.buffer);
  return swcl_failure(error);
}

// With `result`, the last operand is made instead of computed.
static swcl_status enter(const char *name, swcl_array *const *operands, size_t count,
                         const swcl_blas_settings *settings, swcl_array **result,
                         swcl_error *error) {
  const swcl_routine *routine = NULL;
  SWCL_TRY(find(name, &routine, error));
  if (count + (result != NULL) != routine->about.count || (result && !routine->about.makes_result))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s takes %zu arrays, not %zu", name,
                     routine->about.count, count);
  SWCL_PROFILED(result ? "zeros" : name, result ? 0 : swcl_weight_of_arrays(operands, count));
  swcl_status status = SWCL_WITH(swcl_device_of(operands[0]), error,
                                 result ? make_result(routine, operands, settings, result, error)
                                        : run(routine, operands, settings, error));
  if (status == SWCL_ARGUMENT) swcl_error_prefix(error, "%s: ", name);
  return status;
}

swcl_status swcl_blas(const char *routine, swcl_array *const *operands, size_t count,
                      const swcl_blas_options *options, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_blas_settings settings = {.options = options ? *options : (swcl_blas_options){0}};
  return enter(routine, operands, count, &settings, NULL, error);
}

swcl_status swcl_blas_with(const char *routine, swcl_array *const *operands, size_t count,
                           const swcl_blas_settings *settings, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_blas_settings own = {0};
  SWCL_TRY(SWCL_OPTIONS_COPY(swcl_blas_settings, settings, &own, error));
  return enter(routine, operands, count, &own, NULL, error);
}

swcl_status swcl_blas_result(const char *routine, swcl_array *const *operands, size_t count,
                             const swcl_blas_options *options, swcl_array **result,
                             swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_blas_settings settings = {.options = options ? *options : (swcl_blas_options){0}};
  return enter(routine, operands, count, &settings, result, error);
}
