// GEMM with mma.sync, for compute capability 8.0 and up. Each warp makes WM x WN of the tile from
// products of 16 x 8. See tensor.cl, and "Matrix Fragments" in the PTX ISA.
//
//   CAPABILITY   80, 90, ...

#if IN_SIZE == 2

#define WORD uint

// Four 8 x 8 matrices: 16 rows or columns by 16 steps of k. a wants the second one further along
// the rows, and b further along k.
INLINE void read_sixteen(WORD *words, local const uchar *part, uint outer, int step,
                         const bool is_a, const bool along_k) {
  const uint lane = get_local_id(0) % 32, second = lane / 8 % 2 * 8, third = lane / 16 * 8;
  const uint place =
      ADDRESS(part) + place_of(outer + (is_a ? second : third) + (along_k ? lane % 8 : 0),
                               16 * step + (is_a ? third : second) + (along_k ? 0 : lane % 8),
                               along_k);
#define READ_MATRICES(how)                                                                         \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];"       \
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                \
                   : "r"(place))
  if (along_k)
    READ_MATRICES("");
  else
    READ_MATRICES(".trans");
}

#else

#define WORD SUM

// The same for wide elements, of which a step of k has 8.
INLINE void read_sixteen(WORD *words, local const uchar *part, uint outer, int step,
                         const bool is_a, const bool along_k) {
  const uint lane = get_local_id(0) % 32;
  UNROLLED_FOR (int i = 0; i < 4; i++)
    words[i] =
        *(local const SUM *)(part + place_of(outer + lane / 4 + 8 * (is_a ? i % 2 : i / 2),
                                             8 * step + lane % 4 + 4 * (is_a ? i / 2 : i % 2),
                                             along_k));
}

#endif

#define STEPS (WIDE ? 2 : 4)
#define PRODUCT(shape, sum_kind, word_kind, word)                                                  \
  __asm__ volatile(                                                                                \
      "mma.sync.aligned." shape " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+" sum_kind(c[0]), "+" sum_kind(c[1]), "+" sum_kind(c[2]), "+" sum_kind(c[3])             \
      : word_kind(word(a[0])), word_kind(word(a[1])), word_kind(word(a[2])),                       \
        word_kind(word(a[3])), word_kind(word(b[0])), word_kind(word(b[1])))

INLINE void multiply(SUM *c, const WORD *a, const WORD *b) {
#if IN_SIZE == 2
  PRODUCT("m16n8k16.row.col.f32." PTX_TYPE "." PTX_TYPE ".f32", "f", "r", );
#elif IN_SIZE == 4
  PRODUCT("m16n8k8.row.col.f32.tf32.tf32.f32", "f", "r", as_uint);
#elif CAPABILITY >= 90
  PRODUCT("m16n8k8.row.col.f64.f64.f64.f64", "d", "d", );
#else
  UNROLLED_FOR (int i = 0; i < 4; i++)
    __asm__ volatile(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(c[i % 2 * 2]), "+d"(c[i % 2 * 2 + 1])
        : "d"(a[i]), "d"(b[i / 2]));
#endif
}

INLINE void add_product(SUM *c, const WORD *a, const WORD *b) {
  SUM alone[4] = {0, 0, 0, 0};
  multiply(LONGEST_RUN ? alone : c, a, b);
  UNROLLED_FOR (int i = 0; i < (LONGEST_RUN ? 4 : 0); i++) c[i] += alone[i];
}

// A turn multiplies 16 rows of the warp's a by all of its b, for one step. Each has its operands
// read during the turn before, into the other half of `of_a` and `of_b`.
#define BANDS (WM / 16)
#define TURNS (STEPS * BANDS)
#define READ_TURN(turn)                                                                            \
  do {                                                                                             \
    local const uchar *part = parts + stage * STAGE_BYTES;                                         \
    UNROLLED_FOR (int j = 0; j < ((turn) % BANDS ? 0 : WN); j += 16)                               \
      read_sixteen(of_b[(turn) / BANDS % 2] + j / 4, part + BM * 128, column + j, (turn) / BANDS,  \
                   false, B_TRANSPOSED);                                                           \
    read_sixteen(of_a[(turn) % 2], part, row + (turn) % BANDS * 16, (turn) / BANDS, true,          \
                 !A_TRANSPOSED);                                                                   \
  } while (0)

INLINE void wait_for_parts(const bool first) {
  if (first)
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 1) : "memory");
  else
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
  barrier(CLK_LOCAL_MEM_FENCE);
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm(GEMM_PARAMETERS, JOINING GRID) {
  local uint4 memory[LOCAL_BYTES / 16] __attribute__((aligned(128)));
  local uchar *parts = (local uchar *)memory;
  BEGIN_TILE(GROUP_ID);
  Source source = START_OF_TILE;
  const uint warp = get_local_id(0) / 32, row = warp / (BN / WN) * WM,
             column = warp % (BN / WN) * WN;
  SUM sums[WM * WN / 32];
  UNROLLED_FOR (int i = 0; i < WM * WN / 32; i++) sums[i] = 0;
  // Small warps wait for their copies anyway, and gain if the edges take the first loop too.
  const bool checks = WM == 16, quick = checks || (source.rows >= BM && source.columns >= BN);
  int stage = 0;
#pragma unroll 1
  for (int i = 0; i < STAGES; i++)
    copy_next(&source, ADDRESS(parts) + i * STAGE_BYTES, ANY, ITEMS, sizes);
  WORD of_a[2][4], of_b[2][WN / 4];
  wait_for_parts(true);
  READ_TURN(0);

  // The loop is there twice. While whole parts are copied it has no branch, and the compiler can
  // spread the copies and the reads between the products. A stage has been read before its last
  // turn, so the barrier comes there, and the tensor cores have work while the next is being read.
  UNROLLED_FOR (int whole = 1; whole >= 0; whole--) {
#pragma unroll 1
    while (whole ? quick && source.depth >= BK : source.depth > -STAGES * BK) {
      const uint emptied = ADDRESS(parts) + stage * STAGE_BYTES;
      UNROLLED_FOR (int turn = 0; turn < TURNS; turn++) {
        if (turn + 1 == TURNS) wait_for_parts(false), stage = NEXT(stage);
        READ_TURN((turn + 1) % TURNS);
        UNROLLED_FOR (int j = 0; j < WN / 8; j++)
          add_product(sums + turn % BANDS * WN / 2 + 4 * j, of_a[turn % 2],
                      of_b[turn / BANDS % 2] + 2 * j);
      }
      copy_next(&source, emptied, !whole ? ANY : checks ? DEEP : WHOLE, ITEMS, sizes);
    }
  }

  bool last;
  barrier(CLK_LOCAL_MEM_FENCE);
  JOIN_SLICES(last, TILE_NUMBER, sums, WM * WN / 32, ITEMS, parts, SYNC_GROUP);
  if (!last) return;
  UNROLLED_FOR (int i = 0; i < WM; i += 16)
    put_rows(parts, sums + i * WN / 32, WN, c, top + row + i, left + column, sizes, alpha, beta);
}
