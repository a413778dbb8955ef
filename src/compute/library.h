// The kernels that switchcl and CLBlast bring with them: built at first use, kept by the device,
// and launched without the checks that a user's kernel gets.
#pragma once

#include "compute/device.h"

enum { SWCL_UNIT_PARTS = 4 };

typedef struct {
  const char *name; // for messages
  const char *defines;
  const char *parts[SWCL_UNIT_PARTS]; // of the source. Known by address, so they must never change
  const char *options;                // may be NULL
  swcl_status (*patch)(swcl_text *binary, swcl_error *error); // see compile.h
} swcl_unit;

extern const char *const swcl_prelude; // kernels/prelude.cl

typedef struct swcl_library_kernel {
  cl_kernel kernel;
  unsigned warm_until; // one more than the epoch in which it last ran
  struct swcl_library_kernel *next;
  char name[];
} swcl_library_kernel;

// A unit that fails to build is remembered, and fails at once from then on.
swcl_status swcl_library_find(swcl_device *device, const swcl_unit *unit, const char *name,
                              swcl_library_kernel **kernel, swcl_error *error);
swcl_status swcl_library_launch(swcl_device *device, swcl_library_kernel *kernel,
                                const swcl_range *range, cl_event *event, swcl_error *error);

typedef struct {
  const void *value;
  size_t size;
} swcl_raw;
#define SWCL_RAW(variable) ((swcl_raw){&(variable), sizeof(__typeof__(variable))})

// Finds the kernel, sets its arguments and launches it.
swcl_status swcl_library_run(swcl_device *device, const swcl_unit *unit, const char *name,
                             const swcl_range *range, const swcl_raw *arguments, size_t count,
                             swcl_error *error);

// For generated source, which is written only if its key is new. Its parts need not outlive this.
bool swcl_library_has(swcl_device *device, swcl_hash key);
swcl_status swcl_library_add(swcl_device *device, swcl_hash key, const swcl_unit *unit,
                             swcl_error *error);
swcl_status swcl_library_run_known(swcl_device *device, swcl_hash key, const char *name,
                                   const swcl_range *range, const swcl_raw *arguments, size_t count,
                                   swcl_error *error);

// At least `count` work-items, in groups of one fixed size: PoCL compiles again for each new one.
swcl_range swcl_range_linear(const swcl_device *device, int64_t count);

void swcl_libraries_free(swcl_device *device);
