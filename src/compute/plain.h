// OpenCL C's built-in numbers and vectors, such as int and float3.
#pragma once

#include "compute/dtype.h"

typedef struct {
  swcl_dtype dtype; // of a component
  size_t width;     // how many components; 0 if it is no such type
} swcl_plain;

enum { SWCL_PLAIN_CODES = 32 * SWCL_DTYPE_COUNT };

static inline unsigned swcl_plain_code(swcl_plain type) {
  return type.width ? 32 * (unsigned)type.dtype + (unsigned)type.width : 0;
}
// These two give a width of 0 for what stands for no such type.
swcl_plain swcl_plain_decode(unsigned code);
swcl_plain swcl_plain_parse(const char *name);

typedef struct {
  char text[16];
} swcl_plain_name;
swcl_plain_name swcl_plain_format(swcl_plain type);

// Its size, which is also its alignment. Three components take the room of four.
static inline size_t swcl_plain_size(swcl_plain type) {
  return swcl_dtypes[type.dtype].size * (type.width == 3 ? 4 : type.width);
}

// Refuses an array of `elements` for a pointer to components of type `wanted`.
swcl_status swcl_plain_accept(swcl_dtype wanted, swcl_dtype elements, swcl_error *error);
