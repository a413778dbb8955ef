#include "isolate/worker/objects.h"

#include <stdlib.h>

void swcl_object_release(swcl_object object) {
  if (!object.handle) return;
  if (object.twin) object.cl->clReleaseCommandQueue(object.twin);
#define X(counted, Name, ...)                                                                      \
  if (object.type == counted) object.cl->clRelease##Name(object.handle);
  SWCL_COUNTED_TYPES(X)
#undef X
}

swcl_status swcl_object_keep(swcl_worker *worker, uint32_t number, swcl_object object,
                             swcl_error *error) {
  if (number >= worker->capacity) {
    size_t capacity = 2 * (size_t)number;
    swcl_object *objects = realloc(worker->objects, capacity * sizeof *objects);
    if (!objects) {
      swcl_object_release(object);
      return SWCL_NO_MEMORY(error);
    }
    memset(objects + worker->capacity, 0, (capacity - worker->capacity) * sizeof *objects);
    worker->objects = objects;
    worker->capacity = capacity;
  }
  worker->objects[number] = object;
  return SWCL_OK;
}

swcl_status swcl_object_missing(const swcl_worker *worker, swcl_error *error) {
  return SWCL_FAIL(error, SWCL_DEVICE,
                   "an object is missing, because an earlier command failed: %s",
                   worker->last_cause);
}

static swcl_object platform_object(const swcl_platform *platform) {
  char name[128] = "";
  platform->cl->clGetPlatformInfo(platform->id, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
  return (swcl_object){platform->id,
                       platform->cl,
                       swcl_needs_watching(name),
                       strcmp(name, "Oclgrind") == 0,
                       strcmp(name, "NVIDIA CUDA") == 0,
                       .type = SWCL_PLATFORM};
}

swcl_status swcl_objects_begin(swcl_worker *worker, swcl_error *error) {
  const swcl_runtime *runtime = worker->runtime;
  uint32_t number = 0;
  for (size_t i = 0; i < runtime->platform_count; i++)
    SWCL_TRY(swcl_object_keep(worker, ++number, platform_object(&runtime->platforms[i]), error));
  for (size_t i = 0; i < runtime->device_count; i++) {
    swcl_object device = worker->objects[1 + (runtime->devices[i].platform - runtime->platforms)];
    device.handle = runtime->devices[i].id;
    device.type = SWCL_DEVICE_ID;
    SWCL_TRY(swcl_object_keep(worker, ++number, device, error));
  }
  return SWCL_OK;
}
