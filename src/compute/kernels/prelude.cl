// What the array operations' kernels and GEMM's start with.
//
//   WIDE  1 if double is used

#if WIDE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define INLINE static inline __attribute__((always_inline))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// Rounds a float's bits, or a vector of them, to those of the nearest even bf16. Rounding could
// carry a NaN's bits into infinity, so a NaN is set apart.
#define BF16_BITS(bits)                                                                            \
  ((((bits)&0x7FFFFFFFu) > 0x7F800000u ? (bits) | 0x400000u                                        \
                                       : (bits) + 0x7FFFu + ((bits) >> 16 & 1u)) >>                \
   16)
