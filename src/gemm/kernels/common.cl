// The contract of a native GEMM kernel, and the code that all of them share after prelude.cl.
//
// A family provides `kernel void gemm(GEMM_PARAMETERS, GRID)`, launched in one dimension. It is
// built with
//   IN_KIND, OUT_KIND            f16, bf16, f32 or f64
//   OUT_SIZE                     bytes in an element of c
//   WIDE                         1 if sums are double, 0 if float
//   A_TRANSPOSED, B_TRANSPOSED   0 for row-major, 1 for column-major; c is always row-major
//   JOINS                        1 if the slices of a matrix share one c; see JOIN_SLICES
// and its own parameters. There are batch * slices jobs. For each, it must set every element of the
// job's c to alpha * (a * b over the job's slice of k) + beta * c, through `put` or a `PUT`, and
// touch no other. It may read any element of a and b, but nothing between their rows or outside
// them.

#if WIDE
#define SUM double
#else
#define SUM float
#endif

#define UNROLLED_FOR _Pragma("unroll") for

// Vectors of n components, where n may be 1.
#define float1 float
#define double1 double
#define uint1 uint
#define ushort1 ushort
#define as_float1 as_float
#define as_uint1 as_uint
#define convert_uint1 convert_uint
#define convert_ushort1 convert_ushort
#define vload1(offset, p) ((p)[offset])
#define vstore1(value, offset, p) ((p)[offset] = (value))
#define vload_half1 vload_half
#define vstore_half1 vstore_half
#define SUMS(n) JOIN(SUM, n)

// For each kind: how it is stored, and how n values are read as sums and written from them. The
// pointer need only be aligned for one element.
#define TYPE_f64 double
#define TYPE_f32 float
#define TYPE_f16 ushort
#define TYPE_bf16 ushort
#define READ_f64(n, p) vload##n(0, p)
#define READ_f32(n, p) vload##n(0, p)
#define READ_f16(n, p) vload_half##n(0, (global const half *)(p))
#define READ_bf16(n, p) as_float##n(convert_uint##n(vload##n(0, p)) << 16)
#define WRITE_f64(n, p, v) vstore##n(v, 0, p)
#define WRITE_f32(n, p, v) vstore##n(v, 0, p)
#define WRITE_f16(n, p, v) vstore_half##n(v, 0, (global half *)(p))
#define WRITE_bf16(n, p, v) vstore##n(convert_ushort##n(BF16_BITS(as_uint##n(v))), 0, p)

#define IN JOIN(TYPE_, IN_KIND)
#define OUT JOIN(TYPE_, OUT_KIND)
#define READ(kind, n, p) JOIN(READ_, kind)(n, p)
#define WRITE(kind, n, p, v) JOIN(WRITE_, kind)(n, p, v)
#define GET(n, p) READ(IN_KIND, n, p)
// For sums of either width. Pasting `vload` directly fails on PoCL, where it is a macro.
#define LOAD_SUMS(n, p) READ(f32, n, p)
#define STORE_SUMS(n, p, v) WRITE(f32, n, p, v)

// The same for a pointer that is aligned for all n. Only thus does a GPU move them at once.
#define WIDEN_f64(n, bits) (bits)
#define WIDEN_f32(n, bits) (bits)
#define WIDEN_f16(n, bits) vload_half##n(0, (const half *)&(bits))
#define WIDEN_bf16(n, bits) as_float##n(convert_uint##n(bits) << 16)
#define NARROW_f64(n, bits, v) bits = (v)
#define NARROW_f32(n, bits, v) bits = (v)
#define NARROW_f16(n, bits, v) vstore_half##n(v, 0, (half *)&(bits))
#define NARROW_bf16(n, bits, v) bits = convert_ushort##n(BF16_BITS(as_uint##n(v)))
#define WIDEN(kind, n, bits) JOIN(WIDEN_, kind)(n, bits)
#define NARROW_TO(kind, n, bits, v) JOIN(NARROW_, kind)(n, bits, v)

// The epilogue, for n neighbours in a row of c. With beta = 0, c may hold NaN and is not read.
#define PUT(n, p, sums, alpha, beta)                                                               \
  do {                                                                                             \
    SUMS(n) result_ = (alpha) * (sums);                                                            \
    if ((beta) != 0) result_ += (beta)*READ(OUT_KIND, n, p);                                       \
    WRITE(OUT_KIND, n, p, result_);                                                                \
  } while (0)

#define PUT_ALIGNED(n, p, sums, alpha, beta)                                                       \
  do {                                                                                             \
    SUMS(n) result_ = (alpha) * (sums);                                                            \
    JOIN(OUT, n) bits_;                                                                            \
    if ((beta) != 0) {                                                                             \
      bits_ = *(global JOIN(OUT, n) *)(p);                                                         \
      result_ += (beta)*WIDEN(OUT_KIND, n, bits_);                                                 \
    }                                                                                              \
    NARROW_TO(OUT_KIND, n, bits_, result_);                                                        \
    *(global JOIN(OUT, n) *)(p) = bits_;                                                           \
  } while (0)
#define C_IS_ALIGNED(n) (((C_OFFSET | C_LD | C_BATCH) & ((n)-1)) == 0)

INLINE void put(global OUT *c, SUM sum, SUM alpha, SUM beta) { PUT(1, c, sum, alpha, beta); }

#define GEMM_PARAMETERS                                                                            \
  global const IN *restrict all_a, global const IN *restrict all_b, global OUT *restrict all_c,    \
      intmax16 sizes, SUM alpha, SUM beta

// `sizes` is a vector rather than a struct, whose layout drivers have been known to get wrong.
#define A_OFFSET sizes.s0
#define A_LD sizes.s1
#define A_BATCH sizes.s2
#define B_OFFSET sizes.s3
#define B_LD sizes.s4
#define B_BATCH sizes.s5
#define C_OFFSET sizes.s6
#define C_LD sizes.s7
#define C_BATCH sizes.s8
#define M ((int)sizes.s9)
#define N ((int)sizes.sa)
#define WHOLE_K ((int)sizes.sb)
#define BATCH ((int)sizes.sc)
#define SLICES ((int)sizes.sd)
#define SLICE ((int)sizes.se)
#define TILE_M ((int)(sizes.sf >> 32))
#define TILE_N ((int)sizes.sf)

// Declares a, b, c and the depth k of one job, and where in the batch and along k it lies.
#define BEGIN_JOB(job)                                                                             \
  const int job_matrix = (job) / SLICES, job_first_k = (job) % SLICES * SLICE;                     \
  const int k = min(SLICE, WHOLE_K - job_first_k);                                                 \
  global const IN *a =                                                                             \
      all_a + A_OFFSET + job_matrix * A_BATCH + job_first_k * (A_TRANSPOSED ? A_LD : 1);           \
  global const IN *b =                                                                             \
      all_b + B_OFFSET + job_matrix * B_BATCH + job_first_k * (B_TRANSPOSED ? 1 : B_LD);           \
  global OUT *c = all_c + C_OFFSET + (JOINS ? job_matrix : (job)) * C_BATCH

// The job, row and column of tile number `index`. Tiles go down a band of `band` rows before they
// go across, so that groups that run together share rows of a and columns of b in the cache.
INLINE int3 find_tile(uint index, uint rows, uint columns, uint band) {
  uint job = index / (rows * columns), inside = index % (rows * columns);
  uint top = inside / (band * columns) * band, height = min(band, rows - top);
  inside -= top * columns;
  return (int3)(job, top + inside % height, inside / height);
}

#if JOINS
#define JOINING global SUM *partials, global uint *arrivals,
#define JOINING_ARGUMENTS partials, arrivals,

#ifdef __NV_CL_C_VERSION // whose mem_fence need not reach beyond the group
#define FENCE_FOR_DEVICE __asm__ volatile("membar.gl;" ::: "memory")
#else
#define FENCE_FOR_DEVICE mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

// Every group leaves the sums of its slice in `partials`, and counts itself in. The last one of a
// tile gets the total of all slices in its `sums`, and `last` is true for it alone. No group waits
// for another. The first `team` work-items take part, and SYNC is a barrier for them. `word` is
// local memory that is free by then.
#define JOIN_SLICES(last, tile, sums, count, team, word, SYNC)                                     \
  do {                                                                                             \
    const int fours_ = (count) / 4 * (team);                                                       \
    global SUMS(4) *own_ = (global SUMS(4) *)partials + (tile)*SLICES * fours_ + get_local_id(0);  \
    leave_sums(own_ + job_first_k / SLICE * fours_, sums, count, team);                            \
    SYNC;                                                                                          \
    if (get_local_id(0) == 0) *(local uint *)(word) = count_in(arrivals + (tile), SLICES);         \
    SYNC;                                                                                          \
    last = *(local uint *)(word);                                                                  \
    SYNC;                                                                                          \
    if (last) add_slices(sums, own_, count, team, SLICES);                                         \
  } while (0)
#define SYNC_GROUP barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
// For a kernel whose tiles are BM x BN, and start at `top` and `left`.
#define TILE_NUMBER                                                                                \
  ((job_matrix * ((M + BM - 1) / BM) + top / BM) * ((N + BN - 1) / BN) + left / BN)

INLINE void leave_sums(global SUMS(4) * to, const SUM *sums, const int count, const int team) {
  UNROLLED_FOR (int i = 0; i < count; i += 4)
    to[i / 4 * team] = (SUMS(4))(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
}

INLINE bool count_in(volatile global uint *arrived, uint expected) {
  FENCE_FOR_DEVICE;
  if (atomic_inc(arrived) + 1 < expected) return false;
  atomic_xchg(arrived, 0);
  FENCE_FOR_DEVICE;
  return true;
}

// A work-item with few sums asks for those of several slices before it waits for any.
INLINE void add_slices(SUM *sums, global const SUMS(4) * from, const int count, const int team,
                       int slices) {
  const int together = count * sizeof(SUM) < 256 ? 256 / (count * sizeof(SUM)) : 1;
  UNROLLED_FOR (int i = 0; i < count; i++) sums[i] = 0;
#pragma unroll 1
  for (; slices > 0; slices -= together, from += together * count / 4 * team)
    UNROLLED_FOR (int i = 0; i < together * count; i += 4) {
      const SUMS(4) four = i < count || i / count < slices ? from[i / 4 * team] : 0;
      SUM *to = sums + i % count;
      to[0] += four.s0, to[1] += four.s1, to[2] += four.s2, to[3] += four.s3;
    }
}
#else
#define JOINING
#define JOINING_ARGUMENTS
#define JOIN_SLICES(last, tile, sums, count, team, word, SYNC) last = true
#endif
