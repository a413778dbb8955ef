// GEMM with mma.sync, for compute capability 8.0 and up. Each warp makes WM x WN of the tile from
// products of 16 x 8, in four steps per part. See tensor.cl, and "Matrix Fragments" in the PTX ISA.
//
//   PTX_TYPE     "f16" or "bf16", for elements of two bytes
//   CAPABILITY   80, 90, ...

#if IN_SIZE == 2

#define WORD uint

// Four 8 x 8 matrices: 16 rows or columns by 16 steps of k. a wants the second one further along
// the rows, and b further along k.
INLINE void read_sixteen(WORD *words, local const uchar *part, uint outer, int step, const bool is_a,
                         const bool along_k) {
  const uint lane = get_local_id(0) % 32, second = lane / 8 % 2 * 8, third = lane / 16 * 8;
  const uint place = (uint)(size_t)part + place_of(outer + (is_a ? second : third) + (along_k ? lane % 8 : 0),
                                                   16 * step + (is_a ? third : second) + (along_k ? 0 : lane % 8), along_k);
#define READ_MATRICES(how)                                                                         \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];"           \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                    \
               : "r"(place))
  if (along_k)
    READ_MATRICES("");
  else
    READ_MATRICES(".trans");
}

#else

#define WORD SUM

// The order of k within a part does not matter as long as a and b agree. So each lane takes a run of
// neighbouring steps, which it can read two at a time, instead of the scattered ones of the PTX ISA.
INLINE void read_sixteen(WORD *words, local const uchar *part, uint outer, int step, const bool is_a,
                         const bool along_k) {
  const uint lane = get_local_id(0) % 32, first = lane % 4 * (BK / 4) + 2 * step;
  UNROLLED for (int half_ = 0; half_ < 2; half_++) {
    const uint line = outer + 8 * half_ + lane / 4;
    const SUMS(2) pair = along_k ? *(local const SUMS(2) *)(part + place_of(line, first, true))
                                 : (SUMS(2))(*(local const SUM *)(part + place_of(line, first, false)),
                                             *(local const SUM *)(part + place_of(line, first + 1, false)));
    words[is_a ? half_ : 2 * half_] = pair.x;
    words[is_a ? half_ + 2 : 2 * half_ + 1] = pair.y;
  }
}

#endif

#define STEPS (WIDE ? 2 : 4)
#define PRODUCT(shape, sum_kind, word_kind, word)                                                  \
  __asm__ volatile("mma.sync.aligned." shape " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : "+" sum_kind(c[0]), "+" sum_kind(c[1]), "+" sum_kind(c[2]), "+" sum_kind(c[3])    \
               : word_kind(word(a[0])), word_kind(word(a[1])), word_kind(word(a[2])),              \
                 word_kind(word(a[3])), word_kind(word(b[0])), word_kind(word(b[1])))

INLINE void multiply(SUM *c, const WORD *a, const WORD *b) {
#if IN_SIZE == 2
  PRODUCT("m16n8k16.row.col.f32." PTX_TYPE "." PTX_TYPE ".f32", "f", "r", );
#elif IN_SIZE == 4
  PRODUCT("m16n8k8.row.col.f32.tf32.tf32.f32", "f", "r", as_uint);
#elif CAPABILITY >= 90
  PRODUCT("m16n8k8.row.col.f64.f64.f64.f64", "d", "d", );
#else
  UNROLLED for (int i = 0; i < 4; i++)
    __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(c[i % 2 * 2]), "+d"(c[i % 2 * 2 + 1])
                 : "d"(a[i]), "d"(b[i / 2]));
#endif
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm(GEMM_PARAMETERS) {
  BEGIN_TILE(128);
  const uint row = warp / (BN / WN) * WM, column = warp % (BN / WN) * WN;
  SUM sums[WM / 16][WN / 2];
  UNROLLED for (int i = 0; i < WM / 16; i++) UNROLLED for (int j = 0; j < WN / 2; j++) sums[i][j] = 0;
  UNROLLED for (int stage = 0; stage < STAGES - 1; stage++) COPY_NEXT(stage);

  for (int depth = k, stage = 0; depth > 0; depth -= BK, stage = stage + 1 < STAGES ? stage + 1 : 0) {
    WAIT_FOR_PARTS(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const uchar *part = parts + stage * STAGE_BYTES;
    UNROLLED for (int step = 0; step < STEPS; step++) {
      WORD of_b[WN / 4];
      UNROLLED for (int j = 0; j < WN; j += 16)
        read_sixteen(of_b + j / 4, part + BM * 128, column + j, step, false, B_TRANSPOSED);
      UNROLLED for (int i = 0; i < WM / 16; i++) {
        WORD of_a[4];
        read_sixteen(of_a, part, row + 16 * i, step, true, !A_TRANSPOSED);
        UNROLLED for (int j = 0; j < WN / 8; j++) multiply(sums[i] + 4 * j, of_a, of_b + 2 * j);
      }
      // Now the tensor cores have work to hide this behind.
      if (step == 0) COPY_NEXT(stage ? stage - 1 : STAGES - 1);
    }
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int i = 0; i < WM / 16; i++) UNROLLED for (int j = 0; j < WN; j += 32)
    put_patch(parts, sums[i] + j / 2, c, top + row + 16 * i, left + column + j, sizes, alpha, beta);
}
