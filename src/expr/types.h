// The rule for mixed types, as docs/arrays.md gives it.
#pragma once

#include "array/dtype.h"

typedef enum { SWCL_TRUTHS, SWCL_INTEGERS, SWCL_REALS, SWCL_COMPLEXES } swcl_category;

typedef struct {
  swcl_dtype dtype;
  bool weak; // a host's number, or made of such: it has a category, but yields on the size
} swcl_type;

swcl_category swcl_category_of(swcl_dtype dtype);
// The type that a category has when nothing else decides. `wide` asks for double precision.
swcl_dtype swcl_category_default(swcl_category category, bool wide);

swcl_type swcl_type_of_scalar(const swcl_scalar *scalar, bool wide);
swcl_status swcl_promote(swcl_type a, swcl_type b, swcl_type *common, swcl_error *error);

static inline bool swcl_is_wide(swcl_dtype dtype) { return swcl_dtypes[dtype].part == SWCL_F64; }
static inline bool swcl_is_int64(swcl_dtype dtype) {
  return dtype == SWCL_I64 || dtype == SWCL_U64;
}
static inline bool swcl_is_unsigned(swcl_dtype dtype) {
  return swcl_dtypes[dtype].kind == SWCL_UNSIGNED;
}
// The unsigned type with the size of an element, which has at most 8 bytes.
static inline swcl_dtype swcl_bits_of(swcl_dtype dtype) {
  size_t size = swcl_dtypes[dtype].size;
  return size == 1 ? SWCL_U8 : size == 2 ? SWCL_U16 : size == 4 ? SWCL_U32 : SWCL_U64;
}
// The type that a kernel computes in.
static inline swcl_dtype swcl_working(swcl_dtype dtype) {
  return dtype == SWCL_F16 || dtype == SWCL_BF16 ? SWCL_F32 : dtype;
}
