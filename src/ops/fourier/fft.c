#include "ops/fourier/fft.h"

#include "expr/types.h"
#include "fourier/plans.h"
#include "ops/reductions.h"
#include "ops/work.h"

#include <inttypes.h>
#include <string.h>

enum {
  // VkFFT counts in 32 bits, and pads an awkward length to less than four times as much.
  MOST_ELEMENTS = 1 << 30,
  // For a transform of columns, it also plans one of rows, in a time that grows with their length.
  MOST_COLUMNS = 1 << 20,
};

static swcl_dtype complex_type(swcl_dtype dtype) {
  return swcl_category_default(SWCL_COMPLEXES, swcl_is_wide(dtype));
}

static swcl_dtype real_type(swcl_dtype dtype) { return swcl_dtypes[complex_type(dtype)].part; }

static void swap_axes(swcl_layout *layout, size_t a, size_t b) {
  swcl_layout old = *layout;
  layout->shape[a] = old.shape[b], layout->strides[a] = old.strides[b];
  layout->shape[b] = old.shape[a], layout->strides[b] = old.strides[a];
}

static int64_t count_between(const swcl_layout *layout, size_t first, size_t end) {
  int64_t count = 1;
  for (size_t i = first; i < end; i++) count *= layout->shape[i];
  return count;
}

// One plan. After SWCL_UNSUPPORTED, the stage still has its elements.
static swcl_status run_plan(swcl_stage *stage, size_t axis, int64_t length, bool inverse, bool real,
                            swcl_error *error) {
  swcl_layout to = stage->array.layout;
  swcl_dtype complex = complex_type(to.dtype), signal = real ? real_type(to.dtype) : complex;
  swcl_transform transform = {
      count_between(&to, 0, axis), length, count_between(&to, axis + 1, to.rank), inverse,
      swcl_is_wide(complex),       real};
  SWCL_TRY(swcl_stage_conform(stage, inverse ? complex : signal, NULL, error));
  const swcl_buffer *from = stage->array.buffer;
  if (stage->own && !real) return swcl_transform_run(&transform, from, from, error);
  to.shape[axis] = real && !inverse ? length / 2 + 1 : length;
  swcl_array next;
  SWCL_TRY(swcl_array_make(swcl_device_of(&stage->array), inverse ? signal : complex, to.rank,
                           to.shape, &next, error));
  swcl_status status = swcl_transform_run(&transform, from, next.buffer, error);
  if (status != SWCL_OK) return swcl_buffer_release(next.buffer), status;
  swcl_stage_advance(stage, next);
  return SWCL_OK;
}

static swcl_status transform_complex(swcl_stage *stage, size_t axis, bool inverse,
                                     swcl_error *error) {
  swcl_layout *layout = &stage->array.layout;
  size_t last = layout->rank - 1;
  int64_t length = layout->shape[axis], columns = count_between(layout, axis + 1, layout->rank);
  if (length == 1) return swcl_stage_conform(stage, complex_type(layout->dtype), NULL, error);
  if (columns <= MOST_COLUMNS) {
    swcl_status status = run_plan(stage, axis, length, inverse, false, error);
    if (status != SWCL_UNSUPPORTED || columns == 1) return status;
  }
  // Rows need less local memory and smaller groups than columns do.
  swap_axes(layout, axis, last);
  SWCL_TRY(run_plan(stage, last, length, inverse, false, error));
  swap_axes(layout, axis, last);
  return SWCL_OK;
}

// The real transforms of rows by way of complex ones, for lengths that VkFFT has no real plan for.
static swcl_status forward_as_complex(swcl_stage *stage, int64_t length, swcl_error *error) {
  size_t last = stage->array.layout.rank - 1;
  SWCL_TRY(transform_complex(stage, last, false, error));
  stage->array.layout.shape[last] = length / 2 + 1;
  return SWCL_OK;
}

// A frequency and its missing mirror image add up to twice the real part of either.
static swcl_status inverse_as_complex(swcl_stage *stage, int64_t length, swcl_error *error) {
  swcl_layout *layout = &stage->array.layout, whole = *layout;
  size_t last = whole.rank - 1;
  whole.shape[last] = length;
  SWCL_TRY(swcl_stage_conform(stage, complex_type(whole.dtype), whole.shape, error));
  if (length > 2) { // so it has been padded, and is our own
    swcl_array mirrored = stage->array;
    mirrored.layout.offset = 1;
    mirrored.layout.shape[last] = (length - 1) / 2;
    const swcl_operand twice[] = {{&mirrored, NULL}, {&mirrored, NULL}};
    SWCL_TRY(swcl_apply("add", twice, 2, &mirrored, NULL, error));
  }
  SWCL_TRY(transform_complex(stage, last, true, error));
  layout->dtype = real_type(layout->dtype);
  for (size_t i = 0; i <= last; i++) layout->strides[i] *= 2;
  return SWCL_OK;
}

static swcl_status transform_real(swcl_stage *stage, size_t axis, int64_t length, bool inverse,
                                  swcl_error *error) {
  size_t last = stage->array.layout.rank - 1;
  swap_axes(&stage->array.layout, axis, last);
  swcl_status status =
      length > 1 ? run_plan(stage, last, length, inverse, true, error) : SWCL_UNSUPPORTED;
  if (status == SWCL_UNSUPPORTED)
    status = (inverse ? inverse_as_complex : forward_as_complex)(stage, length, error);
  swap_axes(&stage->array.layout, axis, last);
  return status;
}

static swcl_status check_size(const swcl_layout *signal, swcl_error *error) {
  size_t bytes = 0;
  SWCL_TRY(swcl_shape_bytes(signal->dtype, signal->rank, signal->shape, &bytes, error));
  if (swcl_layout_count(signal) <= MOST_ELEMENTS) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED, "an FFT takes at most 2^30 elements, and %s has more",
                   SWCL_SHAPE(signal));
}

swcl_status swcl_fft_apply(const swcl_fft *fft, swcl_stage *stage, swcl_error *error) {
  swcl_layout signal = stage->array.layout;
  swcl_dtype complex = complex_type(signal.dtype);
  SWCL_TRY(swcl_check_computable(swcl_device_of(&stage->array), signal.dtype, "an FFT", error));
  signal.dtype = fft->real ? real_type(complex) : complex;
  for (size_t i = 0; i < fft->count; i++) signal.shape[fft->axes[i]] = fft->lengths[i];
  SWCL_TRY(check_size(&signal, error));
  size_t halved = fft->axes[fft->count - 1];
  int64_t length = signal.shape[halved];
  swcl_layout spectrum = signal;
  spectrum.dtype = complex;
  if (fft->real && length) spectrum.shape[halved] = length / 2 + 1;
  const swcl_layout *from = fft->inverse ? &spectrum : &signal;
  if (swcl_layout_count(&signal) == 0) {
    const swcl_layout *to = fft->inverse ? &signal : &spectrum;
    return swcl_stage_conform(stage, to->dtype, to->shape, error);
  }
  if (!swcl_same_shape(from, &stage->array.layout))
    SWCL_TRY(swcl_stage_conform(stage, from->dtype, from->shape, error));
  if (fft->real && !fft->inverse) SWCL_TRY(transform_real(stage, halved, length, false, error));
  for (size_t i = fft->count - fft->real; i-- > 0;)
    SWCL_TRY(transform_complex(stage, fft->axes[i], fft->inverse, error));
  return fft->real && fft->inverse ? transform_real(stage, halved, length, true, error) : SWCL_OK;
}

// ---- The rows of operations.def

static swcl_status read_axes(const swcl_call *call, swcl_fft *fft, swcl_error *error) {
  const char *name = call->operation->name;
  size_t rank = call->operands[0].array->layout.rank, last = rank - 1;
  swcl_axis_list axes = call->options.axes.items ? call->options.axes : (swcl_axis_list){&last, 1};
  if (rank == 0 || axes.count == 0)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s needs at least one axis", name);
  unsigned mask = 0;
  SWCL_TRY(swcl_axes_mask(&(swcl_reduce_options){.axes = axes.items, .axis_count = axes.count},
                          rank, &mask, error));
  for (; fft->count < axes.count; fft->count++) fft->axes[fft->count] = axes.items[fft->count];
  return SWCL_OK;
}

static swcl_status read_lengths(const swcl_call *call, swcl_fft *fft, swcl_error *error) {
  const swcl_layout *layout = &call->operands[0].array->layout;
  size_t given = call->options.shape.items ? call->options.shape.count : 0;
  if (given > fft->count)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "n has %zu lengths, which is more than there are axes",
                     given);
  for (size_t i = 0, first = fft->count - given; i < fft->count; i++) {
    fft->lengths[i] =
        i < first ? layout->shape[fft->axes[i]] : call->options.shape.items[i - first];
    if (i >= first && fft->lengths[i] < 1)
      return SWCL_FAIL(error, SWCL_ARGUMENT, "n must be positive, got %" PRId64, fft->lengths[i]);
  }
  int64_t *length = &fft->lengths[fft->count - 1];
  if (given || !fft->real || !fft->inverse || *length == 0) return SWCL_OK;
  if (*length == 1)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "irfft of one frequency needs the signal's length, n");
  if (*length <= MOST_ELEMENTS) *length = 2 * (*length - 1);
  return SWCL_OK;
}

static swcl_status run(const swcl_fft *fft, const swcl_array *array, swcl_array **result,
                       swcl_error *error) {
  SWCL_TRY(swcl_buffer_check(array->buffer, swcl_device_of(array), "the array", error));
  swcl_stage stage = {*array, false};
  return swcl_stage_finish(&stage, swcl_fft_apply(fft, &stage, error), result, error);
}

swcl_status swcl_run_fft(const swcl_call *call, swcl_array **results, swcl_error *error) {
  const swcl_array *array = call->operands[0].array;
  const char *name = call->operation->name;
  swcl_fft fft = {.inverse = name[0] == 'i', .real = strchr(name, 'r') != NULL};
  if (fft.real && !fft.inverse && swcl_is_complex(array->layout.dtype))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "rfft takes a real array, got one of %s; use fft",
                     swcl_dtype_name(array->layout.dtype));
  SWCL_TRY(read_axes(call, &fft, error));
  SWCL_TRY(read_lengths(call, &fft, error));
  return SWCL_WITH(swcl_device_of(array), error, run(&fft, array, results, error));
}
