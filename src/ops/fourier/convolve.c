// Convolution as SciPy's signal.convolve has it, and the choice between its two methods.
#include "base/options.h"
#include "expr/types.h"
#include "ops/fourier/direct.h"
#include "ops/fourier/fft.h"
#include "ops/work.h"

#include <math.h>

enum { FULL, SAME, VALID };
enum { AUTO, DIRECT, FFT };

// ---- By FFT

// The least of 4, 5 or 6 times a power of two. Each new length costs a compilation, so they are
// few.
static int64_t fast_length(int64_t least) {
  if (least <= 2) return least;
  int64_t unit = 1;
  while (6 * unit < least) unit *= 2;
  return unit * (least <= 4 * unit ? 4 : least <= 5 * unit ? 5 : 6);
}

// A cyclic convolution wraps its end onto its start, which does no harm outside the part wanted.
static swcl_fft transform_for(const swcl_convolution *job) {
  swcl_fft fft = {.real = !swcl_is_complex(job->dtype), .count = job->array->layout.rank};
  for (size_t i = 0; i < fft.count; i++) {
    int64_t full = job->array->layout.shape[i] + job->weights->layout.shape[i] - 1;
    int64_t end = job->start[i] + job->shape[i], unwrapped = full - job->start[i];
    fft.axes[i] = i;
    fft.lengths[i] = fast_length(end > unwrapped ? end : unwrapped);
  }
  return fft;
}

static swcl_status reduce(const char *name, const swcl_array *array, swcl_dtype dtype,
                          swcl_scalar *value, swcl_error *error) {
  swcl_array *result = NULL;
  SWCL_TRY(swcl_reduce(name, array, NULL, &(swcl_reduce_options){.dtype = &dtype}, &result, error));
  _Alignas(double) char element[SWCL_MAX_ELEMENT] = {0};
  swcl_status status = swcl_array_read(result, element, swcl_layout_bytes(&result->layout), error);
  *value = swcl_scalar_load(result->layout.dtype, element);
  swcl_array_release(result);
  return status;
}

// The error of each element is below the product of the norms times 2^-53 times about 13 log2(n)
// (Percival, Mathematics of Computation 72, 2003). With this bound, it is below a quarter.
static swcl_status rounds_exactly(const swcl_convolution *job, bool *exact, swcl_error *error) {
  swcl_scalar a, b;
  SWCL_TRY(reduce("norm", job->array, SWCL_F64, &a, error));
  SWCL_TRY(reduce("norm", job->weights, SWCL_F64, &b, error));
  *exact = a.re * b.re < 0x1p42;
  return SWCL_OK;
}

static swcl_status spectrum_of(const swcl_fft *fft, swcl_dtype dtype, swcl_stage *stage,
                               swcl_error *error) {
  SWCL_TRY(swcl_stage_conform(stage, dtype, fft->lengths, error));
  SWCL_TRY(swcl_fft_apply(fft, stage, error));
  return swcl_stage_conform(stage, stage->array.layout.dtype, NULL, error);
}

static swcl_status multiply_spectra(const swcl_convolution *job, swcl_dtype dtype,
                                    swcl_stage *result, swcl_error *error) {
  swcl_fft fft = transform_for(job);
  swcl_stage weights = {*job->weights, false};
  swcl_status status = spectrum_of(&fft, dtype, result, error);
  if (status == SWCL_OK) status = spectrum_of(&fft, dtype, &weights, error);
  const swcl_operand factors[] = {{&result->array, NULL}, {&weights.array, NULL}};
  if (status == SWCL_OK) status = swcl_apply("mul", factors, 2, &result->array, NULL, error);
  swcl_stage_release(&weights);
  SWCL_TRY(status);
  fft.inverse = true;
  SWCL_TRY(swcl_fft_apply(&fft, result, error));
  swcl_layout *layout = &result->array.layout;
  for (size_t i = 0; i < layout->rank; i++) {
    layout->offset += job->start[i] * layout->strides[i];
    layout->shape[i] = job->shape[i];
  }
  return swcl_stage_conform(result, dtype, NULL, error);
}

static swcl_status cast(swcl_stage *stage, swcl_dtype dtype, swcl_error *error) {
  if (stage->array.layout.dtype == dtype) return SWCL_OK;
  swcl_array *converted = NULL;
  SWCL_TRY(swcl_array_cast(&stage->array, dtype, &converted, error));
  converted->buffer->references++;
  swcl_stage_advance(stage, *converted);
  swcl_array_release(converted);
  return SWCL_OK;
}

// `*done` stays false if the result would differ from the direct sum's by more than rounding.
static swcl_status convolve_by_fft(const swcl_convolution *job, swcl_stage *result, bool *done,
                                   swcl_error *error) {
  const swcl_device *device = swcl_device_of(job->array);
  if (swcl_is_float(job->dtype)) {
    // One NaN or infinity, or an overflow, reaches every element.
    swcl_scalar sum;
    SWCL_TRY(multiply_spectra(job, swcl_working(job->dtype), result, error));
    SWCL_TRY(reduce("sum", &result->array, swcl_working(job->dtype), &sum, error));
    *done = isfinite(sum.re) && isfinite(sum.im);
    return SWCL_OK;
  }
  if (device->about.info.fp64 && device->traits.int64) SWCL_TRY(rounds_exactly(job, done, error));
  if (!*done) return SWCL_OK;
  SWCL_TRY(multiply_spectra(job, SWCL_F64, result, error));
  SWCL_TRY(
      swcl_apply("rint", &(swcl_operand){&result->array, NULL}, 1, &result->array, NULL, error));
  return cast(result, SWCL_I64, error);
}

// ---- Choosing

// Both costs are in the direct method's multiply-adds.
static bool suits_fft(const swcl_convolution *job) {
  const swcl_device *device = swcl_device_of(job->array);
  swcl_fft fft = transform_for(job);
  double results = 1, taps = 1, padded = 1;
  for (size_t i = 0; i < fft.count; i++) {
    results *= (double)job->shape[i];
    taps *= fmin((double)job->array->layout.shape[i], (double)job->weights->layout.shape[i]);
    padded *= (double)fft.lengths[i];
  }
  bool cpu = swcl_is_vector_cpu(device);
  double lanes = device->about.info.compute_units * (cpu ? 32.0 : 1024.0); // that few results idle
  double each = (cpu ? 64 : 8) * (swcl_is_float(job->dtype) ? 1 : 2);
  // Below this, a direct sum is over too soon to repay the compiling and the wait for the device.
  double start = 0x1p26;
  return fmax(results, lanes) * taps > start + each * padded * log2(padded);
}

static swcl_status compute(const swcl_convolution *job, size_t method, swcl_stage *result,
                           swcl_error *error) {
  swcl_device *device = swcl_device_of(job->array);
  bool done = false;
  SWCL_TRY(swcl_check_computable(device, job->dtype, "a convolution", error));
  // The transform of a single element would be the user's own array.
  bool single = swcl_layout_count(&job->array->layout) == 1;
  if (!single && (method == FFT || (method == AUTO && suits_fft(job)))) {
    swcl_status status = convolve_by_fft(job, result, &done, error);
    if (status != SWCL_OK && (status != SWCL_UNSUPPORTED || method == FFT)) return status;
    done &= status == SWCL_OK;
  }
  if (!done) SWCL_TRY(swcl_convolve_directly(job, result, error));
  return cast(result, job->dtype, error);
}

// ---- The row of operations.def

static swcl_status find_part(const swcl_layout *array, const swcl_layout *weights, size_t mode,
                             swcl_convolution *job, swcl_error *error) {
  if (array->rank != weights->rank || array->rank < 1 || array->rank > SWCL_CONVOLUTION_RANK)
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "convolve takes two arrays with the same number of dimensions, from 1 to 3, "
                     "but their shapes are %s and %s",
                     SWCL_SHAPE(array), SWCL_SHAPE(weights));
  if (!swcl_layout_count(array) || !swcl_layout_count(weights))
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "convolve takes no empty array, got the shapes %s and %s", SWCL_SHAPE(array),
                     SWCL_SHAPE(weights));
  // Only a view that repeats its elements can have so many.
  if (swcl_layout_count(array) >> 48 || swcl_layout_count(weights) >> 48)
    return SWCL_FAIL(error, SWCL_MEMORY, "there are too many elements for one operation");
  bool longer = false, shorter = false;
  for (size_t i = 0; i < array->rank; i++) {
    int64_t size = array->shape[i], taps = weights->shape[i], least = size < taps ? size : taps;
    longer |= size > taps, shorter |= size < taps;
    job->start[i] = mode == FULL ? 0 : mode == SAME ? (taps - 1) / 2 : least - 1;
    job->shape[i] = mode == SAME ? size : size + taps - 1 - 2 * job->start[i];
  }
  if (mode != VALID || !longer || !shorter) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT,
                   "in the mode \"valid\", one shape must fit inside the other, got %s and %s",
                   SWCL_SHAPE(array), SWCL_SHAPE(weights));
}

static swcl_status run(swcl_convolution *job, size_t method, swcl_array **made, swcl_error *error) {
  const swcl_array *array = job->array, *weights = job->weights;
  SWCL_TRY(swcl_buffer_check(array->buffer, swcl_device_of(array), "the array", error));
  SWCL_TRY(
      swcl_buffer_check(weights->buffer, swcl_device_of(array), "the array of weights", error));
  if (swcl_layout_count(&weights->layout) > swcl_layout_count(&array->layout))
    job->array = weights, job->weights = array;
  swcl_stage result = {*job->array, false};
  return swcl_stage_finish(&result, compute(job, method, &result, error), made, error);
}

swcl_status swcl_run_convolve(const swcl_call *call, swcl_array **results, swcl_error *error) {
  static const char *const modes[] = {"full", "same", "valid"};
  static const char *const methods[] = {"auto", "direct", "fft"};
  swcl_convolution job = {.array = call->operands[0].array, .weights = call->operands[1].array};
  const swcl_layout *array = &job.array->layout, *weights = &job.weights->layout;
  size_t mode = FULL, method = AUTO;
  swcl_type type;
  SWCL_TRY(SWCL_CHOOSE("mode", call->options.mode, modes, &mode, error));
  SWCL_TRY(SWCL_CHOOSE("method", call->options.method, methods, &method, error));
  SWCL_TRY(find_part(array, weights, mode, &job, error));
  SWCL_TRY(swcl_promote((swcl_type){array->dtype, false}, (swcl_type){weights->dtype, false}, &type,
                        error));
  job.dtype = type.dtype;
  return SWCL_WITH(swcl_device_of(job.array), error, run(&job, method, results, error));
}
