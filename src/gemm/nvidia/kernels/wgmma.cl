// GEMM with wgmma, for compute capability 9.0. Two warps have the tensor memory accelerator bring
// the parts of a and b in, and run ahead into the next tile. Each four of the others make 64 x BN
// of the tile, straight from local memory. See tensor.cl, and in the PTX ISA "Asynchronous
// Warpgroup Level Matrix Instructions", cp.async.bulk.tensor, tensormap.replace and mbarrier.
//
// NVIDIA's OpenCL compiler rejects some of these instructions, so they are written as comments that
// start with //@, and wgmma.c brings them to life in the PTX.
//
// For tf32, the rows of both operands must run along k.

// F for each of the BN / 2 sums of a work-item, with S() between them.
#define FOUR(F, S, p, q) F(p, q, 0) S() F(p, q, 1) S() F(p, q, 2) S() F(p, q, 3)
#define PATCH(F, S, p)                                                                             \
  FOUR(F, S, p, 0) S() FOUR(F, S, p, 1) S() FOUR(F, S, p, 2) S() FOUR(F, S, p, 3)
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

// The matrix descriptor of a part: its address, the bytes between blocks and the bytes between
// groups of eight lines, all in units of 16, and the 128-byte permutation. Each QUARTER more is a
// step of k.
INLINE ulong describe(uint part, const bool along_k) {
  return part % (1 << 18) / 16 | (along_k ? 1UL : BK * 128UL / 16) << 16 | 1024UL / 16 << 32 |
         1UL << 62;
}
#define QUARTER(along_k) ((along_k) ? 32 / 16 : BK / 4 * 128 / 16)

// ---- Barriers in local memory. Each stage has one that says it is full, and one that it is free.

#define FULL(stage) (barriers + 8 * (stage))
#define FREE(stage) (barriers + 8 * (STAGES + (stage)))

// A wait that lasts for millions of tries can only be a fault, and must not hang the GPU. It ends
// the kernel by a store to address 0, because with a trap ptxas would run each wgmma alone.
INLINE void wait_for(uint barrier, uint parity) {
  __asm__ volatile(
      "{ .reg .pred ready; .reg .u32 tries; mov.u32 tries, 0;\n"
      "AGAIN: mbarrier.try_wait.parity.shared::cta.b64 ready, [%0], %1, 1000;\n"
      "@ready bra DONE;\n"
      "add.u32 tries, tries, 1; setp.lt.u32 ready, tries, 0x800000; @ready bra AGAIN;\n"
      "st.volatile.global.u32 [%2], tries;\n"
      "DONE: }" ::"r"(barrier),
      "r"(parity), "l"(0UL)
      : "memory");
}

INLINE void arrive(uint barrier) {
  if (get_local_id(0) % 32 == 0)
    __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

// ---- Bringing parts in

#define SET_MAP(field, type, operands, ...)                                                        \
  __asm__ volatile("//@tensormap.replace.tile." field ".shared::cta.b1024." type                   \
                   " [%0], " operands ";" ::"r"(ADDRESS(draft)),                                   \
                   __VA_ARGS__                                                                     \
                   : "memory")
#define SET_DIMENSION(index, size, box)                                                            \
  SET_MAP("global_dim", "b32", #index ", %1", "r"(size));                                          \
  SET_MAP("box_dim", "b32", #index ", %1", "r"(box));                                              \
  SET_MAP("element_stride", "b32", #index ", %1", "r"(1))

// OpenCL's host knows no device addresses, so a whole warp makes an operand's tensor map here:
// first in `draft`, then in global memory. Whatever a copy finds outside the matrix becomes zero.
INLINE void make_map(global uchar *map, local uint *draft, global const IN *matrix, long ld,
                     long batch, int extent, long16 sizes, const int side, const bool along_k) {
  draft[get_local_id(0) % 32] = 0;
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
  if (get_local_id(0) % 32 == 0) {
    SET_MAP("global_address", "b64", "%1", "l"(matrix));
    SET_MAP("rank", "b32", "%1", "n"(2)); // one less than the count of dimensions
    SET_DIMENSION(0, along_k ? WHOLE_K : extent, BK);
    SET_DIMENSION(1, along_k ? extent : WHOLE_K, along_k ? side : BK);
    SET_DIMENSION(2, batch ? BATCH : 1, 1);
    SET_MAP("global_stride", "b64", "0, %1", "l"(ld * IN_SIZE));
    SET_MAP("global_stride", "b64", "1, %1", "l"((batch ? batch : ld) * IN_SIZE));
    SET_MAP("elemtype", "b32", "%1", "n"(IN_SIZE / 2)); // u16 or u32
    SET_MAP("interleave_layout", "b32", "%1", "n"(0));
    SET_MAP("swizzle_mode", "b32", "%1", "n"(3)); // of 128 bytes
    SET_MAP("fill_mode", "b32", "%1", "n"(0));
  }
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
  __asm__ volatile(
      "//@tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
      "[%0], [%1], 128;" ::"l"(map),
      "r"(ADDRESS(draft))
      : "memory");
}

INLINE void take_map(global const uchar *map) {
  __asm__ volatile("//@fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map)
                   : "memory");
  // ptxas does not wait for that fence to take effect, but it does for these.
  __asm__ volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}

INLINE void send_for_part(uint to, global const uchar *map, int outer, int step, int matrix,
                          uint barrier, const int side, const bool along_k) {
  UNROLLED_FOR (int i = 0; i < (along_k ? 1 : side); i += BK)
    __asm__ volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(to + i * 128),
                     "l"(map), "r"(along_k ? step : outer + i), "r"(along_k ? outer : step),
                     "r"(matrix), "r"(barrier)
                     : "memory");
}

#define EACH_TILE for (uint index = get_group_id(0); index < TILE_COUNT; index += get_num_groups(0))
#define ADVANCE (stage = NEXT(stage), parity ^= stage == 0)

// A map takes two microseconds to come into force, so the multiplying warps bring a group's first
// few parts in themselves.
#define EARLY_PARTS (STAGES < 4 ? STAGES : 4)
#define MULTIPLYING_WARPS (BM / 16)
#define SYNC_MULTIPLYING                                                                           \
  __asm__ volatile("bar.sync 1, %0;" ::"n"(32 * MULTIPLYING_WARPS) : "memory")

INLINE void bring_early_parts(GEMM_PARAMETERS, uint parts) {
  BEGIN_TILE(get_group_id(0));
  Source source = START_OF_TILE;
#pragma unroll 1
  for (int i = 0; i < EARLY_PARTS; i++)
    copy_next(&source, parts + i * STAGE_BYTES, ANY, 32 * MULTIPLYING_WARPS, sizes);
  __asm__ volatile("cp.async.wait_all; fence.proxy.async.shared::cta;" ::: "memory");
  SYNC_MULTIPLYING;
}

// One warp's work, for a or for b.
INLINE void bring_parts(GEMM_PARAMETERS, global uchar *map, local uint *draft, uint parts,
                        uint barriers, const bool is_b, const int side, const bool along_k) {
  const long batch = is_b ? B_BATCH : A_BATCH;
  uint stage = 0, parity = 1; // a new barrier passes for the parity 1, so every stage starts free
  int early = 0;              // steps of k
  {
    BEGIN_TILE(get_group_id(0));
    for (; early < min(k, EARLY_PARTS * BK); early += BK, ADVANCE) arrive(FULL(stage));
    if (early >= k && TILE_COUNT <= get_num_groups(0)) return;
  }
  make_map(map, draft, is_b ? all_b + B_OFFSET : all_a + A_OFFSET, is_b ? B_LD : A_LD, batch,
           is_b ? N : M, sizes, side, along_k);
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
  if (get_local_id(0) % 32) return;
  take_map(map);
  EACH_TILE {
    BEGIN_TILE(index);
    for (int step = job_first_k + early; step < job_first_k + k; step += BK, ADVANCE) {
      wait_for(FREE(stage), parity);
      __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(FULL(stage)),
                       "r"(side * 128)
                       : "memory");
      send_for_part(parts + stage * STAGE_BYTES, map, is_b ? left : top, step,
                    batch ? job_matrix : 0, FULL(stage), side, along_k);
    }
    early = 0;
  }
}

// ---- Multiplying them

// Starts one step of k. `keeps` is "1" to add to the sums, or "0" to replace them.
#define MULTIPLY(step, keeps)                                                                      \
  __asm__ volatile(                                                                                \
      "//@wgmma.mma_async.sync.aligned.m64n" TEXT(BN) STEP_SHAPE                                   \
      ".f32." PTX_TYPE "." PTX_TYPE " {" SUM_NAMES "}, %[a], %[b], " keeps ", 1, 1" LAYOUTS ";"    \
      : SUM_OPERANDS                                                                               \
      : [a] "l"(of_a + (step)*QUARTER(!A_TRANSPOSED)), [b] "l"(of_b +                              \
                                                               (step)*QUARTER(B_TRANSPOSED)))
#define FENCE __asm__ volatile("//@wgmma.fence.sync.aligned;" ::: "memory")
#define COMMIT __asm__ volatile("//@wgmma.commit_group.sync.aligned;" ::: "memory")
#define WAIT_FOR_SUMS                                                                              \
  __asm__ volatile("//@wgmma.wait_group.sync.aligned 0;" : SUM_OPERANDS::"memory")

INLINE void multiply_parts(GEMM_PARAMETERS, JOINING local uchar *patches, uint parts,
                           uint barriers) {
  const uint warp = get_local_id(0) / 32;
  uint stage = 0, parity = 0, previous = 0;
  EACH_TILE {
    BEGIN_TILE(index);
    float sums[BN / 2], totals[BN / 2]; // the second only with LONGEST_RUN
    UNROLLED_FOR (int i = 0; i < BN / 2; i++) sums[i] = totals[i] = 0;
    // If the loop could be skipped, ptxas would see the sums set on two paths, and run each wgmma
    // alone.
    int depth = 0;
#pragma unroll 1
    do {
      const uint part = parts + stage * STAGE_BYTES;
      const ulong of_a = describe(part + warp / 4 * 64 * 128, !A_TRANSPOSED);
      const ulong of_b = describe(part + BM * 128, B_TRANSPOSED);
      wait_for(FULL(stage), parity);
#if LONGEST_RUN
      // While one warpgroup adds up a run, the other has the tensor cores.
      UNROLLED_FOR (int first = 0; first < 4; first += LONGEST_RUN / 16) {
        FENCE;
        MULTIPLY(first, "0");
        UNROLLED_FOR (int step = 1; step < LONGEST_RUN / 16; step++) MULTIPLY(first + step, "1");
        COMMIT;
        WAIT_FOR_SUMS;
        if (first + LONGEST_RUN / 16 == 4) arrive(FREE(stage));
        UNROLLED_FOR (int i = 0; i < BN / 2; i++) totals[i] += sums[i];
      }
#else
      FENCE;
      UNROLLED_FOR (int step = 0; step < 4; step++) MULTIPLY(step, "1");
      COMMIT;
      __asm__ volatile("//@wgmma.wait_group.sync.aligned 1;" ::: "memory");
      if (depth > 0) arrive(FREE(previous));
      previous = stage;
#endif
      ADVANCE;
    } while ((depth += BK) < k);
    if (!LONGEST_RUN) {
      WAIT_FOR_SUMS;
      arrive(FREE(previous));
    }
    float *results = LONGEST_RUN ? totals : sums;
    bool last;
    JOIN_SLICES(last, TILE_NUMBER, results, BN / 2, 32 * MULTIPLYING_WARPS, patches,
                SYNC_MULTIPLYING);
    if (last) put_rows(patches, results, BN, c, top + 16 * warp, left, sizes, alpha, beta);
  }
}

// Local memory holds the stages, aligned for their permutation; the warps' patches; two drafts of
// maps; and the barriers. `scratch` has room for each group's two maps.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
gemm(GEMM_PARAMETERS, global uchar *scratch, JOINING GRID) {
  local uint4 memory[LOCAL_BYTES / 16] __attribute__((aligned(128)));
  local uchar *parts = (local uchar *)memory + -ADDRESS(memory) % 1024;
  local uchar *patches = parts + STAGES * STAGE_BYTES;
  local uint *drafts = (local uint *)(patches + MULTIPLYING_WARPS * PATCH_BYTES);
  global uchar *maps = scratch + get_group_id(0) * 256;
  const uint barriers = ADDRESS(drafts) + 256, id = get_local_id(0);

  if (id < 2 * STAGES) {
    __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(FULL(id)),
                     "r"(id < STAGES ? 2 : MULTIPLYING_WARPS)
                     : "memory");
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#define GEMM_ARGUMENTS all_a, all_b, all_c, sizes, alpha, beta
  if (id / 32 < MULTIPLYING_WARPS) {
    bring_early_parts(GEMM_ARGUMENTS, ADDRESS(parts));
    multiply_parts(GEMM_ARGUMENTS, JOINING_ARGUMENTS patches, ADDRESS(parts), barriers);
  } else if (id / 32 == MULTIPLYING_WARPS) {
    bring_parts(GEMM_ARGUMENTS, maps, drafts, ADDRESS(parts), barriers, false, OF_A);
  } else {
    bring_parts(GEMM_ARGUMENTS, maps + 128, drafts + 32, ADDRESS(parts) + BM * 128, barriers, true,
                OF_B);
  }
}
