#include "device/first_run.h"

#include "isolate/ahead.h"
#include "isolate/isolate.h"
#include "os/file.h"
#include "store/cache.h"

#include <string.h>

// Each compiler has a context, which takes up to half a gigabyte of a GPU's memory.
#define MEMORY_PER_COMPILER (UINT64_C(8) << 30)

static bool is_from(const swcl_device *device, const char *library) {
  return swcl_starts_with(swcl_base_name(device->about.path), library);
}

// PoCL's other devices, and those of its servers, have limits and compilers of their own.
static bool is_pocl_cpu(const swcl_device *device) {
  return is_from(device, "libpocl.so") && strcmp(device->about.info.type, "cpu") == 0 &&
         !strchr(device->about.runtime, '@');
}

// Running ahead needs a driver that is known to build our kernels, and that gives all kernels the
// same limit on their groups. NVIDIA's takes as long to start as to build two kernels.
void swcl_first_run_prepare(swcl_device *device) {
  bool nvidia = is_from(device, "libnvidia-opencl.so");
  if (!device->about.options.isolate) return;
  if (strcmp(device->about.info.type, "gpu") == 0) swcl_isolated_expect_gpu(device->runtime);
  if (!nvidia && !is_pocl_cpu(device)) return;
  size_t compilers = (size_t)swcl_processors();
  uint64_t room = 2 + device->about.info.global_memory / MEMORY_PER_COMPILER;
  if (nvidia && compilers > room) compilers = room;
  size_t early = nvidia && swcl_cache_is_empty() ? 2 : 0;
  device->runs_ahead = swcl_ahead_allow(device->id, compilers, early);
}

swcl_status swcl_first_run_catch_up(swcl_device *device, swcl_error *error) {
  if (!device->has_promised) return SWCL_OK;
  SWCL_TRY(swcl_check(swcl_ahead_catch_up(device->id), "clBuildProgram", error));
  device->has_promised = false;
  return SWCL_OK;
}

bool swcl_compiles_each_launch(const swcl_device *device) {
  return device->runs_ahead && strcmp(device->about.info.type, "cpu") == 0;
}
