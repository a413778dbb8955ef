#include "blas/clblast_parameters.h"

// clang-format off
enum {
  GEMMK, KREG, KWG, KWI, MDIMA, MDIMC, MWG, NDIMB, NDIMC, NWG, SA, SB, STRM, STRN, VWM, VWN,
  KWID, MDIMAD, MDIMCD, NDIMBD, NDIMCD, PADA, PADB, VWMD, VWND, WGD,
  COPY_DIMX, COPY_DIMY, COPY_VW, COPY_WPT,
  PAD_DIMX, PAD_DIMY, PAD_WPTX, PAD_WPTY,
  TRA_DIM, TRA_PAD, TRA_SHUFFLE, TRA_WPT,
  PADTRA_PAD, PADTRA_TILE, PADTRA_WPT,
  XGEMM_MIN_INDIRECT_SIZE, COUNT
};
// clang-format on

#define ALLOW(name, ...) [name] = {#name, SWCL_VALUES(__VA_ARGS__)}
#define FLAG 0, 1
#define WIDTHS 1, 2, 4, 8
#define ITEMS 2, 4, 8, 16, 32
#define TILES 8, 16, 32, 64, 128

// These take in every value that CLBlast's own tuners try.
const swcl_gemm_parameter swcl_clblast_parameters[COUNT + 1] = {
    ALLOW(GEMMK, FLAG),
    ALLOW(KREG, 1, 2, 4, 8, 16),
    ALLOW(KWG, 1, 8, 16, 32),
    ALLOW(KWI, 1, 2, 4, 8),
    ALLOW(MDIMA, ITEMS),
    ALLOW(MDIMC, ITEMS),
    ALLOW(MWG, TILES),
    ALLOW(NDIMB, ITEMS),
    ALLOW(NDIMC, ITEMS),
    ALLOW(NWG, TILES),
    ALLOW(SA, FLAG),
    ALLOW(SB, FLAG),
    ALLOW(STRM, FLAG),
    ALLOW(STRN, FLAG),
    ALLOW(VWM, WIDTHS),
    ALLOW(VWN, WIDTHS),
    ALLOW(KWID, 2, 8, 16),
    ALLOW(MDIMAD, ITEMS),
    ALLOW(MDIMCD, ITEMS),
    ALLOW(NDIMBD, ITEMS),
    ALLOW(NDIMCD, ITEMS),
    ALLOW(PADA, FLAG),
    ALLOW(PADB, FLAG),
    ALLOW(VWMD, WIDTHS),
    ALLOW(VWND, WIDTHS),
    ALLOW(WGD, 8, 16, 32, 64),
    ALLOW(COPY_DIMX, 8, 16, 32),
    ALLOW(COPY_DIMY, 8, 16, 32),
    ALLOW(COPY_VW, WIDTHS),
    ALLOW(COPY_WPT, WIDTHS),
    ALLOW(PAD_DIMX, 8, 16, 32),
    ALLOW(PAD_DIMY, 8, 16, 32),
    ALLOW(PAD_WPTX, 1, 2, 4),
    ALLOW(PAD_WPTY, 1, 2, 4),
    ALLOW(TRA_DIM, 4, 8, 16, 32, 64),
    ALLOW(TRA_PAD, FLAG),
    ALLOW(TRA_SHUFFLE, FLAG),
    ALLOW(TRA_WPT, WIDTHS, 16),
    ALLOW(PADTRA_PAD, FLAG),
    ALLOW(PADTRA_TILE, 8, 16, 32, 64),
    ALLOW(PADTRA_WPT, WIDTHS, 16),
    ALLOW(XGEMM_MIN_INDIRECT_SIZE, 0, 48, 96, 192, 384, 512, 768, 1024, 1536, 2048, 3072, 16384)};

#define FROM(first, last) first, (last) - (first) + 1

const swcl_clblast_group swcl_clblast_groups[] = {
    {"XgemmDirect", "XgemmDirect", FROM(KWID, WGD)},
    {"Xgemm", "Xgemm", FROM(GEMMK, VWN)},
    {"Copy", "CopyMatrixFast", FROM(COPY_DIMX, COPY_WPT)},
    {"Pad", "Copy", FROM(PAD_DIMX, PAD_WPTY)},
    {"Transpose", "TransposeMatrixFast", FROM(TRA_DIM, TRA_WPT)},
    {"Padtranspose", "Transpose", FROM(PADTRA_PAD, PADTRA_WPT)},
    {"GemmRoutine", NULL, XGEMM_MIN_INDIRECT_SIZE, 1},
    {0}};

void swcl_clblast_defaults(const swcl_problem *problem, int *values) {
  (void)problem;
  for (size_t i = 0; i < SWCL_MAX_PARAMETERS; i++) values[i] = -1;
}

// A work-group, and the elements that it keeps in local memory.
static const char *too_large(const swcl_problem *problem, int x, int y, int elements) {
  const swcl_device_info *info = &problem->device->about.info;
  if ((size_t)x * (size_t)y > info->max_group_size || (size_t)x > info->max_group_shape[0] ||
      (size_t)y > info->max_group_shape[1])
    return "a work-group is too large for the device";
  if ((size_t)elements * swcl_dtypes[problem->in].size > info->local_memory)
    return "the tiles do not fit in local memory";
  return NULL;
}

// The work-items are rearranged, `side` to a row, to load a tile of that depth.
static bool loads_evenly(int items, int side, int depth) {
  return items % side == 0 && depth % (items / side) == 0;
}

static const char *register_tiling(const swcl_problem *problem, const int *v) {
  if (v[KWG] != 1 || v[SA] || v[SB] || v[STRM] || v[STRN])
    return "GEMMK=1 needs KWG=1, and SA, SB, STRM and STRN all 0";
  if (v[MDIMA] != v[MDIMC] || v[NDIMB] != v[NDIMC])
    return "GEMMK=1 needs MDIMA=MDIMC and NDIMB=NDIMC";
  if (v[KREG] % v[VWN]) return "KREG must be a multiple of VWN";
  if (v[MWG] != v[NWG]) return "GEMMK=1 needs MWG=NWG, or CLBlast before 1.6.3 gives wrong results";
  return problem->batch > 1 ? "GEMMK=1 is not for batches, whose k is not padded to KREG" : NULL;
}

static const char *indirect(const swcl_problem *problem, const int *v) {
  int items = v[MDIMC] * v[NDIMC];
  const char *why =
      too_large(problem, v[MDIMC], v[NDIMC], v[KWG] * (v[SA] * v[MWG] + v[SB] * v[NWG]));
  if (why) return why;
  if (v[KWG] % v[KWI]) return "KWG must be a multiple of KWI";
  if (v[MWG] % (v[MDIMC] * v[VWM]) || v[MWG] % (v[MDIMA] * v[VWM]))
    return "MWG must be a multiple of MDIMC * VWM and of MDIMA * VWM";
  if (v[NWG] % (v[NDIMC] * v[VWN]) || v[NWG] % (v[NDIMB] * v[VWN]))
    return "NWG must be a multiple of NDIMC * VWN and of NDIMB * VWN";
  if (v[GEMMK]) return register_tiling(problem, v);
  if (v[KREG] != 1) return "GEMMK=0 needs KREG=1";
  if (!loads_evenly(items, v[MDIMA], v[KWG]) || !loads_evenly(items, v[NDIMB], v[KWG]))
    return "KWG must be a whole multiple of MDIMC * NDIMC / MDIMA and of MDIMC * NDIMC / NDIMB";
  return NULL;
}

static const char *direct(const swcl_problem *problem, const int *v) {
  int items = v[MDIMCD] * v[NDIMCD], side = v[WGD];
  if (side % v[KWID]) return "WGD must be a multiple of KWID";
  if (side % (v[MDIMCD] * v[VWMD]) || side % (v[MDIMAD] * v[VWMD]))
    return "WGD must be a multiple of MDIMCD * VWMD and of MDIMAD * VWMD";
  if (side % (v[NDIMCD] * v[VWND]) || side % (v[NDIMBD] * v[VWND]))
    return "WGD must be a multiple of NDIMCD * VWND and of NDIMBD * VWND";
  if (!loads_evenly(items, v[MDIMAD], side) || !loads_evenly(items, v[NDIMBD], side))
    return "WGD must be a whole multiple of MDIMCD * NDIMCD / MDIMAD and of MDIMCD * NDIMCD / "
           "NDIMBD";
  return too_large(problem, v[MDIMCD], v[NDIMCD], side * (2 * side + v[PADA] + v[PADB]));
}

static const char *helpers(const swcl_problem *problem, const int *v) {
  const char *why = NULL;
  int fast = v[TRA_WPT] * v[TRA_DIM], padded = v[PADTRA_WPT] * v[PADTRA_TILE];
  if (v[COPY_DIMX] > 0) why = too_large(problem, v[COPY_DIMX], v[COPY_DIMY], 0);
  if (!why && v[PAD_DIMX] > 0) why = too_large(problem, v[PAD_DIMX], v[PAD_DIMY], 0);
  if (!why && v[TRA_DIM] > 0)
    why = too_large(problem, v[TRA_DIM], v[TRA_DIM], fast * (fast + v[TRA_WPT] * v[TRA_PAD]));
  if (!why && v[PADTRA_TILE] > 0)
    why = too_large(problem, v[PADTRA_TILE], v[PADTRA_TILE], padded * (padded + v[PADTRA_PAD]));
  return why;
}

const char *swcl_clblast_objects(const swcl_problem *problem, const int *values) {
  for (const swcl_clblast_group *group = swcl_clblast_groups; group->name; group++)
    for (size_t i = 1; i < group->count; i++)
      if ((values[group->first + i] < 0) != (values[group->first] < 0))
        return "the parameters of one of CLBlast's kernels must be given all together or not at "
               "all";
  bool vectors = values[VWM] > 1 || values[VWN] > 1 || values[VWMD] > 1 || values[VWND] > 1 ||
                 values[TRA_WPT] > 1;
  if (vectors && swcl_device_verdict(problem->device, "vector-arrays") == SWCL_FAILED)
    return "vector widths must be 1, because this driver failed the probe of arrays of vectors";
  const char *why = values[MWG] > 0 ? indirect(problem, values) : NULL;
  if (!why && values[WGD] > 0) why = direct(problem, values);
  return why ? why : helpers(problem, values);
}
