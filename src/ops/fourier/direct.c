#include "ops/fourier/direct.h"

#include "base/embed.h"
#include "expr/types.h"
#include "program/grid.h"

#include <stdio.h>

SWCL_EMBED(convolve_source, "ops/fourier/kernels/convolve.cl");

// One launch takes at most so many weights. That keeps a work-item short enough for a watchdog and
// for llvmpipe, which ends long loops, and it bounds the rounding errors of a long sum.
enum { BOX = 2048, RANK = SWCL_CONVOLUTION_RANK };

// The fields of the kernel's `geometry`.
enum { SIZE = 0, TAPS = 3, COUNT = 6, START = 9, FIRST = 12, END = 15, CONTINUES = 18, WORDS };

static int64_t at_most(int64_t value, int64_t limit) { return value < limit ? value : limit; }

static swcl_dtype summed_in(swcl_dtype dtype) {
  return swcl_is_float(dtype) || swcl_dtypes[dtype].size >= 4 ? swcl_working(dtype) : SWCL_I32;
}

static swcl_status launch(const swcl_array *result, const swcl_array *array,
                          const swcl_array *weights, const int64_t *geometry, swcl_error *error) {
  swcl_device *device = swcl_device_of(result);
  swcl_dtype dtype = result->layout.dtype;
  bool wide = swcl_is_wide(dtype), complex = swcl_is_complex(dtype);
  // Unsigned integers wrap around, and give the same bits as signed ones.
  const char *type = swcl_is_float(dtype)   ? (wide ? "double" : "float")
                     : swcl_is_int64(dtype) ? "ulong"
                                            : "uint";
  int run = swcl_is_vector_cpu(device) && !complex ? 32 : 4;
  char defines[128];
  snprintf(defines, sizeof defines,
           "#define WIDE %d\n#define T %s%s\n#define COMPLEX %d\n#define RUN %d\n", wide, type,
           complex ? "2" : "", complex, run);
  int64_t words[WORDS];
  for (size_t i = 0; i < WORDS; i++) words[i] = geometry[i];
  swcl_grid grid = {words[COUNT] * words[COUNT + 1] * ((words[COUNT + 2] + run - 1) / run), 0,
                    4.0 * run * (complex ? 4 : 1) * (wide ? SWCL_DOUBLE_COST : 1)};
  for (size_t i = 0; i < RANK; i++) grid.cost *= (double)(words[END + i] - words[FIRST + i]);
  const swcl_raw arguments[] = {SWCL_RAW(result->buffer->memory), SWCL_RAW(array->buffer->memory),
                                SWCL_RAW(weights->buffer->memory),
                                swcl_raw_intmax(device, words, WORDS)};
  swcl_unit unit = {
      .name = "convolve.cl", .defines = defines, .parts = {swcl_prelude, convolve_source}};
  return swcl_grid_run(device, &unit, "convolve", grid, arguments, SWCL_COUNT(arguments), error);
}

static swcl_status sum_boxes(const swcl_convolution *job, const swcl_array *result,
                             const swcl_array *array, const swcl_array *weights,
                             swcl_error *error) {
  int64_t geometry[WORDS] = {1, 1, 1, 1, 1, 1, 1, 1, 1}, box[RANK], room = BOX;
  for (size_t i = 0, at = RANK - array->layout.rank; at < RANK; i++, at++) {
    geometry[SIZE + at] = array->layout.shape[i];
    geometry[TAPS + at] = weights->layout.shape[i];
    geometry[COUNT + at] = job->shape[i];
    geometry[START + at] = job->start[i];
  }
  for (size_t i = RANK; i-- > 0; room /= box[i]) box[i] = at_most(geometry[TAPS + i], room);
  int64_t *first = &geometry[FIRST], *taps = &geometry[TAPS];
  while (first[0] < taps[0]) {
    for (size_t i = 0; i < RANK; i++) geometry[END + i] = at_most(first[i] + box[i], taps[i]);
    SWCL_TRY(launch(result, array, weights, geometry, error));
    geometry[CONTINUES] = 1;
    for (size_t i = RANK - 1; (first[i] += box[i]) >= taps[i] && i > 0; i--) first[i] = 0;
  }
  return SWCL_OK;
}

swcl_status swcl_convolve_directly(const swcl_convolution *job, swcl_stage *result,
                                   swcl_error *error) {
  swcl_array sums;
  SWCL_TRY(swcl_array_make(swcl_device_of(job->array), summed_in(job->dtype),
                           job->array->layout.rank, job->shape, &sums, error));
  swcl_stage_advance(result, sums);
  swcl_stage array = {*job->array, false}, weights = {*job->weights, false};
  swcl_status status = swcl_stage_conform(&array, sums.layout.dtype, NULL, error);
  if (status == SWCL_OK) status = swcl_stage_conform(&weights, sums.layout.dtype, NULL, error);
  if (status == SWCL_OK) status = sum_boxes(job, &sums, &array.array, &weights.array, error);
  swcl_stage_release(&array);
  swcl_stage_release(&weights);
  return status;
}
