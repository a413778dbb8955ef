// Makes results from factors and their pivots. Each kernel has a work-item for each element of x.

// Rows of b in the order of the pivots. `apart` is 0 if the batch shares one order.
kernel void reorder(MATRIX(x), global const int *order, const MATRIX(b), int apart, GRID) {
  FIND_ELEMENT(x);
  AT(x, z, i, j) = AT(b, z, order[z * apart + i], j);
}

// The same for an identity matrix, or with `turned` the transpose of that.
kernel void permutation(MATRIX(x), global const int *order, int turned, GRID) {
  FIND_ELEMENT(x);
  AT(x, z, i, j) = from_real(order[z * ROWS(x) + (turned ? j : i)] == (turned ? i : j));
}

kernel void unpack(MATRIX(x), const MATRIX(lu), int upper, GRID) {
  FIND_ELEMENT(x);
  AT(x, z, i, j) = (i <= j) == upper ? AT(lu, z, i, j) : from_real(i == j);
}

// x = offset + list, or with `backward`, offset - list for the entries that are not 0.
kernel void count_from(global intmax *x, global const int *list, intmax8 sizes, GRID) {
  const intmax count = sizes.s0, first = sizes.s1, step = sizes.s2, offset = sizes.s3;
  if (GLOBAL_ID >= count) return;
  const int entry = list[first + GLOBAL_ID * step], backward = sizes.s4;
  x[GLOBAL_ID] = !backward ? (uintmax)offset + entry : entry ? offset - entry : 0;
}

// Oclgrind's ldexp is wrong for a vector with one exponent.
#define SHIFTED(number, exponent) ldexp(number, (EXPONENTS)(exponent))
#if COMPLEX
#define EXPONENTS int2
#else
#define EXPONENTS int
#endif

// Moves a power of two from a number to `exponent`, so that its larger part lies in [1, 2).
INLINE SCALAR normalise(SCALAR number, intmax *exponent) {
  const int own = is_finite(number) && !is_zero(number) ? ilogb(abs_max(number)) : 0;
  *exponent += own;
  return SHIFTED(number, -own);
}

#if WIDE
#define LN2 M_LN2
#else
#define LN2 M_LN2_F
#endif

// A device's division need not be exact, but a real sign must be.
INLINE SCALAR direction(SCALAR number, REAL size) {
  return imaginary_part(number) == 0 && size > 0 ? from_real(sign(real_part(number)))
                                                 : number / size;
}

// `roots` has the square root of each matrix's scale. With `logarithm`, x gets the sign, and that
// root gives way to the logarithm.
kernel void determinant(MATRIX(x), const MATRIX(lu), global const int *swaps, global REAL *roots,
                        int logarithm, GRID) {
  FIND_ELEMENT(x);
  SCALAR product = from_real(1);
  intmax exponent = 2 * ilogb(roots[z]) * ROWS(lu);
  for (intmax k = 0; k < ROWS(lu); k++) {
    const SCALAR pivot = normalise(AT(lu, z, k, k), &exponent);
    product =
        normalise(multiply(product, swaps[z * ROWS(lu) + k] == k ? pivot : -pivot), &exponent);
  }
  const REAL size = COMPLEX ? sqrt(abs_squared(product)) : abs1(product);
  const SCALAR value = logarithm
                           ? direction(product, size)
                           : SHIFTED(product, (int)clamp(exponent, (intmax)-4096, (intmax)4096));
  AT(x, z, 0, 0) = is_zero(product) ? from_real(0) : value;
  roots[z] = log(size) + exponent * LN2;
}
