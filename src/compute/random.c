#include "compute/random.h"

// SplitMix64 (Steele, Lea and Flood, 2014): this mix of a counter that steps by GOLDEN.
#define GOLDEN UINT64_C(0x9E3779B97F4A7C15)

static uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}

void swcl_random_fill(swcl_dtype dtype, uint64_t seed, uint64_t first, size_t count, void *out) {
  const swcl_dtype_traits *traits = &swcl_dtypes[dtype];
  // A float takes only as many bits as it can hold, so that none is rounded up to 1.
  int width = traits->significand  ? traits->significand
              : dtype == SWCL_BOOL ? 1
                                   : 8 * (int)traits->size;
  double scale = traits->significand ? 1 / (double)(UINT64_C(1) << width) : 0;
  uint64_t counter = mix(seed + GOLDEN) + first * GOLDEN;
  swcl_error impossible;
  for (size_t i = 0; i < count; i++) {
    uint64_t bits = mix(counter += GOLDEN);
    int64_t top = traits->kind == SWCL_SIGNED ? (int64_t)bits >> (64 - width)
                                              : (int64_t)(bits >> (64 - width));
    swcl_scalar value = {.kind = traits->kind, .re = (double)top * scale, .integer = top};
    if (dtype == SWCL_F32)
      ((float *)out)[i] = (float)value.re;
    else if (dtype == SWCL_F64)
      ((double *)out)[i] = value.re;
    else
      swcl_scalar_store(&value, dtype, (char *)out + i * traits->size, &impossible);
  }
}
