// GEMM with wgmma, for compute capability 9.0. Each four warps make 64 x BN of the tile, straight
// from local memory and asynchronously, while the next parts are copied. See tensor.cl, and
// "Asynchronous Warpgroup Level Matrix Instructions" in the PTX ISA.
//
// NVIDIA's OpenCL compiler rejects these instructions, so they are written as comments that start
// with //@, and wgmma.c brings them to life in the PTX.
//
//   PTX_TYPE   "f16", "bf16" or "tf32". For tf32, the rows of both operands must run along k.

// F for each of the BN / 2 sums of a work-item, with S() between them.
#define FOUR(F, S, p, q) F(p, q, 0) S() F(p, q, 1) S() F(p, q, 2) S() F(p, q, 3)
#define PATCH(F, S, p) FOUR(F, S, p, 0) S() FOUR(F, S, p, 1) S() FOUR(F, S, p, 2) S() FOUR(F, S, p, 3)
#define EACH_SUM_32(F, S) PATCH(F, S, 0)
#define EACH_SUM_64(F, S) EACH_SUM_32(F, S) S() PATCH(F, S, 1)
#define EACH_SUM_128(F, S) EACH_SUM_64(F, S) S() PATCH(F, S, 2) S() PATCH(F, S, 3)
#define EACH_SUM_192(F, S) EACH_SUM_128(F, S) S() PATCH(F, S, 4) S() PATCH(F, S, 5)
#define EACH_SUM_256(F, S) EACH_SUM_192(F, S) S() PATCH(F, S, 6) S() PATCH(F, S, 7)
#define SUM_NAME(p, q, r) "%[c" #p #q #r "]"
#define SUM_OPERAND(p, q, r) [c##p##q##r] "+f"(sums[16 * p + 4 * q + r])
#define QUOTED_COMMA() ", "
#define COMMA() ,
#define SUM_NAMES JOIN(EACH_SUM_, BN)(SUM_NAME, QUOTED_COMMA)
#define SUM_OPERANDS JOIN(EACH_SUM_, BN)(SUM_OPERAND, COMMA)

#define QUOTE(text) #text
#define TEXT(macro) QUOTE(macro)
#if IN_SIZE == 4
#define STEP_SHAPE "k8"
#define LAYOUTS ""
#elif B_TRANSPOSED
#define STEP_SHAPE "k16"
#define LAYOUTS ", " TEXT(A_TRANSPOSED) ", 0"
#else
#define STEP_SHAPE "k16"
#define LAYOUTS ", " TEXT(A_TRANSPOSED) ", 1"
#endif

// The matrix descriptor for a quarter of a part: its address, the bytes between blocks, the bytes
// between groups of eight lines, all in units of 16, and the 128-byte permutation.
INLINE ulong describe(uint part, int step, const bool along_k) {
  const ulong address = (part + step * (along_k ? 32 : BK / 4 * 128)) % (1 << 18);
  return address / 16 | (along_k ? 1UL : BK * 128UL / 16) << 16 | 1024UL / 16 << 32 | 1UL << 62;
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm(GEMM_PARAMETERS) {
  BEGIN_TILE(1024);
  float sums[BN / 2];
  UNROLLED for (int i = 0; i < BN / 2; i++) sums[i] = 0;
  // One stage is being multiplied, and the one before may still be.
  UNROLLED for (int stage = 0; stage < STAGES - 2; stage++) COPY_NEXT(stage);

  for (int depth = k, stage = 0; depth > 0; depth -= BK, stage = stage + 1 < STAGES ? stage + 1 : 0) {
    WAIT_FOR_PARTS(STAGES - 3);
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint part = parts_at + stage * STAGE_BYTES;
    __asm__ volatile("//@wgmma.fence.sync.aligned;" ::: "memory");
    UNROLLED for (int step = 0; step < 4; step++)
      __asm__ volatile("//@wgmma.mma_async.sync.aligned.m64n" TEXT(BN) STEP_SHAPE ".f32." PTX_TYPE "." PTX_TYPE
                   " {" SUM_NAMES "}, %[a], %[b], 1, 1, 1" LAYOUTS ";"
                   : SUM_OPERANDS
                   : [a] "l"(describe(part + warp / 4 * 64 * 128, step, !A_TRANSPOSED)),
                     [b] "l"(describe(part + BM * 128, step, B_TRANSPOSED)));
    __asm__ volatile("//@wgmma.commit_group.sync.aligned;" ::: "memory");
    COPY_NEXT(stage >= 2 ? stage - 2 : stage + STAGES - 2);
    __asm__ volatile("//@wgmma.wait_group.sync.aligned 1;" ::: "memory");
  }

  __asm__ volatile("//@wgmma.wait_group.sync.aligned 0;" : SUM_OPERANDS::"memory");
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int j = 0; j < BN; j += 32)
    put_patch(parts, sums + j / 2, c, top + 16 * warp, left + j, sizes, alpha, beta);
}
