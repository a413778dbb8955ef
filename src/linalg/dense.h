// What the BLAS routines and the factorisations are built from.
//
// A matrix here is an array of f32, f64, c64 or c128 with three dimensions: a batch of rows by
// columns, with any strides. The matrices of one call have one type and one batch size, which a
// stride of 0 can make up for an input. Any size may be 0. The device has been entered, and the
// buffers have been checked.
#pragma once

#include "gemm/problem.h"
#include "program/grid.h"

static inline int64_t swcl_batch(const swcl_array *matrix) { return matrix->layout.shape[0]; }
static inline int64_t swcl_rows(const swcl_array *matrix) { return matrix->layout.shape[1]; }
static inline int64_t swcl_columns(const swcl_array *matrix) { return matrix->layout.shape[2]; }

// A view with three dimensions, of which those that are `present` are the array's own.
swcl_array swcl_as_matrices(const swcl_array *array, const bool present[3]);

// A view of `rows` by `columns` elements of each matrix, from element (top, left) on.
swcl_array swcl_block(const swcl_array *matrix, int64_t top, int64_t left, int64_t rows,
                      int64_t columns);

// Makes uninitialised matrices with the type and batch size of `like`, whose rows are aligned for
// tensor cores. The caller releases the buffer.
swcl_status swcl_dense_make(const swcl_array *like, int64_t rows, int64_t columns, swcl_array *made,
                            swcl_error *error);

// Where a recursion cuts an order that is larger than `leaf`: near the middle, at a multiple of
// `leaf`. That keeps blocks aligned, which tensor cores need.
static inline int64_t swcl_dense_cut(int64_t order, int64_t leaf) {
  return (swcl_ceil_div(order, leaf) + 1) / 2 * leaf;
}

// Each function reads the fields that its comment names, and `math` and `backend`.
typedef struct {
  swcl_scalar alpha, beta;    // 0 unless set, as in {.alpha.re = -1, .beta.re = 1}
  const char *math, *backend; // for swcl_gemm
  bool conjugate_a, conjugate_b;
  bool upper;     // which triangle of the square matrix is used; the other is never touched
  bool unit;      // its diagonal is taken to be ones, and is not read
  bool right;     // a stands on the right of b
  bool hermitian; // the square matrix is, rather than symmetric
  bool *written;  // if not NULL, the symmetric functions set it once they have changed c
} swcl_dense_form;

// In all of these, c is not read if beta is 0. Only in the first may the result overlap an input,
// and separate blocks of one matrix do not. The others may fail with SWCL_MEMORY when they have
// written a part of the result.

// c = alpha * a * b + beta * c, with `conjugate_a` and `conjugate_b`.
swcl_status swcl_dense_product(const swcl_array *a, const swcl_array *b, const swcl_array *c,
                               const swcl_dense_form *form, swcl_error *error);

// b = alpha * inverse(a) * b, by substitution, with `upper`, `unit`, `right` and `conjugate_a`.
swcl_status swcl_triangular_solve(const swcl_array *a, const swcl_array *b,
                                  const swcl_dense_form *form, swcl_error *error);
// b = alpha * a * b, with the same.
swcl_status swcl_triangular_product(const swcl_array *a, const swcl_array *b,
                                    const swcl_dense_form *form, swcl_error *error);

// One triangle of c = alpha * a * a' + beta * c, with `upper` and `conjugate_a`. If `hermitian`, a'
// is the conjugate transpose, the factors are real, and c's diagonal is made real.
swcl_status swcl_symmetric_update(const swcl_array *a, const swcl_array *c,
                                  const swcl_dense_form *form, swcl_error *error);
// c = alpha * a * b + beta * c, where one triangle stands for all of a, with `upper` and
// `hermitian`.
swcl_status swcl_symmetric_product(const swcl_array *a, const swcl_array *b, const swcl_array *c,
                                   const swcl_dense_form *form, swcl_error *error);

// ---- Kernels, which start with kernels/dense.cl

typedef struct {
  const char *name, *text; // of a file; the text is known by its address
  const char *defines;     // up to 400 characters, or NULL
} swcl_dense_source;

// Finds a kernel for swcl_grid_launch, and builds its source for the type of `matrix` at first use.
swcl_status swcl_dense_kernel(const swcl_array *matrix, swcl_dense_source source, const char *name,
                              swcl_library_kernel **kernel, swcl_error *error);

// What a multiply-add of this type counts for in a swcl_grid.
static inline double swcl_dense_cost(swcl_dtype dtype) {
  return (swcl_is_complex(dtype) ? 4 : 1) *
         (swcl_accumulator(dtype) == SWCL_F64 ? SWCL_DOUBLE_COST : 1);
}

// The two arguments of a MATRIX parameter, and the one of a SCALAR. They last until the end of the
// enclosing block.
#define SWCL_MATRIX_RAW(matrix)                                                                    \
  SWCL_RAW((matrix)->buffer->memory), swcl_layout_raw(matrix, (int64_t[8]){0})
#define SWCL_SCALAR_RAW(scalar, dtype) swcl_scalar_raw(scalar, dtype, (double[2]){0})
swcl_raw swcl_layout_raw(const swcl_array *matrix, int64_t room[8]);
swcl_raw swcl_scalar_raw(const swcl_scalar *scalar, swcl_dtype dtype, double room[2]);
