// What the kernels for NVIDIA's tensor cores share: finding tiles, copying, and putting results
// out.
//
// A group makes BM x BN tiles of c. STAGES parts of a and b, each 128 bytes deep along k, are on
// their way to local memory or in it at any time. A part is made of lines of 128 bytes, whose eight
// 16-byte chunks are permuted so that no two work-items read from one bank:
//   - if the operand's rows run along k, a line is one row or column of the tile;
//   - otherwise a line is one step of k, and the part is several blocks of BK lines, side by side.
//
//   PTX_TYPE      "f16", "bf16", "tf32" or "f64"
//   ITEMS         work-items in a group
//   IN_SIZE       bytes in an element of a and b
//   GRAIN         4, 8 or 16: the rows of a and b start at multiples of so many bytes
//   LOCAL_BYTES   of local memory to declare
//   LONGEST_RUN   0, or the most terms that the tensor cores may add up by themselves

#define BK (128 / IN_SIZE)
#define STAGE_BYTES ((BM + BN) * 128)
#define OF_A BM, !A_TRANSPOSED
#define OF_B BN, B_TRANSPOSED
#define ADDRESS(local_pointer) ((uint)(size_t)(local_pointer))
#define NEXT(stage) ((stage) + 1 < STAGES ? (stage) + 1 : 0)

#define TILE_ROWS ((M + BM - 1) / BM)
#define TILE_COUNT ((uint)TILE_ROWS * ((N + BN - 1) / BN) * BATCH * SLICES)

// Declares the corner of tile number `index`, and its job.
#define BEGIN_TILE(index)                                                                          \
  const int3 place = find_tile(index, TILE_ROWS, (N + BN - 1) / BN, 2048 / BM);                    \
  const int top = place.y * BM, left = place.z * BN;                                               \
  BEGIN_JOB(place.x)

// ---- Bringing parts in with cp.async

#define PER_CHUNK (16 / IN_SIZE)

// The byte at which an element lies in its part. A warp reads either 16 bytes from each of 8 lines
// at once, or 32 from each of 4, and the permutation suits that.
INLINE uint place_of(uint outer, uint step, const bool along_k) {
  uint line = along_k ? outer : outer / BK * BK + step,
       byte = (along_k ? step : outer % BK) * IN_SIZE;
  uint key = IN_SIZE == 2 || (IN_SIZE == 4 && along_k) ? line % 8 : line % 4 * 2;
  return line * 128 + (byte ^ key * 16);
}

// What a caller promises of the parts that it copies: nothing, all BK steps of k, or every element.
enum { ANY, DEEP, WHOLE };

// Starts to copy one part, a line for each eight of the first `items` work-items at a time. `room`
// rows or columns and `depth` steps of k exist from `from` on; what lies past them becomes zero.
INLINE void copy_part(uint to, global const IN *from, long ld, int room, int depth,
                      const int promise, const int items, const int side, const bool along_k) {
  const bool whole = promise == WHOLE;
  if (promise == DEEP) depth = 1 << 20; // so that the compiler drops its checks
  const uint id = get_local_id(0), line = id / 8;
  const int row = along_k ? line : line % BK;
  const int column = id % 8 * PER_CHUNK + (along_k ? 0 : line / BK * BK);
  const int rows = along_k ? room : depth, columns = along_k ? depth : room;
  from += row * ld + column;
  to += place_of(along_k ? row : column, along_k ? column : row, along_k);
#define EACH_LINE UNROLLED_FOR (int i = 0; i < side; i += items / 8)
#define DOWN (along_k ? i : i % BK)
#define RIGHT (along_k ? 0 : i / BK * BK)
  // Lines that are four apart, as only one warp's are, have permutations that differ in one bit.
#define TARGET ((i % 8 && (IN_SIZE == 2 || (IN_SIZE == 4 && along_k)) ? to ^ 64 : to) + i * 128)
#define COPY_GRAINS(bytes)                                                                         \
  EACH_LINE UNROLLED_FOR (int e = 0; e < PER_CHUNK; e += GRAIN / IN_SIZE) __asm__ volatile(        \
      "cp.async.ca.shared.global [%0], [%1], " #bytes ", %2;" ::"r"(TARGET + e * IN_SIZE),         \
      "l"(from + DOWN * ld + RIGHT + e), "r"(whole ? bytes : BYTES_FROM(e, bytes)))
#define BYTES_FROM(e, most)                                                                        \
  (row + DOWN < rows ? clamp((columns - column - RIGHT - (e)) * IN_SIZE, 0, most) : 0)
  if (GRAIN == 4) {
    COPY_GRAINS(4);
  } else if (GRAIN == 8) {
    COPY_GRAINS(8);
  } else if (whole || (promise == ANY && room >= side && depth >= BK)) {
    EACH_LINE __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(TARGET),
                               "l"(from + DOWN * ld + RIGHT));
  } else {
    EACH_LINE __asm__ volatile(
        "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(TARGET),
        "l"(from + DOWN * ld + RIGHT), "r"(BYTES_FROM(0, 16)));
  }
}

// How far the copying of a tile has come.
typedef struct {
  global const IN *a, *b;   // at the next parts
  int rows, columns, depth; // that exist from there on
} Source;
#define START_OF_TILE                                                                              \
  { a + top *(A_TRANSPOSED ? 1 : A_LD), b + left *(B_TRANSPOSED ? B_LD : 1), M - top, N - left, k }

// Starts to copy the next parts of a and b, if there are any, as one group for cp.async.wait_group.
INLINE void copy_next(Source *source, uint to, const int promise, const int items, long16 sizes) {
  if (promise != ANY || source->depth > 0) {
    copy_part(to, source->a, A_LD, source->rows, source->depth, promise, items, OF_A);
    copy_part(to + BM * 128, source->b, B_LD, source->columns, source->depth, promise, items, OF_B);
  }
  __asm__ volatile("cp.async.commit_group;");
  source->a += A_TRANSPOSED ? BK * A_LD : BK;
  source->b += B_TRANSPOSED ? BK : BK * B_LD;
  source->depth -= BK;
}

// ---- Putting results out

// Puts out a patch of 16 x 32 sums that one warp holds as four accumulators of 16 x 8, sixteen
// values to a lane. They pass through local memory, so that each lane can write 16 bytes in a row.
#define PATCH_PITCH 40
#define PATCH_BYTES (16 * PATCH_PITCH * sizeof(SUM))
#if WIDE
#define PER_STORE 2
#elif OUT_SIZE == 4
#define PER_STORE 4
#else
#define PER_STORE 8
#endif

#if OUT_SIZE == 2
// One instruction rounds two sums.
INLINE uint narrow_pair(float low, float high) {
  uint pair;
  __asm__("cvt.rn." PTX_TYPE "x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

INLINE ushort8 narrow_eight(float8 sums) {
  return as_ushort8((uint4)(narrow_pair(sums.s0, sums.s1), narrow_pair(sums.s2, sums.s3),
                            narrow_pair(sums.s4, sums.s5), narrow_pair(sums.s6, sums.s7)));
}
#undef NARROW_TO
#define NARROW_TO(kind, n, bits, v) bits = narrow_eight(v)
#endif

INLINE void put_patch(local uchar *patches, const SUM *sums, global OUT *c, int top, int left,
                      long16 sizes, SUM alpha, SUM beta) {
  const uint lane = get_local_id(0) % 32;
  local SUM *patch = (local SUM *)(patches + get_local_id(0) / 32 * PATCH_BYTES);
  if (top >= M || left >= N) return;
  UNROLLED_FOR (int i = 0; i < 16; i += 2)
    *(local SUMS(2) *)(patch + (lane / 4 + i % 4 * 4) * PATCH_PITCH + i / 4 * 8 + lane % 4 * 2) =
        (SUMS(2))(sums[i], sums[i + 1]);
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
  c += top * C_LD + left;
  if ((left + 32 <= N || N % PER_STORE == 0) && C_IS_ALIGNED(PER_STORE)) {
    UNROLLED_FOR (int i = 0; i < 16; i += PER_STORE) {
      const int row = i + lane / (32 / PER_STORE), column = lane % (32 / PER_STORE) * PER_STORE;
      const SUMS(PER_STORE) values = *(local SUMS(PER_STORE) *)(patch + row * PATCH_PITCH + column);
      if (top + row < M && left + column < N)
        PUT_ALIGNED(PER_STORE, c + row * C_LD + column, values, alpha, beta);
    }
  } else if (left + lane < N && top + 16 <= M && beta == 0) { // so no store waits for the last
#pragma unroll 8
    for (int row = 0; row < 16; row++)
      put(c + row * C_LD + lane, patch[row * PATCH_PITCH + lane], alpha, 0);
  } else if (left + lane < N) {
#pragma unroll 1
    for (int row = 0; row < min(16, M - top); row++)
      put(c + row * C_LD + lane, patch[row * PATCH_PITCH + lane], alpha, beta);
  }
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}

#if OUT_SIZE == 2
// The same for 16 x 64 sums that are final but for alpha. They are rounded first, which halves what
// passes through local memory. The rows of c must be aligned and end at a multiple of 8.
#define STRIP_PITCH 36
INLINE void put_strip(local uchar *patches, const SUM *sums, global OUT *c, int top, int left,
                      long16 sizes, SUM alpha) {
  const uint lane = get_local_id(0) % 32;
  local uint *strip = (local uint *)(patches + get_local_id(0) / 32 * PATCH_BYTES);
  if (top >= M || left >= N) return;
  UNROLLED_FOR (int i = 0; i < 32; i += 2)
    strip[(lane / 4 + i % 4 * 4) * STRIP_PITCH + i / 4 * 4 + lane % 4] =
        narrow_pair(alpha * sums[i], alpha * sums[i + 1]);
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
  top += lane / 8, left += lane % 8 * 8;
  UNROLLED_FOR (int row = 0; row < 16; row += 4) {
    const uint4 eight = *(local uint4 *)(strip + (row + lane / 8) * STRIP_PITCH + lane % 8 * 4);
    if (top + row < M && left < N) *(global uint4 *)(c + (top + row) * C_LD + left) = eight;
  }
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}
#endif

// Puts out the 16 x `width` sums of a warp.
INLINE void put_rows(local uchar *patches, SUM *sums, const int width, global OUT *c, int top,
                     int left, long16 sizes, SUM alpha, SUM beta) {
  // A load cannot pass an earlier store to c, so all the old values are read first.
  if (beta != 0 && top + 16 <= M && left + width <= N && C_IS_ALIGNED(2)) {
    const uint lane = get_local_id(0) % 32;
    global const OUT *own = c + (top + lane / 4) * C_LD + left + lane % 4 * 2;
    UNROLLED_FOR (int i = 0; i < width / 2; i += 2) {
      const JOIN(OUT, 2) bits = *(global const JOIN(OUT, 2) *)(own + i % 4 * 4 * C_LD + i / 4 * 8);
      const SUMS(2) old = WIDEN(OUT_KIND, 2, bits);
      sums[i] = alpha * sums[i] + beta * old.s0;
      sums[i + 1] = alpha * sums[i + 1] + beta * old.s1;
    }
    alpha = 1, beta = 0;
  }
#if OUT_SIZE == 2
  if (width % 64 == 0 && beta == 0 && C_IS_ALIGNED(8) && N % 8 == 0) {
    UNROLLED_FOR (int j = 0; j < width; j += 64)
      put_strip(patches, sums + j / 2, c, top, left + j, sizes, alpha);
    return;
  }
#endif
  UNROLLED_FOR (int j = 0; j < width; j += 32)
    put_patch(patches, sums + j / 2, c, top, left + j, sizes, alpha, beta);
}
