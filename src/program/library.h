// The kernels that switchcl and CLBlast bring with them: built at first use, kept by the device,
// and launched without the checks that a user's kernel gets.
#pragma once

#include "device/device.h"

enum { SWCL_UNIT_PARTS = 4 };

typedef struct {
  const char *name; // for messages
  const char *defines;
  const char *parts[SWCL_UNIT_PARTS]; // of the source. Known by address, so they must never change
  const char *options;                // may be NULL
  swcl_status (*patch)(swcl_text *binary, swcl_error *error); // see compile.h
  bool tentative; // its user has another way if it does not build, and must learn that at once
} swcl_unit;

extern const char *const swcl_prelude; // kernels/prelude.cl

// For a program that the device is not to keep. The caller releases it.
swcl_status swcl_unit_build(swcl_device *device, const swcl_unit *unit, cl_program *program,
                            swcl_error *error);

typedef struct swcl_library_kernel {
  cl_kernel kernel;
  unsigned warm_until; // one more than the epoch in which it last ran
  unsigned from_start; // one more than the runtime's `failures` when its GRID argument became 0
  size_t max_group;    // 0 until swcl_grid_limit has asked
  struct swcl_library_kernel *next;
  const char *name;
} swcl_library_kernel;

// A unit that fails to build is remembered, and fails at once from then on. On a device that runs
// ahead of its compiler, the first failure is reported by the next wait instead.
swcl_status swcl_library_find(swcl_device *device, const swcl_unit *unit, const char *name,
                              swcl_library_kernel **kernel, swcl_error *error);
swcl_status swcl_library_launch(swcl_device *device, swcl_library_kernel *kernel,
                                const swcl_range *range, cl_event *event, swcl_error *error);

// For generated source, which is written only if its key is new. Its parts need not outlive this.
bool swcl_library_has(swcl_device *device, swcl_hash key);
swcl_status swcl_library_add(swcl_device *device, swcl_hash key, const swcl_unit *unit,
                             const char *purpose, swcl_error *error);
swcl_status swcl_library_find_known(swcl_device *device, swcl_hash key, const char *name,
                                    swcl_library_kernel **kernel, swcl_error *error);
