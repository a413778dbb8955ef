// GEMM for any device with local memory. A group makes a BM x BN tile of c, and each work-item
// TM x TN of it, in blocks of 4 x 4 spread over the tile so that neighbours read neighbouring
// words.
//
// BK steps of a and b at a time pass through local memory, in two buffers: while one is multiplied,
// the next part is on its way through registers to the other. Both are kept with k as the row.
//
//   A_ALIGNED, B_ALIGNED   every row of the operand starts at a multiple of 4 elements, and if it
//                          runs along m or n, its length is one too
//   FINISHES               the kernel ends a split product (gpu.h), and multiplies only in a tile
//                          whose sums are in doubt
//
// It keeps no array of vectors, on which some compilers crash.

#define ROWS (BM / TM) // of work-items
#define COLUMNS (BN / TN)
#define ITEMS (ROWS * COLUMNS)
#define PITCH(side) ((side) + 4)
#define QUADS(side) (((side)*BK / 4 + ITEMS - 1) / ITEMS) // how many fours a work-item copies

// One operand as a work-item sees it. `side` is BM or BN; `along_k` says which way its rows run.
#define OPERAND const int side, const bool along_k, const bool aligned
// A quad of an aligned operand lies in a row, and is one load. Otherwise it crosses four rows, so
// that in each of its loads neighbouring work-items still read neighbouring elements.
#define QUAD_ALONG_K (along_k == aligned)

// Where a work-item's quad number q starts in the tile: its step of k, and its row or column.
INLINE int2 place_of(int q, OPERAND) {
  const int index = (get_local_id(0) + q * ITEMS) % (side * BK / 4);
  const int across = (along_k ? BK : side) / (aligned ? 4 : 1);
  const int row = index / across * (aligned ? 1 : 4), column = index % across * (aligned ? 4 : 1);
  return along_k ? (int2)(column, row) : (int2)(row, column);
}

// Past the edge of the matrix, its last row or column is read again; those results are not stored.
INLINE global const IN *start_of(global const IN *matrix, intmax ld, int first, int extent, int q,
                                 OPERAND) {
  int2 place = place_of(q, side, along_k, aligned);
  int outer = min(first + place.y, extent - (aligned && !along_k ? 4 : 1));
  return matrix + (along_k ? outer * ld + place.x : place.x * ld + outer);
}

// `depth` is how many steps of k remain; `room`, how many rows or columns from the tile's first on.
INLINE void fetch(SUM *quad, global const IN *from, intmax ld, int depth, int room, int q,
                  OPERAND) {
  int2 place = place_of(q, side, along_k, aligned);
  if (depth >= BK && aligned) {
    JOIN(IN, 4) bits = *(global const JOIN(IN, 4) *)from;
    SUMS(4) four = WIDEN(IN_KIND, 4, bits);
    quad[0] = four.s0, quad[1] = four.s1, quad[2] = four.s2, quad[3] = four.s3;
    return;
  }
  UNROLLED_FOR (int i = 0; i < 4; i++) {
    bool inside = QUAD_ALONG_K ? depth >= BK || place.x + i < depth
                               : (depth >= BK || place.x < depth) && place.y + i < room;
    quad[i] = inside ? GET(1, from + (aligned ? i : i * ld)) : 0;
  }
}

INLINE void deposit(local SUM *tile, const SUM *quad, int q, OPERAND) {
  if ((q + 1) * ITEMS > side * BK / 4 && get_local_id(0) + q * ITEMS >= side * BK / 4) return;
  int2 place = place_of(q, side, along_k, aligned);
  tile += place.x * PITCH(side) + place.y;
  if (QUAD_ALONG_K)
    UNROLLED_FOR (int i = 0; i < 4; i++) tile[i * PITCH(side)] = quad[i];
  else
    *(local SUMS(4) *)tile = (SUMS(4))(quad[0], quad[1], quad[2], quad[3]);
}

INLINE void read_fours(SUM *values, local const SUM *row, const int count, const int spacing) {
  UNROLLED_FOR (int i = 0; i < count; i += 4) {
    SUMS(4) four = *(local const SUMS(4) *)(row + i * spacing);
    values[i] = four.s0, values[i + 1] = four.s1, values[i + 2] = four.s2, values[i + 3] = four.s3;
  }
}

#define OF_A BM, !A_TRANSPOSED, A_ALIGNED
#define OF_B BN, B_TRANSPOSED, B_ALIGNED
#define EACH_QUAD(q, side) UNROLLED_FOR (int q = 0; q < QUADS(side); q++)
#define FETCH(depth)                                                                               \
  EACH_QUAD (q, BM) fetch(next_a + 4 * q, from_a[q], A_LD, depth, M - top, q, OF_A);               \
  EACH_QUAD (q, BN) fetch(next_b + 4 * q, from_b[q], B_LD, depth, N - left, q, OF_B)

// A work-item's sums come in fours, of which sums[i * TN + j] starts the one at (Y(i), X(j)) in c.
#define EACH_FOUR(i, j)                                                                            \
  UNROLLED_FOR (int i = 0; i < TM; i++)                                                            \
    UNROLLED_FOR (int j = 0; j < TN; j += 4)
#define Y(i) (top + (i) / 4 * 4 * ROWS + 4 * row + (i) % 4)
#define X(j) (left + (j)*COLUMNS + 4 * column)

#if FINISHES
#define SCALED_SUMS global const float *restrict scaled,

// Undoes the scaling of a sum, and says whether it can be trusted. An infinity or a NaN in its row
// or column has made it NaN. Each element that was too small for f16 has put it off by up to 2^-20,
// which matters only if it is tiny. And where plain f32 might overflow or underflow, that decides.
INLINE bool unscale(float *sum, float scaled, float unit_a, float unit_b, int k) {
  const float unit = fabs(unit_a * unit_b), least = min(unit_a, unit_b) < 0 ? 0x1p12f : 0;
  *sum = scaled * unit;
  return (fabs(scaled) >= least) & (unit >= FLT_MIN) & (unit * k < 0x1p97f);
}
#else
#define SCALED_SUMS
#endif

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm(GEMM_PARAMETERS,
                                                                    SCALED_SUMS JOINING GRID) {
  local SUM tiles_a[2 * BK * PITCH(BM)] __attribute__((aligned(32)));
  local SUM tiles_b[2 * BK * PITCH(BN)] __attribute__((aligned(32)));
  const int3 tile = find_tile(GROUP_ID, (M + BM - 1) / BM, (N + BN - 1) / BN, 8);
  const int top = tile.y * BM, left = tile.z * BN, id = get_local_id(0);
  BEGIN_JOB(tile.x);

#if ROWS % 4 == 0 && COLUMNS % 8 == 0
  // 32 neighbours form a 4 x 8 block in Z order, which NVIDIA's local memory serves in half the
  // time.
  const int row = id / 32 / (COLUMNS / 8) * 4 + id % 32 / 16 * 2 + id % 2;
  const int column = id / 32 % (COLUMNS / 8) * 8 + id % 16 / 2;
#else
  const int row = id / COLUMNS, column = id % COLUMNS;
#endif

  global const IN *from_a[QUADS(BM)], *from_b[QUADS(BN)];
  SUM next_a[4 * QUADS(BM)], next_b[4 * QUADS(BN)], sums[TM * TN];
  EACH_QUAD (q, BM) from_a[q] = start_of(a, A_LD, top, M, q, OF_A);
  EACH_QUAD (q, BN) from_b[q] = start_of(b, B_LD, left, N, q, OF_B);
#if FINISHES
  local int doubts;
  if (id == 0) doubts = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const intmax pitch = (N + 3) / 4 * 4, matrix = job_matrix;
  global const float *units = scaled + pitch * M * BATCH;
  global const float *units_a = units + (A_BATCH ? matrix * M : 0);
  global const float *units_b = units + (intmax)M * BATCH + (B_BATCH ? matrix * N : 0);
  bool trusted = true;
  EACH_FOUR (i, j) {
    const int y = min(Y(i), M - 1), x = min(X(j), (int)pitch - 4);
    const float4 four = *(global const float4 *)(scaled + (matrix * M + y) * pitch + x);
    const float each[] = {four.s0, four.s1, four.s2, four.s3};
    UNROLLED_FOR (int e = 0; e < 4; e++)
      trusted &=
          unscale(sums + i * TN + j + e, each[e], units_a[y], units_b[min(x + e, N - 1)], k) |
          (x + e >= N);
  }
  if (!trusted) atomic_inc(&doubts);
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool multiplies = doubts > 0;
#else
  const bool multiplies = true;
#endif
  if (multiplies) {
    UNROLLED_FOR (int i = 0; i < TM * TN; i++) sums[i] = 0;
    FETCH(k);
  }

  for (int depth = multiplies ? k : 0, buffer = 0; depth > 0; depth -= BK, buffer ^= 1) {
    local SUM *tile_a = tiles_a + buffer * BK * PITCH(BM),
              *tile_b = tiles_b + buffer * BK * PITCH(BN);
    EACH_QUAD (q, BM) deposit(tile_a, next_a + 4 * q, q, OF_A);
    EACH_QUAD (q, BN) deposit(tile_b, next_b + 4 * q, q, OF_B);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_QUAD (q, BM) from_a[q] += A_TRANSPOSED ? BK * A_LD : BK;
    EACH_QUAD (q, BN) from_b[q] += B_TRANSPOSED ? BK : BK * B_LD;
    if (depth >= 2 * BK) {
      FETCH(BK);
    } else if (depth > BK) {
      FETCH(depth - BK);
    }
    UNROLLED_FOR (int p = 0; p < BK; p++) {
      SUM of_a[TM], of_b[TN];
      read_fours(of_a, tile_a + p * PITCH(BM) + 4 * row, TM, ROWS);
      read_fours(of_b, tile_b + p * PITCH(BN) + 4 * column, TN, COLUMNS);
      UNROLLED_FOR (int i = 0; i < TM; i++)
        UNROLLED_FOR (int j = 0; j < TN; j++) sums[i * TN + j] += of_a[i] * of_b[j];
    }
  }

  bool last;
  JOIN_SLICES(last, TILE_NUMBER, sums, TM * TN, ITEMS, tiles_a, SYNC_GROUP);
  if (!last) return;

  // A load cannot pass an earlier store to c, so a whole tile reads all of its old values first.
  if (beta != 0 && top + BM <= M && left + BN <= N && C_IS_ALIGNED(4)) {
    EACH_FOUR (i, j) {
      const JOIN(OUT, 4) bits = *(global const JOIN(OUT, 4) *)(c + Y(i) * C_LD + X(j));
      const SUMS(4) four = WIDEN(OUT_KIND, 4, bits);
      const SUM old[] = {four.s0, four.s1, four.s2, four.s3};
      UNROLLED_FOR (int e = 0; e < 4; e++)
        sums[i * TN + j + e] = alpha * sums[i * TN + j + e] + beta * old[e];
    }
    alpha = 1, beta = 0;
  }
  EACH_FOUR (i, j) {
    const int y = Y(i), x = X(j);
    const SUM *four = sums + i * TN + j;
    global OUT *to = c + y * C_LD + x;
    if (y < M && x + 4 <= N && C_IS_ALIGNED(4))
      PUT_ALIGNED(4, to, ((SUMS(4))(four[0], four[1], four[2], four[3])), alpha, beta);
    else if (y < M)
      UNROLLED_FOR (int e = 0; e < 4; e++)
        if (x + e < N) put(to + e, four[e], alpha, beta);
  }
}
