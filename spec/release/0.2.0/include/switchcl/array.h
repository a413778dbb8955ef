// Computing with arrays: views, elementwise expressions and reductions. docs/arrays.md describes
// the functions, the expression language and the rule for mixed types. base.h explains ownership
// and thread safety.
//
// Indices and axes count from 0, and new arrays are row-major. A call that fails with SWCL_MEMORY
// has changed no array, and may be repeated.
#ifndef SWITCHCL_ARRAY_H
#define SWITCHCL_ARRAY_H

#include <switchcl/compute.h>

// ---- Shapes

// Selects `count` indices along one dimension: first, first + step, and so on. A step of 0 selects
// only `first`, and removes the dimension.
typedef struct {
  int64_t first, count, step;
} swcl_slice;

// Creates a view with one slice for each of the first `count` dimensions. The other dimensions stay
// whole. The caller releases `*view`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_slice(const swcl_array *array, const swcl_slice *slices,
                                      size_t count, swcl_array **view, swcl_error *error);

// Creates a view whose dimension i is the array's dimension order[i]. The caller releases `*view`.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_permute(const swcl_array *array, const size_t *order, size_t count,
                                        swcl_array **view, swcl_error *error);

// Gives the same elements another shape, in row-major order. The result is a view if strides can
// describe it, and otherwise a copy. One size may be -1, and is then computed from the others. The
// caller releases `*result`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_reshape(const swcl_array *array, size_t rank, const int64_t *shape,
                                        swcl_array **result, swcl_error *error);

// Joins arrays whose shapes differ only along `axis`. The result has their common type. The caller
// releases `*result`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_concatenate(const swcl_array *const *arrays, size_t count,
                                            size_t axis, swcl_array **result, swcl_error *error);

// ---- Filling. The elements are the same on every device.

// Fills the array with first, first + step, first + 2 * step and so on, in row-major order. Fails,
// and writes nothing, if the array's type would round two terms that are 1 or more apart to the
// same value. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_fill_range(swcl_array *array, const swcl_scalar *first,
                                           const swcl_scalar *step, swcl_error *error);

// Sets the elements whose last two indices are equal to 1, and the others to 0.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_fill_identity(swcl_array *array, swcl_error *error);

// Fills an array of a float or complex type with normal random numbers of mean 0 and variance 1.
// Each part of a complex number has that distribution. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_fill_normal(swcl_array *array, uint64_t seed, swcl_error *error);

typedef struct {
  size_t size; // sizeof(swcl_normal_options)
  // Let the device compute in the array's own precision. The numbers are the same but for rounding
  // errors, which depend on the device.
  bool fast;
} swcl_normal_options;

// Does what swcl_array_fill_normal does, with options, which may be NULL and stay the caller's.
// Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_array_fill_normal_with(swcl_array *array, uint64_t seed,
                                                 const swcl_normal_options *options,
                                                 swcl_error *error);

// Fills an array of an integer type or bool with uniform random integers from `low` to `high`, both
// included. It keeps none of its arguments. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_array_fill_integers(swcl_array *array, const swcl_scalar *low,
                                              const swcl_scalar *high, uint64_t seed,
                                              swcl_error *error);

// Fills an array of an integer type with first, first + 1 and so on, in a random order. The array
// stays the caller's. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_array_fill_permutation(swcl_array *array, int64_t first, uint64_t seed,
                                                 swcl_error *error);

// Fills the array with evenly spaced numbers from `first` to `last`, both included, in row-major
// order. For an integer type they are rounded down. It keeps none of its arguments.
// Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_array_fill_linspace(swcl_array *array, const swcl_scalar *first,
                                              const swcl_scalar *last, swcl_error *error);

// Sets how many elements a range or a random array of this device may have for the host to compute
// them, which spares building a kernel. The caller's `*previous` gets the old limit, unless
// `previous` is NULL. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_device_set_host_fill_limit(swcl_device *device, int64_t limit,
                                                     int64_t *previous, swcl_error *error);

// ---- Elementwise

// An operand is an array or a number. Leave both NULL for an output that the call should create.
typedef struct {
  const swcl_array *array;
  const swcl_scalar *scalar;
} swcl_operand;

enum { SWCL_MAX_OPERANDS = 16, SWCL_MAX_EXPRESSION = 16 << 10 };

// A parsed expression, such as "y = a * x + tanh(y)", or "x - row_mean(x)" with a reduction along
// the last axis. It belongs to no device and never changes, so threads may share it. Each device
// builds a kernel for it at first use, and keeps that kernel.
typedef struct swcl_expression swcl_expression;

// Parses `length` bytes of text. The caller releases `*expression`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_expression_parse(const char *text, size_t length,
                                           swcl_expression **expression, swcl_error *error);

// Releases an expression. Thread-safe. Since 0.1.0.
SWCL_API void swcl_expression_release(swcl_expression *expression);

typedef struct {
  const char *name;   // "" for the value of a last line that assigns nothing
  bool read, written; // `read` is true if its value before the call is used
} swcl_variable;

// Returns the expression's variables, in the order in which the text first names them, and sets
// `*count`. The expression owns the list. Thread-safe. Since 0.1.0.
SWCL_API const swcl_variable *swcl_expression_variables(const swcl_expression *expression,
                                                        size_t *count);

// Evaluates an expression, with one operand for each of its variables. Operands may overlap: all
// are read before any is written. `made` must have room for `count` pointers. For an output that
// was not given, made[i] is a new array, which the caller releases. The other entries are NULL.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_expression_run(const swcl_expression *expression,
                                         const swcl_operand *operands, size_t count,
                                         swcl_array **made, swcl_error *error);

// Applies one elementwise function, such as "add" or "tanh". The result is written to `into`. If
// that is NULL, `*made` is a new array with the result, which the caller releases.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_apply(const char *function, const swcl_operand *operands, size_t count,
                                swcl_array *into, swcl_array **made, swcl_error *error);

// Returns the name of elementwise function number `index` as a static string, and sets `*operands`
// to how many operands it takes. Returns NULL past the last function. Thread-safe. Since 0.1.0.
SWCL_API const char *swcl_function_name(size_t index, size_t *operands);

// Copies an array to a new one of another type. The caller releases `*result`. A float converted to
// an integer is truncated and saturates, and NaN becomes 0. An integer converted to another integer
// type wraps around. A complex number converted to a real type gives its real part.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_cast(const swcl_array *array, swcl_dtype dtype, swcl_array **result,
                                     swcl_error *error);

// Copies `from` into `to`, like swcl_array_assign, but broadcasts it to the shape of `to` and
// converts it to that type as the output of an expression is converted. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_array_set(swcl_array *to, const swcl_array *from, swcl_error *error);

// ---- Reductions

// A zeroed struct, or NULL, reduces the whole array.
typedef struct {
  const size_t *axes; // the axes to reduce; NULL for all
  size_t axis_count;
  bool keep;               // leave the reduced dimensions in the result, with size 1
  const swcl_dtype *dtype; // convert the elements to this first; also a sum's or product's type
  int64_t origin;          // the index that argmin and argmax give for the first element
} swcl_reduce_options;

// Reduces `a` to a new array. The caller releases `*result`.
//
// `reduction` is "sum", "prod", "mean", "min", "max", "argmin", "argmax", "any", "all" or "norm";
// one of "nanmin", "nanmax", "nanargmin" and "nanargmax", which ignore NaN; or "dot", which is the
// sum of conj(a) * b. `b` must be NULL except for "dot". An index in the result counts the reduced
// elements in row-major order. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_reduce(const char *reduction, const swcl_array *a, const swcl_array *b,
                                 const swcl_reduce_options *options, swcl_array **result,
                                 swcl_error *error);

// Computes the cumulative "sum", "prod", "min", "max", "nanmin" or "nanmax" along one axis. With no
// axis, it runs over all elements in row-major order, and the result has one dimension. The caller
// releases `*result`. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_scan(const char *reduction, const swcl_array *array,
                               const swcl_reduce_options *options, swcl_array **result,
                               swcl_error *error);

#endif
