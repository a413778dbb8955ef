// forwarded_calls STAND_IN [RUNTIME]: the nanoseconds that a cheap call takes through ocl-icd,
// through ocl-icd again, through a forwarder, and through our libOpenCL.so.1. They take short turns
// in one process, so that whatever slows the machine slows them alike. RUNTIME is opened first.
#include "loader/opencl.h"
#include "must.h"

#include <dlfcn.h>

enum { CONTENDERS = 4, ROUNDS = 201, CALLS = 50000 };

typedef struct {
  __typeof__(clGetDeviceInfo) *ask;
  cl_device_id device;
  double times[ROUNDS];
} contender;

static void *find(const char *path, const char *prefix, const char *name) {
  char full[256];
  snprintf(full, sizeof full, "%s%s", prefix, name);
  void *library = dlopen(path, RTLD_NOW), *function = library ? dlsym(library, full) : NULL;
  if (!function) puts(dlerror()), exit(1);
  return function;
}

static void enter(contender *self, const char *path, const char *prefix) {
  __typeof__(clGetPlatformIDs) *platforms = find(path, prefix, "clGetPlatformIDs");
  __typeof__(clGetDeviceIDs) *devices = find(path, prefix, "clGetDeviceIDs");
  cl_platform_id platform = NULL;
  if (platforms(1, &platform, NULL) ||
      devices(platform, CL_DEVICE_TYPE_ALL, 1, &self->device, NULL))
    printf("%s gives no device\n", path), exit(1);
  self->ask = find(path, prefix, "clGetDeviceInfo");
}

static double time_turn(const contender *self) {
  cl_device_type type = 0;
  double start = swcl_now();
  for (int i = 0; i < CALLS; i++)
    if (self->ask(self->device, CL_DEVICE_TYPE, sizeof type, &type, NULL)) exit(1);
  return 1e9 * (swcl_now() - start) / CALLS;
}

static int compare(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

int main(int count, char **words) {
  static contender all[CONTENDERS];
  swcl_runtime *first = NULL;
  if (count < 2) return 2;
  if (count > 2) MUST(swcl_runtime_open(words[2], NULL, &first, &error));
  enter(&all[0], "libOpenCL.so.1", "");
  enter(&all[1], "libOpenCL.so.1", "");
  enter(&all[2], "libswitchcl.so.0", "swcl_");
  enter(&all[3], words[1], "");
  for (int round = 0; round < ROUNDS; round++)
    for (int turn = 0; turn < CONTENDERS; turn++) {
      contender *next = &all[(round + turn) % CONTENDERS];
      next->times[round] = time_turn(next);
    }
  for (int i = 0; i < CONTENDERS; i++) {
    qsort(all[i].times, ROUNDS, sizeof *all[i].times, compare);
    printf("%g\n", all[i].times[ROUNDS / 2]);
  }
}
