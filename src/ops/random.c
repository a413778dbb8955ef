// Seeded random numbers. Each depends only on the seed and its place, so the host and the kernels
// of random.cl can make the same ones. A complex element takes two places.
#include "base/embed.h"
#include "base/options.h"
#include "expr/numbers.h"
#include "ops/call.h"
#include "ops/rule.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <switchcl/operations.h>

SWCL_EMBED(random_source, "ops/kernels/random.cl");

// SplitMix64 (Steele, Lea and Flood, 2014): this mix of a counter that steps by GOLDEN.
#define GOLDEN UINT64_C(0x9E3779B97F4A7C15)

static uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}

static uint64_t bits_at(uint64_t start, uint64_t place) {
  return mix(start + (place + 1) * GOLDEN);
}

// Each generator has a stream of its own, or its numbers would follow another's of the same seed.
typedef enum { UNIFORM, NORMAL, INTEGERS, PERMUTATION } stream;

static uint64_t start_of(stream which, uint64_t seed) {
  uint64_t start = mix(seed + GOLDEN);
  for (stream i = UNIFORM; i < which; i++) start = mix(start);
  return start;
}

static void put(const swcl_scalar *value, swcl_dtype dtype, void *out, size_t at,
                swcl_error *error) {
  if (dtype == SWCL_F32)
    ((float *)out)[at] = (float)value->re;
  else if (dtype == SWCL_F64)
    ((double *)out)[at] = value->re;
  else // it is always in range
    swcl_scalar_store(value, dtype, (char *)out + at * swcl_dtypes[dtype].size, error);
}

// ---- Uniform

// A float takes only as many bits as it can hold, so that none is rounded up to 1.
static int random_width(swcl_dtype dtype) {
  const swcl_dtype_traits *traits = &swcl_dtypes[dtype];
  return traits->significand ? traits->significand : dtype == SWCL_BOOL ? 1 : 8 * (int)traits->size;
}

static swcl_status uniform(swcl_dtype dtype, const void *start, uint64_t first, size_t count,
                           void *out, swcl_error *error) {
  size_t parts = 1 + swcl_is_complex(dtype);
  dtype = swcl_dtypes[dtype].part;
  const swcl_dtype_traits *traits = &swcl_dtypes[dtype];
  int width = random_width(dtype);
  double scale = traits->significand ? 1 / (double)(UINT64_C(1) << width) : 0;
  for (size_t i = 0; i < count * parts; i++) {
    uint64_t bits = bits_at(*(const uint64_t *)start, first * parts + i);
    int64_t top = traits->kind == SWCL_SIGNED ? (int64_t)bits >> (64 - width)
                                              : (int64_t)(bits >> (64 - width));
    put(&(swcl_scalar){traits->kind, (double)top * scale, 0, top}, dtype, out, i, error);
  }
  return SWCL_OK;
}

static bool is_double(const swcl_array *array) {
  return swcl_dtypes[array->layout.dtype].part == SWCL_F64;
}

static swcl_status launch_uniform(const swcl_array *dense, const void *start, swcl_error *error) {
  char defines[32];
  snprintf(defines, sizeof defines, "#define UNIFORM %d\n", random_width(dense->layout.dtype));
  swcl_rule_kernel kernel = {
      "uniform", random_source, defines, is_double(dense), 64, {{start, sizeof(uint64_t)}}};
  return swcl_rule_launch(dense, &kernel, error);
}

swcl_status swcl_array_randomize(swcl_array *array, uint64_t seed, swcl_error *error) {
  SWCL_OPTIONAL(error);
  bool can = !is_double(array) || swcl_has_doubles(array);
  return swcl_rule_fill(array, uniform, can ? launch_uniform : NULL,
                        &(uint64_t){start_of(UNIFORM, seed)}, error);
}

// ---- Normal

// Box and Muller's method makes an even place and the next from the two uniform numbers there.
static swcl_status normal(swcl_dtype dtype, const void *start, uint64_t first, size_t count,
                          void *out, swcl_error *error) {
  size_t parts = 1 + swcl_is_complex(dtype);
  double radius = 0, angle = 0;
  for (size_t i = 0; i < count * parts; i++) {
    uint64_t place = first * parts + i, pair = place & ~UINT64_C(1);
    if (i == 0 || place == pair) {
      radius =
          sqrt(-2 * log((double)((bits_at(*(const uint64_t *)start, pair) >> 11) + 1) * 0x1p-53));
      angle = (double)(bits_at(*(const uint64_t *)start, pair + 1) >> 11) * 0x1p-52 * M_PI;
    }
    put(&(swcl_scalar){.re = radius * (place == pair ? cos(angle) : sin(angle))},
        swcl_dtypes[dtype].part, out, i, error);
  }
  return SWCL_OK;
}

// As random.cl lists them. The first holds only their count, in its first four bytes.
typedef struct {
  uint64_t place, word;
} doubt;

static swcl_status launch_normal(const swcl_array *dense, const uint64_t *start,
                                 const swcl_array *doubts, swcl_error *error) {
  cl_uint room = doubts ? (cl_uint)doubts->layout.shape[0] - 1 : 0;
  swcl_rule_kernel kernel = {
      "normal",
      random_source,
      doubts ? "#define NORMAL 1\n#define EXACT 1\n" : "#define NORMAL 1\n",
      doubts || is_double(dense),
      128,
      {SWCL_RAW(*start), SWCL_RAW((doubts ? doubts : dense)->buffer->memory), SWCL_RAW(room)}};
  return swcl_rule_launch(dense, &kernel, error);
}

static swcl_status launch_fast(const swcl_array *dense, const void *start, swcl_error *error) {
  return launch_normal(dense, start, NULL, error);
}

static swcl_status settle(const swcl_array *dense, const uint64_t *start, const doubt *doubt,
                          swcl_error *error) {
  swcl_array single = swcl_rule_places(dense);
  if (doubt->place >= (uint64_t)single.layout.shape[0])
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "the device named a place outside the array");
  union {
    float real;
    uint32_t word;
    uint16_t half;
  } right = {0};
  size_t size = swcl_dtypes[single.layout.dtype].size;
  SWCL_TRY(normal(single.layout.dtype, start, doubt->place, 1, &right, error));
  if (doubt->word == (size == 2 ? right.half : right.word)) return SWCL_OK;
  single.layout.shape[0] = 1;
  single.layout.offset += (int64_t)doubt->place;
  return swcl_array_write(&single, &right, size, error);
}

static swcl_status launch_and_settle(const swcl_array *dense, const uint64_t *start,
                                     swcl_array *doubts, doubt *list, swcl_error *error) {
  SWCL_TRY(swcl_array_fill(doubts, &(swcl_scalar){0}, error));
  SWCL_TRY(launch_normal(dense, start, doubts, error));
  SWCL_TRY(swcl_array_read(doubts, list, swcl_layout_bytes(&doubts->layout), error));
  uint32_t count;
  memcpy(&count, list, sizeof count);
  if (count >= doubts->layout.shape[0])
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "the device doubts too many numbers");
  for (size_t i = 1; i <= count; i++) SWCL_TRY(settle(dense, start, &list[i], error));
  return SWCL_OK;
}

// A device's log and sine differ from the host's in the last bits of a double. That changes a
// narrower number only if it is very near a tie, so the kernel lists those, which are one f32 in
// 2^22, and the host works them out again.
static swcl_status launch_exact(const swcl_array *dense, const void *start, swcl_error *error) {
  int64_t room = 64 + (swcl_layout_count(&dense->layout) >> 18);
  swcl_array doubts;
  SWCL_TRY(
      swcl_array_make(swcl_device_of(dense), SWCL_U64, 2, (int64_t[]){room, 2}, &doubts, error));
  doubt *list = calloc((size_t)room, sizeof *list);
  swcl_status status =
      list ? launch_and_settle(dense, start, &doubts, list, error) : SWCL_NO_MEMORY(error);
  free(list);
  swcl_buffer_release(doubts.buffer);
  return status;
}

swcl_status swcl_array_fill_normal_with(swcl_array *array, uint64_t seed,
                                        const swcl_normal_options *options, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_normal_options chosen = {0};
  SWCL_TRY(SWCL_OPTIONS_COPY(swcl_normal_options, options, &chosen, error));
  if (!swcl_is_float(array->layout.dtype))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "normal numbers need a floating-point type, not %s",
                     swcl_dtype_name(array->layout.dtype));
  swcl_producer on_device = NULL;
  if (chosen.fast && (swcl_has_doubles(array) || !is_double(array))) on_device = launch_fast;
  if (!chosen.fast && swcl_has_doubles(array) && !is_double(array)) on_device = launch_exact;
  return swcl_rule_fill(array, normal, on_device, &(uint64_t){start_of(NORMAL, seed)}, error);
}

swcl_status swcl_array_fill_normal(swcl_array *array, uint64_t seed, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return swcl_array_fill_normal_with(array, seed, NULL, error);
}

// ---- Bounded integers

typedef struct {
  uint64_t start, low, span; // a span of 0 stands for 2^64
} interval;

static swcl_status put_integer(uint64_t bits, swcl_dtype dtype, void *out, size_t at,
                               swcl_error *error) {
  swcl_scalar value = {swcl_dtypes[dtype].kind, .integer = (int64_t)bits};
  return swcl_scalar_store(&value, dtype, (char *)out + at * swcl_dtypes[dtype].size, error);
}

// The span times a fraction of 128 random bits, rounded down. No value's chance is out by more than
// a part in 2^64, so none has to be drawn again.
static swcl_status integers(swcl_dtype dtype, const void *context, uint64_t first, size_t count,
                            void *out, swcl_error *error) {
  const interval *self = context;
  for (size_t i = 0; i < count; i++) {
    unsigned __int128 upper = bits_at(self->start, 2 * (first + i)),
                      lower = bits_at(self->start, 2 * (first + i) + 1);
    if (self->span) upper = (upper * self->span + (lower * self->span >> 64)) >> 64;
    SWCL_TRY(put_integer(self->low + (uint64_t)upper, dtype, out, i, error));
  }
  return SWCL_OK;
}

static swcl_status launch_integers(const swcl_array *dense, const void *context,
                                   swcl_error *error) {
  const interval *self = context;
  swcl_rule_kernel kernel = {"integers",
                             random_source,
                             "#define INTEGERS 1\n",
                             false,
                             128,
                             {SWCL_RAW(self->start), SWCL_RAW(self->low), SWCL_RAW(self->span)}};
  return swcl_rule_launch(dense, &kernel, error);
}

// Refuses a number that is not one of an integer type's.
static swcl_status to_whole(const swcl_scalar *number, swcl_dtype dtype, __int128 *whole,
                            swcl_error *error) {
  if (swcl_is_float(dtype))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "random integers need an integer type, not %s",
                     swcl_dtype_name(dtype));
  char element[SWCL_MAX_ELEMENT];
  SWCL_TRY(swcl_scalar_store(number, dtype, element, error));
  swcl_scalar stored = swcl_scalar_load(dtype, element);
  *whole = swcl_scalar_whole(&stored);
  return SWCL_OK;
}

swcl_status swcl_array_fill_integers(swcl_array *array, const swcl_scalar *low,
                                     const swcl_scalar *high, uint64_t seed, swcl_error *error) {
  SWCL_OPTIONAL(error);
  __int128 least = 0, most = 0;
  SWCL_TRY(to_whole(low, array->layout.dtype, &least, error));
  SWCL_TRY(to_whole(high, array->layout.dtype, &most, error));
  if (least > most) return SWCL_FAIL(error, SWCL_ARGUMENT, "low cannot be greater than high");
  interval self = {start_of(INTEGERS, seed), (uint64_t)least, (uint64_t)(most - least + 1)};
  return swcl_rule_fill(array, integers, launch_integers, &self, error);
}

// ---- Permutations: the order that sorts a stream's bits, no two of which are equal

typedef struct {
  uint64_t bits, place;
} ticket;

typedef struct {
  uint64_t start;
  int64_t first;
  size_t count;
  ticket **sorted; // by the host, once it is asked for the first elements
} shuffle;

static int by_bits(const void *first, const void *second) {
  const ticket *a = first, *b = second;
  return (a->bits > b->bits) - (a->bits < b->bits);
}

static swcl_status permutation(swcl_dtype dtype, const void *context, uint64_t first, size_t count,
                               void *out, swcl_error *error) {
  const shuffle *self = context;
  ticket *tickets = *self->sorted;
  if (!tickets) {
    if (!(tickets = *self->sorted = calloc(self->count, sizeof *tickets)))
      return SWCL_NO_MEMORY(error);
    for (size_t i = 0; i < self->count; i++) tickets[i] = (ticket){bits_at(self->start, i), i};
    qsort(tickets, self->count, sizeof *tickets, by_bits);
  }
  for (size_t i = 0; i < count; i++)
    SWCL_TRY(put_integer((uint64_t)self->first + tickets[first + i].place, dtype, out, i, error));
  return SWCL_OK;
}

static swcl_status launch_permutation(const swcl_array *dense, const void *context,
                                      swcl_error *error) {
  const shuffle *self = context;
  swcl_array keys, flat = swcl_rule_places(dense), *order = NULL;
  const swcl_call call = {&(swcl_operation){.name = "argsort", .result_count = 1},
                          &(swcl_operand){&keys, NULL},
                          1,
                          {0}};
  SWCL_TRY(swcl_array_make(swcl_device_of(dense), SWCL_U64, 1, flat.layout.shape, &keys, error));
  swcl_status status = launch_uniform(&keys, &self->start, error);
  if (status == SWCL_OK) status = swcl_run_argsort(&call, &order, error);
  const swcl_operand terms[] = {{order, NULL},
                                {NULL, &(swcl_scalar){SWCL_SIGNED, .integer = self->first}}};
  if (status == SWCL_OK) status = swcl_apply("add", terms, 2, &flat, NULL, error);
  swcl_array_release(order);
  swcl_buffer_release(keys.buffer);
  return status;
}

swcl_status swcl_array_fill_permutation(swcl_array *array, int64_t first, uint64_t seed,
                                        swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_dtype dtype = array->layout.dtype;
  int64_t count = swcl_layout_count(&array->layout), last = first;
  if (count && __builtin_add_overflow(first, count - 1, &last))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "the last number of the permutation overflows");
  __int128 unused = 0;
  SWCL_TRY(to_whole(&(swcl_scalar){SWCL_SIGNED, .integer = first}, dtype, &unused, error));
  SWCL_TRY(to_whole(&(swcl_scalar){SWCL_SIGNED, .integer = last}, dtype, &unused, error));
  ticket *sorted = NULL;
  shuffle self = {start_of(PERMUTATION, seed), first, (size_t)count, &sorted};
  swcl_status status = swcl_rule_fill(array, permutation, launch_permutation, &self, error);
  free(sorted);
  return status;
}
