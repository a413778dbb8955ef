// A runtime as the layers above the loader see it: platforms, each with a table and devices.
#pragma once

#include "base/text.h"
#include "loader/table.h"

#include <switchcl/runtime.h>

#define SWCL_LOAD_DEADLINE 15.0 // seconds
#define SWCL_BUILD_DEADLINE 120.0

enum { SWCL_MAX_PLATFORMS = 32, SWCL_MAX_DEVICES = 256 };

typedef struct {
  cl_platform_id id;
  const swcl_table *cl;
} swcl_platform;

typedef struct {
  cl_device_id id;
  const swcl_platform *platform;
} swcl_device_ref;

struct swcl_runtime {
  char *name, *path;
  const char *server; // the end of `name` from its '@', if its devices are remote; or NULL
  bool opaque;        // its handles need not have dispatch tables; see owners.h
  size_t platform_count, device_count;
  swcl_platform platforms[SWCL_MAX_PLATFORMS];
  swcl_device_ref devices[SWCL_MAX_DEVICES]; // those of every platform, in order

  // How many seconds a call may wait for the driver; 0 for ever. Its user sets it between calls. A
  // driver in this process cannot be stopped, and so is never held to it.
  _Atomic double patience;
  // Its user checks each call's arguments, so an isolated driver's verdict on a command is not
  // waited for, and a failure is reported by the next wait. Set it before the first call.
  bool prechecked;
  // Its user sees only OpenCL's codes, so a crash is also described on standard error.
  bool announces;
  // Counts the times that the driver started afresh, and so lost every buffer and event.
  _Atomic unsigned epoch;
  // Counts the failures that a worker has reported. One may belong to a call that returned earlier.
  _Atomic unsigned failures;
  // The process that holds the driver; 0 for this one, or for none at the moment.
  long process;

  // Waits until the driver has loaded and its devices are known. `patience` counts from its start.
  swcl_status (*await)(swcl_runtime *runtime, double patience, swcl_error *error);
  void (*close)(swcl_runtime *runtime);
  // Tells it the source that a program's binary came from, for crash reports.
  void (*note_source)(cl_program program, const swcl_text *source);
  // Appends what the driver last wrote to standard error, unless the user has seen it already.
  void (*output)(swcl_runtime *runtime, swcl_text *text);
};

// A runtime's `patience`, but for a wait for a compiler. Each thread has its own, since several may
// build at once.
extern _Thread_local double swcl_build_patience;

// Loads a full library or a vendor driver into this process. `env` (NAME=value strings ending in
// NULL, or NULL) is set for the whole process first.
swcl_status swcl_driver_open(const char *name, const char *path, const char *const *env,
                             swcl_runtime **runtime, swcl_error *error);

// The runtime in this process that has the device, and its number there; NULL if none has.
swcl_runtime *swcl_driver_of(cl_device_id device, size_t *number);

// Adds the process's variables, once no driver is loading in another thread: PoCL sets some then.
void swcl_environment_copy(swcl_strings *settings);
