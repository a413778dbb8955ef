// Octave's numeric classes as the library's element types, and host values of them.
#pragma once

#include "array.h"

#include <cmath>

namespace switchcl {

inline bool is_complex(swcl_dtype type) { return type == SWCL_C64 || type == SWCL_C128; }
inline bool is_single(swcl_dtype type) { return type == SWCL_F32 || type == SWCL_C64; }
inline bool is_double(swcl_dtype type) { return type == SWCL_F64 || type == SWCL_C128; }
inline bool is_float(swcl_dtype type) { return is_single(type) || is_double(type); }
inline bool is_integer(swcl_dtype type) { return type >= SWCL_I8 && type <= SWCL_U64; }
inline bool is_unsigned(swcl_dtype type) { return type >= SWCL_U8 && type <= SWCL_U64; }
inline bool is_wide(swcl_dtype type) { return type == SWCL_I64 || type == SWCL_U64; }

// The real or the complex float with the precision of `type`, which is double unless it is single.
inline swcl_dtype float_like(swcl_dtype type, bool complex) {
  if (is_single(type)) return complex ? SWCL_C64 : SWCL_F32;
  return complex ? SWCL_C128 : SWCL_F64;
}

// The least number that is too large for an integer type.
inline double ceiling_of(swcl_dtype type) {
  return std::ldexp(1, 8 * static_cast<int>(swcl_dtype_size(type)) - !is_unsigned(type));
}

std::string class_of(swcl_dtype type); // "single" for SWCL_F32 and SWCL_C64
swcl_dtype dtype_named(const std::string &name);
// Of a gpuArray or a host value. Raises for one that a device cannot hold.
swcl_dtype dtype_of(const octave_value &value);

// A host value as an array of one type, converted by Octave. It is never narrowed to a real one.
struct host_array {
  std::shared_ptr<void> owner; // of the elements, which a scalar `value` does not keep
  const void *elements;
  octave_value value;
};
host_array on_host(const octave_value &value, swcl_dtype type);

array upload(const octave_value &value, swcl_dtype type, swcl_device *device);
octave_value download(const array &from);
swcl_scalar scalar_of(const octave_value &value, swcl_dtype type);

// A small host value of the same class: a scalar for a scalar, else 2x2. What Octave does with it
// says whether an operation is defined, and what class its result has.
octave_value sample_of(swcl_dtype type, bool scalar = true);

} // namespace switchcl
