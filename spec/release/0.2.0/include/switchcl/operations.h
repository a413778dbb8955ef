// The table of operations on arrays, and one entry point that runs any of them. A binding can make
// its functions from this table, and so gain each new operation. docs/operations.md lists the rows.
//
// Indices and axes count from 0.
#ifndef SWITCHCL_OPERATIONS_H
#define SWITCHCL_OPERATIONS_H

#include <switchcl/array.h>

// ---- The table

// A row of the table. Only the library makes these, and later releases may add fields at the end.
typedef struct {
  const char *name;          // such as "sum" or "linalg.solve"
  const char *family;        // such as "elementwise", "reduction" or "shape"
  const char *documentation; // full sentences, which name parameters `thus`
  size_t operand_count;      // its first parameters are operands, and the rest are options
  size_t result_count;       // at most; with 0, it changes its first operand
} swcl_operation;

// Later releases may add types. A binding should leave out an operation that has one it does not
// know.
typedef enum {
  // Operands
  SWCL_TAKES_ARRAY,
  SWCL_TAKES_ARRAY_OR_NUMBER,
  SWCL_TAKES_ARRAYS, // one or more, which are all the remaining operands
  // Options, with the type of their field
  SWCL_TAKES_AXIS,     // swcl_axis_list, with one axis
  SWCL_TAKES_AXES,     // swcl_axis_list
  SWCL_TAKES_SIZES,    // swcl_size_list
  SWCL_TAKES_NEW_AXIS, // swcl_axis_list, with one axis of a result that has one more dimension
  SWCL_TAKES_PAIRS,    // swcl_size_list, with two sizes for each dimension, or two for all
  SWCL_TAKES_NUMBER,   // const swcl_scalar *
  SWCL_TAKES_SLICES,   // swcl_slice_list
  SWCL_TAKES_FLAG,     // bool
  SWCL_TAKES_DTYPE,    // const swcl_dtype *
  SWCL_TAKES_WORD,     // const char *, which the operation checks
  SWCL_TAKES_OUTPUT,   // swcl_array *
  SWCL_TAKES_INTEGER,  // const int64_t *
  SWCL_TAKES_NORM      // const swcl_norm *
} swcl_operation_takes;

// An operand or an option. Only the library makes these, and later releases may add fields.
typedef struct {
  const char *name;  // "axis"
  const char *label; // "the axis", for messages
  const char *documentation;
  swcl_operation_takes takes;
  // An operation lists its parameters in this order. The last two kinds may be left out; a host
  // should take the first two by position, and SWCL_GIVEN_BY_NAME only by name.
  enum { SWCL_GIVEN_ALWAYS, SWCL_GIVEN_BY_POSITION, SWCL_GIVEN_BY_NAME } given;
  size_t offset; // of an option's field in swcl_operation_options
} swcl_operation_parameter;

// Returns operation number `index`, or NULL past the last. Numbers may differ between releases.
// The result is static and belongs to the library. Thread-safe. Since 0.2.0.
SWCL_API const swcl_operation *swcl_operation_at(size_t index);

// Returns the operation of that name, or NULL if there is none. The result is static and belongs to
// the library. Thread-safe. Since 0.2.0.
SWCL_API const swcl_operation *swcl_operation_find(const char *name);

// Returns parameter number `index` of an operation, or NULL past the last. The result is static and
// belongs to the library. Thread-safe. Since 0.2.0.
SWCL_API const swcl_operation_parameter *
swcl_operation_parameter_at(const swcl_operation *operation, size_t index);

// ---- Running an operation

// A list whose `items` is NULL has been left out, which differs from an empty list.
typedef struct {
  const size_t *items;
  size_t count;
} swcl_axis_list;

typedef struct {
  const int64_t *items;
  size_t count;
} swcl_size_list;

typedef struct {
  const swcl_slice *items;
  size_t count;
} swcl_slice_list;

// A norm that has a name, such as "fro", or if that is NULL the p-norm.
typedef struct {
  const char *name;
  double p;
} swcl_norm;

// The options of every operation. A field that is zero has been left out.
typedef struct {
  size_t size;    // sizeof(swcl_operation_options)
  int64_t origin; // the index of a first element, where a result holds indices, as argmin's does
  bool keep;
  swcl_axis_list axes;  // the parameters "axis", "axes" and "order"
  swcl_size_list shape; // also "widths", "shift", "repeats" and "n"
  swcl_slice_list slices;
  const swcl_dtype *dtype;
  swcl_array *out;
  const int64_t *ddof;
  const char *mode;
  const int64_t *offset;
  const swcl_scalar *value;
  const char *method;
  const int64_t *k, *minlength;
  bool add, descending, smallest, counts, right;
  const char *math;
  const swcl_norm *ord;
  bool lower, upper, unit_diagonal, vector, estimate, unchecked;
} swcl_operation_options;

// Runs an operation, which must come from swcl_operation_at or swcl_operation_find; NULL is
// refused. `options` may be NULL. An option that the operation does not take is refused too, but
// any takes `origin`.
//
// `results` has room for the operation's result_count arrays, which are the caller's to release.
// They are NULL after a failure. So is a result that was written to `out`, and so are the last ones
// where a call gives fewer. The operands and the options stay the caller's. A call that fails with
// SWCL_MEMORY has changed no array, and may be repeated. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_operation_call(const swcl_operation *operation,
                                         const swcl_operand *operands, size_t count,
                                         const swcl_operation_options *options,
                                         swcl_array **results, swcl_error *error);

#endif
