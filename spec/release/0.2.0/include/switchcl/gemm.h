// Matrix multiplication (GEMM). Include <switchcl/compute.h>, which includes this header. See
// docs/gemm.md. base.h explains ownership and thread safety.
#ifndef SWITCHCL_GEMM_H
#define SWITCHCL_GEMM_H

#include <switchcl/compute.h>

// A zeroed struct, or NULL, gives the defaults.
typedef struct {
  const swcl_scalar *alpha, *beta; // 1 and 0 if NULL
  const char *backend;             // "auto", "native" or "clblast"
  const char *math;                // "exact", or for f32 on tensor cores "tf32" or "split"
  const char *kernel;              // for tuners: a family and any of its parameters, "cpu MR=4"
  bool conjugate_a, conjugate_b;   // use the complex conjugate of that operand
} swcl_gemm_options;

// Computes c = alpha * a * b + beta * c, as reference BLAS does. Operands may have any strides, and
// c may overlap a or b. Dimensions before the last two count a batch of matrices, and are
// broadcast. With one dimension, a is a row and b is a column. c has the type of a and b, but may
// be f32 if they are f16 or bf16. A call that fails with SWCL_MEMORY may be repeated.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_gemm(const swcl_array *a, const swcl_array *b, swcl_array *c,
                               const swcl_gemm_options *options, swcl_error *error);

// Creates an array with the shape of a * b and uninitialised elements. The caller releases `*c`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_gemm_result(const swcl_array *a, const swcl_array *b, swcl_dtype dtype,
                                      swcl_array **c, swcl_error *error);

typedef struct {
  char kernel[1024];        // in the form that swcl_gemm_options takes
  char record[4096];        // the tuning record that chose it, or ""
  char type[24], shape[48]; // the type and the shape class under which records are stored
  char skipped[4096];       // a line for each damaged or outdated record, with the reason
} swcl_gemm_choice;

// Fills the caller's `choice` with the kernel that swcl_gemm would try first for these arguments.
// It builds and runs nothing. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_gemm_explain(const swcl_array *a, const swcl_array *b,
                                       const swcl_array *c, const swcl_gemm_options *options,
                                       swcl_gemm_choice *choice, swcl_error *error);

typedef struct {
  const char *name; // NULL ends a list
  int count, values[12];
} swcl_gemm_parameter;

// Returns the name of kernel family number `index`, or NULL past the last one. `*parameters` lists
// the values that each of its parameters may take. Both are static. Use swcl_gemm_explain to learn
// whether a combination of values suits a product. Thread-safe. Since 0.1.0.
SWCL_API const char *swcl_gemm_family(size_t index, const swcl_gemm_parameter **parameters);

#endif
