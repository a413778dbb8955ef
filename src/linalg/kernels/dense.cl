// What the kernels of dense linear algebra start with, after prelude.cl: arithmetic that is written
// once for four types, and matrices as parameters.
//
//   WIDE      1 for f64 and c128
//   COMPLEX   1 for c64 and c128
//
// Scalars are added, subtracted, negated and multiplied by a REAL with the operators.

#define UNROLLED_FOR _Pragma("unroll") for

// A number that lies outside TINY to 1 / TINY is scaled before its reciprocal is taken.
#if WIDE
#define REAL double
#define TINY 0x1p-400
#else
#define REAL float
#define TINY 0x1p-40f
#endif

// A power of two that moves a magnitude away from overflow and underflow.
INLINE REAL scale_for(REAL size) { return size < TINY ? 1 / TINY : size > 1 / TINY ? TINY : 1; }

#if COMPLEX
#define SCALAR JOIN(REAL, 2)
INLINE SCALAR from_real(REAL x) { return (SCALAR)(x, 0); }
INLINE REAL real_part(SCALAR z) { return z.x; }
INLINE REAL imaginary_part(SCALAR z) { return z.y; }
INLINE SCALAR conjugate(SCALAR z) { return (SCALAR)(z.x, -z.y); }
INLINE REAL abs1(SCALAR z) { return fabs(z.x) + fabs(z.y); }
INLINE REAL abs_max(SCALAR z) { return fmax(fabs(z.x), fabs(z.y)); }
INLINE REAL abs_squared(SCALAR z) { return z.x * z.x + z.y * z.y; }
INLINE bool is_zero(SCALAR z) { return z.x == 0 && z.y == 0; }
INLINE bool is_finite(SCALAR z) { return isfinite(z.x) & isfinite(z.y); }

INLINE SCALAR multiply(SCALAR a, SCALAR b) {
  return (SCALAR)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
INLINE SCALAR add_product(SCALAR sum, SCALAR a, SCALAR b) {
  return (SCALAR)(sum.x + a.x * b.x - a.y * b.y, sum.y + a.x * b.y + a.y * b.x);
}
// For alpha and beta. A real factor must not turn an infinite part into NaN by multiplying it by 0.
INLINE SCALAR times_factor(SCALAR factor, SCALAR z) {
  return factor.y == 0 ? factor.x * z : multiply(factor, z);
}

// Smith's method, on operands that are scaled so that only the quotient itself can overflow.
INLINE SCALAR divide(SCALAR a, SCALAR b) {
  if (b.y == 0) return a / b.x;
  const REAL scale = scale_for(abs_max(b)), room = abs_max(a) * scale > 1 / TINY ? 2 : 1;
  a *= scale / room;
  b *= scale;
  if (fabs(b.x) < fabs(b.y)) a = (SCALAR)(a.y, -a.x), b = (SCALAR)(b.y, -b.x);
  const REAL ratio = b.y / b.x;
  return (SCALAR)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio) * room;
}
#else
#define SCALAR REAL
INLINE SCALAR from_real(REAL x) { return x; }
INLINE REAL real_part(SCALAR x) { return x; }
INLINE REAL imaginary_part(SCALAR x) { return 0; }
INLINE SCALAR conjugate(SCALAR x) { return x; }
INLINE REAL abs1(SCALAR x) { return fabs(x); }
INLINE REAL abs_max(SCALAR x) { return fabs(x); }
INLINE REAL abs_squared(SCALAR x) { return x * x; }
INLINE bool is_zero(SCALAR x) { return x == 0; }
// These are macros, so that they take vectors of real numbers too.
#define is_finite(x) isfinite(x)
#define multiply(a, b) ((a) * (b))
#define add_product(sum, a, b) ((sum) + (a) * (b))
#define times_factor(factor, x) ((factor) * (x))
#define divide(a, b) ((a) / (b))
#endif

#define subtract_product(sum, a, b) add_product(sum, -(a), b)
INLINE SCALAR conjugate_if(bool wanted, SCALAR z) { return wanted ? conjugate(z) : z; }

// Two parameters, for which the host passes SWCL_MATRIX_RAW. `const MATRIX(a)` is only read.
#define MATRIX(m) global SCALAR *m##_memory, intmax8 m##_layout
#define BATCH(m) m##_layout.s0
#define ROWS(m) m##_layout.s1
#define COLUMNS(m) m##_layout.s2
#define BATCH_STRIDE(m) m##_layout.s3
#define ROW_STRIDE(m) m##_layout.s4
#define COLUMN_STRIDE(m) m##_layout.s5
// Element (i, j) of matrix number z, and its index in the matrix's memory.
#define AT(m, z, i, j) m##_memory[PLACE_IN(m##_layout, z, i, j)]
#define PLACE(m, z, i, j) PLACE_IN(m##_layout, z, i, j)
#define PLACE_IN(layout, z, i, j)                                                                  \
  (layout.s6 + (intmax)(z)*layout.s3 + (intmax)(i)*layout.s4 + (intmax)(j)*layout.s5)

// Declares the matrix z, row i and column j of m, in a kernel with a work-item per element.
#define FIND_ELEMENT(m)                                                                            \
  const intmax line = GLOBAL_ID / COLUMNS(m), z = line / ROWS(m);                                  \
  const intmax i = line - z * ROWS(m), j = GLOBAL_ID - line * COLUMNS(m);                          \
  if (z >= BATCH(m)) return
