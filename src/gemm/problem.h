// A product as the back ends see it: checked, not empty, with k > 0, alpha != 0, and a c that is
// row-major and overlaps neither operand.
#pragma once

#include "array/array.h"

// Element (i, j) of matrix number z is at offset + z * batch + (transposed ? i + j * ld : i * ld +
// j), and ld is at least the length of the side that is contiguous.
typedef struct {
  swcl_buffer *buffer;
  int64_t offset, ld, batch;
  bool transposed;
} swcl_matrix;

typedef enum { SWCL_MATH_EXACT, SWCL_MATH_TF32, SWCL_MATH_SPLIT } swcl_math;

typedef struct {
  swcl_device *device;
  swcl_dtype in, out;
  swcl_math math;
  // If not 0, tensor cores, which truncate, may add up only so many terms before the sum is rounded
  // into a register. It is 32 or 64, and only for f16.
  int longest_run;
  bool conjugate_a, conjugate_b; // only for complex types
  int64_t m, n, k, batch;
  swcl_matrix a, b, c;
  swcl_scalar alpha, beta; // both SWCL_COMPLEX
  bool *written;           // if not NULL, it is set once a piece of c has changed
  // If not NULL, the largest group to plan for. A launch whose kernel allows less lowers it.
  size_t *max_group;
} swcl_problem;

static inline size_t swcl_max_group(const swcl_problem *problem) {
  return problem->max_group ? *problem->max_group : problem->device->traits.max_group;
}

static inline bool swcl_is_value(const swcl_scalar *scalar, double real) {
  return scalar->re == real && scalar->im == 0;
}

static inline int64_t swcl_ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline int64_t swcl_round_up(int64_t a, int64_t b) { return swcl_ceil_div(a, b) * b; }
static inline int64_t swcl_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t swcl_max(int64_t a, int64_t b) { return a > b ? a : b; }

// The type that products are summed in.
static inline swcl_dtype swcl_accumulator(swcl_dtype in) {
  return swcl_dtypes[in].part == SWCL_F64 ? SWCL_F64 : SWCL_F32;
}

// A factor rounded to the type that `in` is summed in. `name` is for the error.
swcl_status swcl_read_factor(const char *name, const swcl_scalar *given, double otherwise,
                             swcl_dtype in, swcl_scalar *factor, swcl_error *error);
// Refuses f64 and c128 on a device without them.
swcl_status swcl_check_precision(const swcl_device *device, swcl_dtype dtype, swcl_error *error);
// The most terms that one kernel may add up.
int64_t swcl_longest_sum(const swcl_device *device);

// The size of a CPU's vector registers.
static inline int swcl_vector_bytes(const swcl_device *device) {
  unsigned floats = device->about.info.vector_width;
  return floats >= 16 ? 64 : floats >= 8 ? 32 : 16;
}

static inline swcl_array swcl_transposed(swcl_array array) {
  return (swcl_array){array.buffer, swcl_layout_transposed(&array.layout)};
}

// Between a matrix and an array of three dimensions. The first is false if BLAS has no such layout.
bool swcl_matrix_from(const swcl_array *array, swcl_matrix *matrix);
swcl_array swcl_matrix_array(const swcl_matrix *matrix, swcl_dtype dtype, int64_t batch,
                             int64_t rows, int64_t columns);

// Points `matrix` at a new row-major copy of itself, or if `transposed` a column-major one, whose
// rows start at multiples of `alignment` elements. The caller releases its buffer.
swcl_status swcl_matrix_repack(swcl_matrix *matrix, swcl_dtype dtype, int64_t batch, int64_t rows,
                               int64_t columns, bool transposed, int64_t alignment,
                               swcl_error *error);

// Whether every row starts at a multiple of `alignment` elements.
static inline bool swcl_matrix_aligned(const swcl_matrix *matrix, int64_t alignment) {
  return (matrix->offset | matrix->ld | matrix->batch) % alignment == 0;
}

// Runs `run` on pieces of at most these sizes, which together make the whole product.
typedef struct {
  int64_t m, n, k, batch;
} swcl_piece_limits;
typedef swcl_status (*swcl_piece_fn)(const swcl_problem *piece, const void *context,
                                     swcl_error *error);
// What computes the products that another is made of.
typedef struct {
  swcl_piece_fn run;
  const void *context;
} swcl_multiplier;
swcl_status swcl_in_pieces(const swcl_problem *problem, swcl_piece_limits limits, swcl_piece_fn run,
                           const void *context, swcl_error *error);
