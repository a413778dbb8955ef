// A few vectors times a matrix. Memory sets the pace, so each work-item reads WIDTH neighbouring
// elements of b at a time, and LANES work-items side by side read one stretch.
//
// If b is row-major, the lanes lie along n, and the LINES lines of a group take rows in turn. If it
// is transposed, they lie along k, and each line has a column to itself.
//
//   ROWS      m
//   ALIGNED   whole vectors of b, and of a if it is read in vectors, start at multiples of WIDTH

#define VECTOR SUMS(WIDTH)
#define ITEMS (LANES * LINES)
#define ROW_OF_A(r) (a + (r) * (A_TRANSPOSED ? 1 : A_LD))
#define FROM_A(r, p) GET(1, ROW_OF_A(r) + (p) * (A_TRANSPOSED ? A_LD : 1))

// The sums are no array of vectors, on which some compilers crash.
#define EACH_ROW(statement)                                                                        \
  do {                                                                                             \
    FOR_ROW(0, statement) FOR_ROW(1, statement) FOR_ROW(2, statement) FOR_ROW(3, statement)        \
  } while (0)
#define FOR_ROW(number, statement)                                                                 \
  if (number < ROWS) {                                                                             \
    const int r = number;                                                                          \
    VECTOR sum = sum##number;                                                                      \
    statement;                                                                                     \
    sum##number = sum;                                                                             \
  }

INLINE VECTOR get_vector(global const IN *from) {
  if (!ALIGNED) return GET(WIDTH, from);
  JOIN(IN, WIDTH) bits = *(global const JOIN(IN, WIDTH) *)from;
  return WIDEN(IN_KIND, WIDTH, bits);
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm(GEMM_PARAMETERS, JOINING GRID) {
  local SUM shares[ROWS * ITEMS * WIDTH];
  const int lane = get_local_id(0) % LANES, line = get_local_id(0) / LANES;
  const int span = B_TRANSPOSED ? LINES : LANES * WIDTH, groups = (N + span - 1) / span;
  const int left = GROUP_ID % groups * span;
  BEGIN_JOB((int)(GROUP_ID / groups));
  VECTOR sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
#define OWN(r) (shares + ((r)*ITEMS + get_local_id(0)) * WIDTH)

#if B_TRANSPOSED
  b += min(left + line, N - 1) * B_LD;
  const int whole = A_TRANSPOSED ? 0 : k / WIDTH * WIDTH;
#pragma unroll 4
  for (int p = lane * WIDTH; p < whole; p += LANES * WIDTH) {
    const VECTOR of_b = get_vector(b + p);
    EACH_ROW(sum += get_vector(ROW_OF_A(r) + p) * of_b);
  }
  EACH_ROW(STORE_SUMS(WIDTH, OWN(r), sum));
  for (int r = 0; r < ROWS; r++) {
    SUM total = OWN(r)[0];
    for (int p = whole + lane; p < k; p += LANES) total += FROM_A(r, p) * GET(1, b + p);
    for (int i = 1; i < WIDTH; i++) total += OWN(r)[i];
    OWN(r)[0] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int r = lane; r < ROWS && left + line < N; r += LANES) {
    SUM total = 0;
    for (int i = 0; i < LANES; i++) total += shares[(r * ITEMS + line * LANES + i) * WIDTH];
    put(c + r * C_LD + left + line, total, alpha, beta);
  }
#else
  const int column = left + lane * WIDTH;
  if (column + WIDTH <= N) {
#pragma unroll 8
    for (int p = line; p < k; p += LINES) {
      const VECTOR of_b = get_vector(b + p * B_LD + column);
      EACH_ROW(sum += FROM_A(r, p) * of_b);
    }
  }
  EACH_ROW(STORE_SUMS(WIDTH, OWN(r), sum));
  for (int r = 0; column + WIDTH > N && r < ROWS; r++)
    for (int i = 0; column + i < N; i++)
      for (int p = line; p < k; p += LINES)
        OWN(r)[i] += FROM_A(r, p) * GET(1, b + p * B_LD + column + i);
  barrier(CLK_LOCAL_MEM_FENCE);
  // With JOINS, the span is no wider than the group, and all work-items make the one pass.
  for (int j = get_local_id(0), pass = 0; JOINS ? pass < 1 : j < span; j += ITEMS, pass++) {
    SUM totals[4];
    UNROLLED_FOR (int r = 0; r < 4; r++) totals[r] = 0;
    UNROLLED_FOR (int r = 0; r < ROWS; r++)
      for (int i = 0; i < LINES; i++) totals[r] += shares[r * ITEMS * WIDTH + i * span + j % span];
    bool last;
    JOIN_SLICES(last, job_matrix * groups + left / span, totals, 4, ITEMS, shares, SYNC_GROUP);
    UNROLLED_FOR (int r = 0; r < ROWS; r++)
      if (last && j < span && left + j < N) put(c + r * C_LD + left + j, totals[r], alpha, beta);
  }
#endif
}
