// What symmetric and Hermitian matrices need around GEMM. Each kernel has a work-item per element.

// Writes out the whole matrix that one triangle of a stands for.
kernel void mirror(const MATRIX(a), MATRIX(whole), int upper, int hermitian, GRID) {
  FIND_ELEMENT(whole);
  const bool stored = upper ? i <= j : i >= j;
  const SCALAR element = AT(a, z, stored ? i : j, stored ? j : i);
  AT(whole, z, i, j) = hermitian && i == j ? from_real(real_part(element))
                                           : conjugate_if(hermitian && !stored, element);
}

// c = blocks + beta * c, in one triangle of the square blocks along the diagonal of c. In `blocks`
// they lie one below the other, and they are read only if `adds`.
kernel void merge(const MATRIX(blocks), MATRIX(c), SCALAR beta, int upper, int hermitian, int adds,
                  GRID) {
  FIND_ELEMENT(blocks);
  const intmax column = i - i % COLUMNS(blocks) + j;
  if (column >= COLUMNS(c) || (upper ? column < i : column > i)) return;
  SCALAR sum = adds ? AT(blocks, z, i, j) : 0;
  if (!is_zero(beta)) sum += times_factor(beta, AT(c, z, i, column));
  AT(c, z, i, column) = hermitian && column == i ? from_real(real_part(sum)) : sum;
}
