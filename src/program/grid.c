#include "program/grid.h"

#include <string.h>

// A GPU that drives a display ends a kernel after two seconds or more. This is at its peak rate,
// and so leaves room for a kernel that is twenty times slower.
#define LONGEST_LAUNCH 0.1 // seconds

// One size for all, since PoCL compiles again for each new one.
enum { LINEAR_GROUP = 128 };

size_t swcl_group_limit(const swcl_device *device, size_t reported) {
  const swcl_device_info *info = &device->about.info;
  // NVIDIA says 256 and rusticl 22 says 32, whatever the kernel, and both run larger groups.
  bool placeholder = reported == 0 || (reported == 256 && info->compute_capability) ||
                     (reported == 32 && strcmp(info->platform, "rusticl") == 0);
  return placeholder ? info->max_group_size : reported;
}

swcl_status swcl_grid_limit(swcl_device *device, swcl_library_kernel *kernel, size_t *limit,
                            swcl_error *error) {
  if (!kernel->max_group) {
    size_t own = 0;
    // The drivers that run ahead say the same of every kernel, but only once it is built.
    if (!device->runs_ahead)
      SWCL_TRY(SWCL_CALL(device->cl, error, clGetKernelWorkGroupInfo, kernel->kernel, device->id,
                         CL_KERNEL_WORK_GROUP_SIZE, sizeof own, &own, NULL));
    own = swcl_group_limit(device, own);
    kernel->max_group = own && own < device->traits.max_group ? own : device->traits.max_group;
  }
  *limit = kernel->max_group;
  return SWCL_OK;
}

swcl_raw swcl_raw_intmax(const swcl_device *device, int64_t *values, size_t count) {
  if (device->traits.int64) return (swcl_raw){values, count * sizeof *values};
  for (size_t i = 0; i < count; i++)
    memcpy((char *)values + i * sizeof(int32_t), &(int32_t){(int32_t)values[i]}, sizeof(int32_t));
  return (swcl_raw){values, count * sizeof(int32_t)};
}

static int64_t groups_in_launch(const swcl_device *device, const swcl_grid *grid) {
  if (grid->cost == 0) return grid->count;
  // ROCm refuses 2^32 work-items, and NVIDIA 2^31 groups.
  int64_t most = INT32_MAX / (int64_t)grid->group, units = device->about.info.compute_units;
  if (!device->traits.watchdog) return most;
  double in_time = LONGEST_LAUNCH * device->rate / grid->cost;
  if (in_time >= (double)most) return most;
  // Fewer groups than compute units would end no sooner.
  return (int64_t)in_time < units ? units : (int64_t)in_time / units * units;
}

static swcl_status launch_part(swcl_device *device, swcl_library_kernel *kernel, cl_uint position,
                               int64_t first, int64_t groups, size_t group, swcl_error *error) {
  unsigned now = device->runtime->failures + 1;
  if (first || kernel->from_start != now) {
    kernel->from_start = 0;
    swcl_raw raw = swcl_raw_intmax(device, (int64_t[]){first}, 1);
    SWCL_TRY(SWCL_CALL(device->cl, error, clSetKernelArg, kernel->kernel, position, raw.size,
                       raw.value));
    kernel->from_start = first ? 0 : now;
  }
  swcl_range range = {1, {(size_t)groups * group}, {group}, {0}};
  swcl_status status = swcl_library_launch(device, kernel, &range, NULL, error);
  return first ? swcl_after_writing(status, error) : status;
}

swcl_status swcl_grid_launch(swcl_device *device, swcl_library_kernel *kernel, swcl_grid grid,
                             const swcl_raw *arguments, size_t count, swcl_error *error) {
  size_t limit = 0;
  SWCL_TRY(swcl_grid_limit(device, kernel, &limit, error));
  if (grid.group > limit)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                     "the kernel '%s' needs groups of %zu work-items, but %s allows it %zu",
                     kernel->name, grid.group, device->about.label, limit);
  if (!grid.group) {
    grid.group = limit < LINEAR_GROUP ? limit : LINEAR_GROUP;
    grid.count = (grid.count + (int64_t)grid.group - 1) / (int64_t)grid.group;
    grid.cost *= (double)grid.group;
  }
  for (cl_uint i = 0; i < count; i++)
    SWCL_TRY(SWCL_CALL(device->cl, error, clSetKernelArg, kernel->kernel, i, arguments[i].size,
                       arguments[i].value));
  int64_t step = groups_in_launch(device, &grid);
  for (int64_t first = 0; first < grid.count; first += step)
    SWCL_TRY(launch_part(device, kernel, (cl_uint)count, first,
                         step < grid.count - first ? step : grid.count - first, grid.group, error));
  return SWCL_OK;
}

swcl_status swcl_grid_run(swcl_device *device, const swcl_unit *unit, const char *name,
                          swcl_grid grid, const swcl_raw *arguments, size_t count,
                          swcl_error *error) {
  swcl_library_kernel *kernel = NULL;
  SWCL_TRY(swcl_library_find(device, unit, name, &kernel, error));
  return swcl_grid_launch(device, kernel, grid, arguments, count, error);
}
