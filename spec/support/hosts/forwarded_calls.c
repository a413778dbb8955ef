// forwarded_calls LIBRARY PREFIX: the seconds that a cheap call takes through the function of that
// library, on the first platform that it gives.
#include "loader/opencl.h"

#include <dlfcn.h>
#include <stdio.h>
#include <switchcl/base.h>

static void *find(char **words, const char *name) {
  char full[256];
  snprintf(full, sizeof full, "%s%s", words[2], name);
  void *library = dlopen(words[1], RTLD_NOW);
  return library ? dlsym(library, full) : NULL;
}

int main(int count, char **words) {
  enum { CALLS = 5000000 };
  if (count != 3) return 2;
  __typeof__(clGetPlatformIDs) *platforms = find(words, "clGetPlatformIDs");
  __typeof__(clGetDeviceIDs) *devices = find(words, "clGetDeviceIDs");
  __typeof__(clGetDeviceInfo) *ask = find(words, "clGetDeviceInfo");
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  if (!platforms || !devices || !ask || platforms(1, &platform, NULL) ||
      devices(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  double best = 1;
  for (int round = 0; round < 5; round++) {
    cl_device_type type = 0;
    double start = swcl_now();
    for (int i = 0; i < CALLS; i++)
      if (ask(device, CL_DEVICE_TYPE, sizeof type, &type, NULL)) return 1;
    double seconds = (swcl_now() - start) / CALLS;
    if (seconds < best) best = seconds;
  }
  printf("%g\n", best);
}
