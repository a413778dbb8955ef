// Reading and writing the elements that masks and arrays of indices choose, as NumPy's advanced
// indexing does. docs/indexing.md has the rules. take, put, sort and their kin are rows of the
// table in operations.h.
#ifndef SWITCHCL_SUBSCRIPTS_H
#define SWITCHCL_SUBSCRIPTS_H

#include <switchcl/array.h>

// An array of integers stands for one dimension, and a bool array, or mask, for as many as it has.
typedef struct {
  const swcl_array *array;
  swcl_slice slice; // for one dimension, if `array` is NULL; it always counts from 0
} swcl_subscript;

// Copies the elements that the subscripts choose to a new array. They stand for the first
// dimensions, and at least one must be an array. Its indices count from `origin`, which is 0 or 1,
// or back from -1. One that is out of range is SWCL_ARGUMENT. It waits for the device. The caller
// releases `*result`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_array_gather(const swcl_array *array, const swcl_subscript *subscripts,
                                       size_t count, int64_t origin, swcl_array **result,
                                       swcl_error *error);

// Sets those elements to `values`, which are broadcast and converted as by swcl_array_set. If an
// index is repeated, its last value stays. If one is out of range, nothing is written. All the
// arrays stay the caller's. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_array_scatter(swcl_array *array, const swcl_subscript *subscripts,
                                        size_t count, int64_t origin, const swcl_operand *values,
                                        swcl_error *error);

#endif
