// What the kernels for NVIDIA's tensor cores share: bringing tiles in, and putting results out.
//
// A group makes a BM x BN tile of c. STAGES parts of a and b, each 128 bytes deep along k, are on
// their way to local memory or in it at any time. A part is made of lines of 128 bytes, whose eight
// 16-byte chunks are permuted so that no two work-items read from one bank:
//   - if the operand's rows run along k, a line is one row or column of the tile;
//   - otherwise a line is one step of k, and the part is several blocks of BK lines, side by side.
// Rows of a and b must start at multiples of 16 bytes.
//
//   ITEMS         work-items in a group
//   IN_SIZE       bytes in an element of a and b
//   LOCAL_BYTES   of local memory to declare

#define BK (128 / IN_SIZE)
#define PER_CHUNK (16 / IN_SIZE)
#define STAGE_BYTES ((BM + BN) * 128)
#define OF_A BM, !A_TRANSPOSED
#define OF_B BN, B_TRANSPOSED

// The byte at which an element lies in its part. The permutation is the one that wgmma expects,
// except for wide elements across k, which only mma.cl reads, and in its own order.
INLINE uint place_of(uint outer, uint step, const bool along_k) {
  uint line = along_k ? outer : outer / BK * BK + step, byte = (along_k ? step : outer % BK) * IN_SIZE;
  uint key = along_k || IN_SIZE == 2 ? line % 8 : step / (BK / 4) * 2;
  return line * 128 + (byte ^ key * 16);
}

// Starts to copy one part. `room` rows or columns and `depth` steps of k exist from `from` on; what
// lies past them becomes zero.
INLINE void copy_part(uint to, global const IN *from, long ld, int room, int depth, const int side,
                      const bool along_k) {
  const uint across = along_k ? 8 : side / PER_CHUNK, down = ITEMS / across, id = get_local_id(0);
  const int first_row = id / across, column = id % across * PER_CHUNK;
  const int rows = along_k ? room : depth, columns = along_k ? depth : room;
  from += first_row * ld + column;
#define EACH_ROW UNROLLED for (int i = 0, row = first_row; i < side * 8 / ITEMS; i++, row += down)
#define TARGET (to + place_of(along_k ? row : column, along_k ? column : row, along_k))
  if (room >= side && depth >= BK) {
    EACH_ROW __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(TARGET),
                          "l"(from + i * down * ld));
  } else {
    const int bytes = clamp(columns - column, 0, PER_CHUNK) * IN_SIZE;
    EACH_ROW __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(TARGET),
                          "l"(from + i * down * ld), "r"(row < rows ? bytes : 0));
  }
}

// Declares the job, the tile's corner and the local memory, and moves a and b to that corner.
#define BEGIN_TILE(alignment)                                                                      \
  local uint4 memory[LOCAL_BYTES / 16] __attribute__((aligned(128)));                              \
  local uchar *parts = (local uchar *)memory + (alignment > 128 ? -(uint)(size_t)memory % alignment : 0); \
  const uint parts_at = (uint)(size_t)parts;                                                       \
  const int3 tile = find_tile(get_group_id(0), (M + BM - 1) / BM, (N + BN - 1) / BN, 2048 / BM);   \
  const int top = tile.y * BM, left = tile.z * BN;                                                 \
  const uint warp = get_local_id(0) / 32, lane = get_local_id(0) % 32;                             \
  BEGIN_JOB(tile.x);                                                                               \
  a += top * (A_TRANSPOSED ? 1 : A_LD);                                                            \
  b += left * (B_TRANSPOSED ? B_LD : 1);                                                           \
  int uncopied = k

// Starts to copy the next parts of a and b, if there are any, as one group for WAIT_FOR_PARTS.
#define COPY_NEXT(stage)                                                                           \
  do {                                                                                             \
    if (uncopied > 0) {                                                                            \
      copy_part(parts_at + (stage)*STAGE_BYTES, a, A_LD, M - top, uncopied, OF_A);                 \
      copy_part(parts_at + (stage)*STAGE_BYTES + BM * 128, b, B_LD, N - left, uncopied, OF_B);     \
    }                                                                                              \
    __asm__ volatile("cp.async.commit_group;");                                                        \
    a += A_TRANSPOSED ? BK * A_LD : BK;                                                            \
    b += B_TRANSPOSED ? BK : BK * B_LD;                                                            \
    uncopied -= BK;                                                                                \
  } while (0)
#define WAIT_FOR_PARTS(pending) __asm__ volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")

// Puts out a patch of 16 x 32 sums that one warp holds as four accumulators of 16 x 8, sixteen values
// to a lane. They pass through local memory, so that each lane can write 16 bytes in a row.
#define PATCH_PITCH 40
#if WIDE
#define PER_STORE 2
#elif OUT_SIZE == 4
#define PER_STORE 4
#else
#define PER_STORE 8
#endif

INLINE void put_patch(local uchar *parts, const SUM *sums, global OUT *c, int top, int left,
                      long16 sizes, SUM alpha, SUM beta) {
  const uint lane = get_local_id(0) % 32;
  local SUM *patch = (local SUM *)parts + get_local_id(0) / 32 * 16 * PATCH_PITCH;
  if (top >= M || left >= N) return;
  UNROLLED for (int i = 0; i < 16; i += 2)
    *(local SUMS(2) *)(patch + (lane / 4 + i % 4 * 4) * PATCH_PITCH + i / 4 * 8 + lane % 4 * 2) =
        (SUMS(2))(sums[i], sums[i + 1]);
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
  c += top * C_LD + left;
  if (top + 16 <= M && left + 32 <= N && C_IS_ALIGNED(PER_STORE)) {
    UNROLLED for (int i = 0; i < 16; i += PER_STORE) {
      const int row = i + lane / (32 / PER_STORE), column = lane % (32 / PER_STORE) * PER_STORE;
      const SUMS(PER_STORE) values = *(local SUMS(PER_STORE) *)(patch + row * PATCH_PITCH + column);
      PUT_ALIGNED(PER_STORE, c + row * C_LD + column, values, alpha, beta);
    }
  } else if (left + lane < N) {
#pragma unroll 2
    for (int row = 0; row < min(16, M - top); row++)
      put(c + row * C_LD + lane, patch[row * PATCH_PITCH + lane], alpha, beta);
  }
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}
