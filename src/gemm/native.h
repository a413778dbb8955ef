// What the native families share: the kernel contract (kernels/common.cl), and splitting k.
#pragma once

#include "gemm/family.h"
#include "program/grid.h"

// How to launch a family's kernel, which is called `gemm`.
typedef struct {
  const char *name;      // of its file
  const char *source[2]; // after common.cl; the second may be NULL
  const char *options;   // for the compiler, or NULL
  swcl_status (*patch)(swcl_text *binary, swcl_error *error);
  bool tentative;    // see swcl_unit
  char defines[256]; // besides the plan's parameters

  size_t group;     // work-items in a group
  int64_t groups;   // for each matrix and slice of k
  int64_t resident; // if not 0, at most this many groups are launched, and take the work in turns
  int64_t slices;   // of k, at most
  int64_t k_step;   // a slice's length is a multiple of this
  int64_t joinable; // the elements of a tile, if the kernel can join its slices itself; else 0
  int64_t tile_m, tile_n; // passed to the kernel
  size_t scratch;         // bytes, for a last argument
  swcl_buffer *given;     // or a buffer for that argument
} swcl_native_launch;

// The plan's last parameter must be SPLIT, which does not reach the source.
swcl_status swcl_native_run(const swcl_problem *problem, const swcl_plan *plan,
                            const swcl_native_launch *launch, swcl_error *error);

// SPLIT=0 leaves the number of slices to the family.
#define SWCL_SPLIT_PARAMETER                                                                       \
  { "SPLIT", SWCL_VALUES(0, 1, 2, 4, 8, 16, 32, 64, 128, 256) }
// For SPLIT=0, as many as fill `slots` with `tiles` tiles a matrix, but none shorter than
// `shortest`.
int64_t swcl_slice_count(const swcl_problem *problem, int split, int64_t tiles, int64_t slots,
                         int64_t shortest);

// How many slices' sums fit in the memory that a product may take for them.
int64_t swcl_most_slices(const swcl_problem *problem);
// Whether a launch of `tiles` tiles for each matrix adds up its slices without a second kernel.
bool swcl_joins_slices(const swcl_problem *problem, int64_t tile_size, int64_t tiles,
                       int64_t slices);

// c = beta * c, for real and complex types.
swcl_status swcl_native_scale(const swcl_problem *problem, swcl_error *error);

// Writes the defines that common.cl needs for these types, and returns their length.
int swcl_put_types(char *defines, size_t size, swcl_dtype in, swcl_dtype out);
// One or two pieces of source, after common.cl. The second may be NULL.
swcl_unit swcl_native_unit(const char *name, const char *defines, const char *first,
                           const char *second);
// Builds one of the kernels in kernels/support.cl for these types.
swcl_unit swcl_support_unit(swcl_dtype in, swcl_dtype out, char defines[128]);

// A real factor as a kernel argument of the accumulator's type.
typedef union {
  float f32;
  double f64;
} swcl_factor;
swcl_raw swcl_factor_raw(swcl_factor *factor, double value, swcl_dtype in);
