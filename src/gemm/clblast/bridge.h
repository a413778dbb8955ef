// Runs the distribution's unmodified CLBlast on one of our devices.
//
// CLBlast keys its caches by raw handles, never forgets a device's parameters, and releases its
// programs as the process exits, when drivers may be gone. So it is given no real program or
// device:
//   - a program is just its source, and each of its kernels is built by the device that first asks
//     for it, through the program cache;
//   - a device is a number that stands for a driver and a set of parameters.
// Nothing that it keeps then refers to a driver, and it never needs to be told to clear its caches.
#pragma once

#include "base/text.h"
#include "gemm/clblast/parameters.h"

// From clblast_c.h, which need not be installed.
// clang-format off
enum {
  SWCL_ROW_MAJOR = 101, SWCL_COLUMN_MAJOR,
  SWCL_AS_STORED = 111, SWCL_TRANSPOSED, SWCL_CONJUGATED,
  SWCL_UPPER = 121, SWCL_LOWER,
  SWCL_NOT_UNIT = 131, SWCL_UNIT,
  SWCL_LEFT = 141,
};
// clang-format on

static inline int swcl_clblast_transposition(bool transposed, bool conjugate) {
  return !transposed ? SWCL_AS_STORED : conjugate ? SWCL_CONJUGATED : SWCL_TRANSPOSED;
}

// The letter that starts the name of a routine for that type.
static inline char swcl_clblast_letter(swcl_dtype dtype) {
  return (char[]){
      [SWCL_F16] = 'H', [SWCL_F32] = 'S', [SWCL_F64] = 'D', [SWCL_C64] = 'C', [SWCL_C128] = 'Z'}
      [dtype];
}

// CLBlast indexes with int, and pads its copies by up to a tile each way.
enum { SWCL_CLBLAST_PADDING = 256 };
static inline bool swcl_clblast_reaches(const swcl_matrix *matrix, int64_t batch, int64_t rows,
                                        int64_t columns) {
  int64_t lines = matrix->transposed ? columns : rows;
  return matrix->offset + (batch - 1) * matrix->batch + lines * matrix->ld <= INT32_MAX;
}

// A function of CLBlast's, which is loaded at the first call. SWCL_UNSUPPORTED if it is missing.
swcl_status swcl_clblast_function(const char *name, void **function, swcl_error *error);

// How CLBlast is to run. job.c makes these.
typedef struct {
  swcl_device *device;
  swcl_dtype dtype;
  int values[SWCL_CLBLAST_VALUES]; // those that are not set are left to its database
  bool anonymous;    // it is not told the device's vendor, and so takes none of its special paths
  bool indirect;     // for the caller: what swcl_clblast_is_indirect says of the call
  swcl_text *survey; // if not NULL, the call only puts its program's source here, and fails

  // Set by a call that failed because the device would not launch a kernel of that group.
  const swcl_clblast_group *refused;
  size_t refused_above; // the most items that the kernel's work-group could have had
} swcl_clblast_setup;

// Brackets a call to CLBlast, which runs in one thread at a time. Skip the call unless the first
// returns 0. `code` is what the first returned, or else what CLBlast's `routine` did.
int swcl_clblast_begin(swcl_clblast_setup *setup);
swcl_status swcl_clblast_end(int code, const char *routine, swcl_error *error);
