// Finding, opening and choosing OpenCL runtimes. base.h explains ownership and thread safety.
#ifndef SWITCHCL_RUNTIME_H
#define SWITCHCL_RUNTIME_H

#include <switchcl/base.h>

typedef struct swcl_runtime swcl_runtime;

// A zeroed struct, or NULL, gives the defaults.
typedef struct {
  bool isolate;           // run the driver in a worker process
  double timeout;         // seconds that a wait for an isolated driver may take; 0 for no limit
  const char *const *env; // NAME=value strings for the driver, ending in NULL
} swcl_runtime_options;

typedef struct {
  char name[256], vendor[128], version[128], driver[128], platform[128];
  char type[16]; // "gpu", "accelerator", "cpu" or "simulator"
  char extensions[8192];
  uint64_t global_memory, local_memory, max_allocation; // bytes
  size_t max_group_size, max_group_shape[3];
  unsigned compute_units, clock_mhz;
  unsigned vector_width;       // floats in one of the device's native vectors
  unsigned compute_capability; // 90 for NVIDIA's 9.0; 0 for other vendors
  bool fp64, fp16;
  bool unified_memory; // the device shares the host's memory
  bool has_timer;      // its OpenCL events have profiling times
} swcl_device_info;

typedef struct {
  const char *name, *path;
  const char *origin; // the .icd file or the variable that named it, or "well-known library"
  const char *reason; // why it cannot be used; NULL if it can
  size_t device_count;
  const swcl_device_info *devices;
} swcl_runtime_info;

typedef struct {
  size_t count;
  const swcl_runtime_info *runtimes;
} swcl_survey;

// Lists every runtime and its devices. All runtimes are tried at once, each in a worker process
// with `options->env`. Each has `options->timeout` seconds to start, or 15 if that is 0. The caller
// frees `*survey` with swcl_survey_free. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_survey_take(const swcl_runtime_options *options, swcl_survey **survey,
                                      swcl_error *error);

// Frees a survey and all the strings and lists in it. Thread-safe. Since 0.1.0.
SWCL_API void swcl_survey_free(swcl_survey *survey);

// Opens a runtime. `wanted` is a name from a survey, or the path of an .icd file or a library. The
// caller closes `*runtime` once, with swcl_runtime_close. Without isolation, `options->env` is
// applied with setenv, so no other thread may use the environment during such a call.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_runtime_open(const char *wanted, const swcl_runtime_options *options,
                                       swcl_runtime **runtime, swcl_error *error);

// Closes a runtime. An isolated runtime's worker ends. A driver in this process stays loaded.
// Thread-safe. Since 0.1.0.
SWCL_API void swcl_runtime_close(swcl_runtime *runtime);

// ---- Choosing a runtime for existing OpenCL code
//
// An OpenCL call made through switchcl goes to the runtime that owns the handle in the call. A call
// without a handle goes to the calling thread's choice, or else to the process's choice, or else to
// the runtime that SWITCHCL_RUNTIME names, or else to the best one. See docs/embedding.md.

// Chooses the runtime for the calling thread, and returns the previous choice or NULL. The caller
// still owns the runtime, and must clear the choice, by passing NULL, before closing it.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_runtime *swcl_choose_for_thread(swcl_runtime *runtime);

// Chooses the runtime for every thread that has no choice of its own, and returns the previous
// choice or NULL. The caller still owns the runtime, and must clear the choice, by passing NULL,
// before closing it. Thread-safe. Since 0.1.0.
SWCL_API swcl_runtime *swcl_choose_for_process(swcl_runtime *runtime);

// ---- Calling a runtime directly

// Returns the runtime's cl_platform_id number `index`, or NULL past the last one. The runtime owns
// the handle. Thread-safe. Since 0.1.0.
SWCL_API void *swcl_runtime_platform(const swcl_runtime *runtime, size_t index);

// Looks up an OpenCL entry point or extension function of platform number `platform`. `*function`
// is valid until the runtime is closed. Fails with SWCL_UNSUPPORTED if the platform lacks it.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_runtime_function(const swcl_runtime *runtime, size_t platform,
                                           const char *name, void **function, swcl_error *error);

#endif
