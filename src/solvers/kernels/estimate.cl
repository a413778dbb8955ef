// How near a matrix is to a singular one: a test of its pivots, and the steps between the solves of
// a condition estimate; see substitute.c.
//
//   SPAN          columns that a work-item sums
//   NOTES, PIVOT  as in operands.cl

INLINE REAL modulus(SCALAR z) { return COMPLEX ? hypot(real_part(z), imaginary_part(z)) : abs1(z); }
// It keeps a NaN.
INLINE REAL larger(REAL x, REAL y) { return x > y || isnan(x) ? x : y; }

// Declares the matrix z, and the `count` columns from `first` on that the work-item takes.
#define FIND_COLUMNS                                                                               \
  const intmax spans = (COLUMNS(a) + SPAN - 1) / SPAN;                                             \
  const intmax z = GLOBAL_ID / spans, first = GLOBAL_ID % spans * SPAN;                            \
  const int count = SPAN == 1 ? 1 : min((intmax)SPAN, COLUMNS(a) - first);                         \
  if (z >= BATCH(a)) return

INLINE void sum_rows(global const SCALAR *row, intmax stride, intmax rows, int count, REAL *sums) {
  for (int j = 0; j < SPAN; j++) sums[j] = 0;
#if SPAN == 1
#pragma unroll 16
#endif
  for (intmax i = 0; i < rows; i++, row += stride)
    for (int j = 0; j < count; j++) sums[j] += modulus(row[j]);
}

kernel void sum_columns(const MATRIX(a), global REAL *sums, GRID) {
  FIND_COLUMNS;
  REAL own[SPAN];
  sum_rows(&AT(a, z, 0, first), ROW_STRIDE(a), ROWS(a), count, own);
  for (int j = 0; j < count; j++) sums[z * COLUMNS(a) + first + j] = own[j];
}

#if WIDE
#define ROUNDING 0x1p-51
#else
#define ROUNDING 0x1p-22f
#endif

// Rounding seldom leaves the pivot of a singular matrix at zero. So this notes, as operands.cl
// does, any pivot of packed factors that is within four roundings of the terms that were taken from
// it. Scaling rows or columns does not change that. No element of L is as large as 2, so the sum of
// a column clears most pivots without a walk across the rows.
kernel void find_lost_pivots(const MATRIX(a), global uint *notes, intmax matrices, GRID) {
  FIND_COLUMNS;
  REAL bounds[SPAN];
  sum_rows(&AT(a, z, 0, first), ROW_STRIDE(a), first + count, count, bounds);
  for (intmax k = first; k < first + count; k++) {
    const REAL pivot = modulus(AT(a, z, k, k));
    if (pivot > 2 * ROUNDING * bounds[k - first]) continue;
    REAL noise = 0;
    for (intmax j = 0; j < k; j++)
      noise += ROUNDING * modulus(AT(a, z, k, j)) * modulus(AT(a, z, j, k));
    if (!(pivot <= noise)) continue;
    atomic_max(notes + 1 + z * NOTES + PIVOT, (uint)(COLUMNS(a) - k));
    atomic_max(notes, (uint)(matrices - z));
  }
}

INLINE REAL column_norm(const MATRIX(x), intmax z, int column) {
  REAL sum = 0;
  for (intmax i = 0; i < ROWS(x); i++) sum += modulus(AT(x, z, i, column));
  return sum;
}

// A work-item takes a matrix. It reads the solution that x holds, and leaves the next right-hand
// side there. Those have the size of the root of a's norm, which keeps both far from overflow.
// After step 0, the first of a matrix's sums is that norm, and `results` has the largest solution.
kernel void advance(MATRIX(x), global REAL *sums, global REAL *results, int step, int last, GRID) {
  const intmax z = GLOBAL_ID, n = ROWS(x);
  if (z >= BATCH(x)) return;
  REAL norm = sums[z * n];
  for (intmax i = 1; i < n && step == 0; i++) norm = larger(norm, sums[z * n + i]);
  sums[z * n] = norm;
  const REAL root = sqrt(norm);

  if (step == 0) { // The second column catches the matrices that mislead the search.
    for (intmax i = 0; i < n; i++) {
      const REAL rising = n == 1 ? 1 : (1 + (REAL)i / (n - 1)) * 2 / 3;
      AT(x, z, i, 0) = from_real(root / n);
      AT(x, z, i, 1) = from_real((i % 2 ? -root : root) / n * rising);
    }
  } else if (step % 2) {
    const REAL found = larger(column_norm(x_memory, x_layout, z, 0),
                              step == 1 ? column_norm(x_memory, x_layout, z, 1) : results[z]);
    const REAL reciprocal = found > 0 ? 1 / (found * root) : 0;
    results[z] = step != last ? found : isfinite(norm) ? reciprocal : NAN;
    for (intmax i = 0; i < n && step != last; i++) {
      const SCALAR element = AT(x, z, i, 0);
      AT(x, z, i, 0) = is_zero(element) ? from_real(root) : element / modulus(element) * root;
    }
  } else {
    intmax steepest = 0;
    REAL slope = 0;
    for (intmax i = 0; i < n; i++) {
      const REAL size = modulus(AT(x, z, i, 0));
      if (size > slope) slope = size, steepest = i;
    }
    for (intmax i = 0; i < n; i++) AT(x, z, i, 0) = from_real(i == steepest ? root : 0);
  }
}
