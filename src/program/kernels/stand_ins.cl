// Stands in for the built-in functions that take a pointer. Clover on llvmpipe aborts on the real
// ones when Mesa is built with LLVM 15, as Debian 12's is.

// Our kernels take the least and the greatest only of unsigned numbers.
#define atomic_inc(p) __sync_fetch_and_add(p, 1)
#define atomic_xchg __sync_swap
#define atomic_min __sync_fetch_and_umin
#define atomic_max __sync_fetch_and_umax

#define sincos(x, cosine) (*(cosine) = cos(x), sin(x))

// The rest is vloadN, vstoreN and their forms for halves, an element at a time.
#define STAND_IN __attribute__((always_inline, overloadable))

#define JOIN_HALVES(T, part, whole)                                                                \
  STAND_IN T##whole swcl_join(T##part low, T##part high) { return (T##whole)(low, high); }
#define JOINS(T) JOIN_HALVES(T, , 2) JOIN_HALVES(T, 2, 4) JOIN_HALVES(T, 4, 8) JOIN_HALVES(T, 8, 16)
JOINS(ushort)
JOINS(float)
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
JOINS(double)
#endif

// The exponents of a float and a half differ by 112, and their fractions by 13 bits.
STAND_IN float swcl_from_half(uint bits) {
  uint size = bits & 0x7FFF;
  uint wide = size < 0x400    ? as_uint(size * 0x1p-24f)
              : size < 0x7C00 ? (size << 13) + (112 << 23)
                              : size << 13 | 0x7F800000;
  return as_float(wide | (bits & 0x8000) << 16);
}

STAND_IN ushort swcl_to_half(float x) {
  uint moved = as_uint(fabs(x)) - (112 << 23);
  uint size = isnan(x)             ? 0x7E00
              : fabs(x) >= 65520   ? 0x7C00
              : fabs(x) < 0x1p-14f ? (uint)rint(fabs(x) * 0x1p24f)
                                   : (moved + 0xFFF + (moved >> 13 & 1)) >> 13;
  return size | (as_uint(x) >> 16 & 0x8000);
}

#define HALVES_IN(space)                                                                           \
  STAND_IN float swcl_get_half(space const half *p) {                                              \
    return swcl_from_half(*(space const ushort *)p);                                               \
  }                                                                                                \
  STAND_IN void swcl_put_half(float x, space half *p) { *(space ushort *)p = swcl_to_half(x); }
HALVES_IN(global)
HALVES_IN(private)

#define swcl_get(p) (*(p))
#define swcl_put(x, p) (*(p) = (x))
#define GET_2(get, p) swcl_join(get(p), get(p + 1))
#define GET_4(get, p) swcl_join(GET_2(get, p), GET_2(get, p + 2))
#define GET_8(get, p) swcl_join(GET_4(get, p), GET_4(get, p + 4))
#define GET_16(get, p) swcl_join(GET_8(get, p), GET_8(get, p + 8))
#define PUT_2(put, v, p) (put(v.lo, p), put(v.hi, p + 1))
#define PUT_4(put, v, p) (PUT_2(put, v.lo, p), PUT_2(put, v.hi, p + 2))
#define PUT_8(put, v, p) (PUT_4(put, v.lo, p), PUT_4(put, v.hi, p + 4))
#define PUT_16(put, v, p) (PUT_8(put, v.lo, p), PUT_8(put, v.hi, p + 8))
#define GET_N(n, get, offset, p) GET_##n(get, (p) + n * (offset))
#define PUT_N(n, put, v, offset, p)                                                                \
  do {                                                                                             \
    const __typeof__(v) whole_ = (v);                                                              \
    PUT_##n(put, whole_, (p) + n * (offset));                                                      \
  } while (0)

#define vload2(offset, p) GET_N(2, swcl_get, offset, p)
#define vload4(offset, p) GET_N(4, swcl_get, offset, p)
#define vload8(offset, p) GET_N(8, swcl_get, offset, p)
#define vload16(offset, p) GET_N(16, swcl_get, offset, p)
#define vstore2(v, offset, p) PUT_N(2, swcl_put, v, offset, p)
#define vstore4(v, offset, p) PUT_N(4, swcl_put, v, offset, p)
#define vstore8(v, offset, p) PUT_N(8, swcl_put, v, offset, p)
#define vstore16(v, offset, p) PUT_N(16, swcl_put, v, offset, p)
#define vload_half(offset, p) swcl_get_half((p) + (offset))
#define vload_half2(offset, p) GET_N(2, swcl_get_half, offset, p)
#define vload_half4(offset, p) GET_N(4, swcl_get_half, offset, p)
#define vload_half8(offset, p) GET_N(8, swcl_get_half, offset, p)
#define vload_half16(offset, p) GET_N(16, swcl_get_half, offset, p)
#define vstore_half(x, offset, p) swcl_put_half(x, (p) + (offset))
#define vstore_half2(v, offset, p) PUT_N(2, swcl_put_half, v, offset, p)
#define vstore_half4(v, offset, p) PUT_N(4, swcl_put_half, v, offset, p)
#define vstore_half8(v, offset, p) PUT_N(8, swcl_put_half, v, offset, p)
#define vstore_half16(v, offset, p) PUT_N(16, swcl_put_half, v, offset, p)
#define vstore_half_rte vstore_half
#define vstore_half4_rte vstore_half4
