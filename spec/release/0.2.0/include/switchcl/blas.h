// BLAS routines other than GEMM, for f32, f64, c64 and c128. See docs/blas.md.
// base.h explains ownership and thread safety. Each routine is listed with its operands:
//
//   axpy        x y     y = alpha * x + y
//   scal        x       x = alpha * x
//   gemv        a x y   y = alpha * a * x + beta * y
//   ger         x y a   a = alpha * x * y' + a
//   symm, hemm  a b c   c = alpha * a * b + beta * c, where a is symmetric or Hermitian
//   syrk, herk  a c     c = alpha * a * a' + beta * c, in one triangle; herk conjugates a'
//   trmm        a b     b = alpha * a * b, where a is triangular
//   trsv        a x     x = inverse(a) * x
//   trsm        a b     b = alpha * inverse(a) * b
#ifndef SWITCHCL_BLAS_H
#define SWITCHCL_BLAS_H

#include <switchcl/compute.h>

enum { SWCL_BLAS_MAX_OPERANDS = 3 };

// A zeroed struct, or NULL, gives the defaults. Setting an option that the routine lacks is an
// error.
typedef struct {
  const swcl_scalar *alpha, *beta; // 1 and 0 if NULL
  const char *triangle;            // "upper" or "lower", of the view as given. It has no default
  const char *side;                // "left", or "right" for b * a and b * inverse(a)
  const char *diagonal;            // "stored", or "unit" to assume ones without reading it
  bool conjugate;                  // use the conjugate of a; in ger, of y
} swcl_blas_options;

// Runs one of the routines above, and writes the result to the last operand. Operands may have any
// strides, and the last may overlap the others. A call that fails with SWCL_MEMORY may be repeated.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_blas(const char *routine, swcl_array *const *operands, size_t count,
                               const swcl_blas_options *options, swcl_error *error);

// A struct that is zeroed but for its size, or NULL, gives the defaults.
typedef struct {
  size_t size; // sizeof(swcl_blas_settings)
  swcl_blas_options options;
  const char *backend; // "auto", "native", or "clblast" to run the routine on that library
  const char *math;    // as in swcl_gemm_options; for symm, hemm, syrk, herk, trmm and trsm
} swcl_blas_settings;

// Does what swcl_blas does, with a choice of how to compute the result. The operands and the
// settings stay the caller's. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_blas_with(const char *routine, swcl_array *const *operands, size_t count,
                                    const swcl_blas_settings *settings, swcl_error *error);

// Creates an array of zeros to serve as a routine's last operand, given all the other operands. The
// routine must be one whose `makes_result` is true. The caller releases `*result`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_blas_result(const char *routine, swcl_array *const *operands,
                                      size_t count, const swcl_blas_options *options,
                                      swcl_array **result, swcl_error *error);

typedef struct {
  const char *name;
  size_t count;
  const char *operands[SWCL_BLAS_MAX_OPERANDS]; // their names
  bool makes_result;
} swcl_blas_routine;

// Returns a static description of routine number `index`, or NULL past the last one.
// Thread-safe. Since 0.1.0.
SWCL_API const swcl_blas_routine *swcl_blas_describe(size_t index);

#endif
