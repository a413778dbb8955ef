// own_loader RUNTIME ISOLATE [LIBRARY]: multiplies with CLBlast in a host that exports a variable
// under the name of every OpenCL function, as those with a loader of their own do. It loads LIBRARY
// itself first.
#include "must.h"

#include <dlfcn.h>

#define SWCL_ENTRY(shape, type, name, ...) void *name;
#include <switchcl/entries.def>
#undef SWCL_ENTRY

int main(int count, char **words) {
  if (count < 3 || dlsym(RTLD_DEFAULT, "clGetCommandQueueInfo") != &clGetCommandQueueInfo) return 2;
  if (count > 3 && !dlopen(words[3], RTLD_NOW | RTLD_GLOBAL)) return 3;
  swcl_device *device = NULL;
  swcl_array *a = NULL, *c = NULL;
  float values[] = {1, 2, 3, 4};
  swcl_runtime_options options = {.isolate = strcmp(words[2], "true") == 0};
  MUST(swcl_device_open(words[1], 0, &options, &device, &error));
  MUST(swcl_array_create(device, SWCL_F32, 2, (int64_t[]){2, 2}, &a, &error));
  MUST(swcl_array_write(a, values, sizeof values, &error));
  MUST(swcl_gemm_result(a, a, SWCL_F32, &c, &error));
  MUST(swcl_gemm(a, a, c, &(swcl_gemm_options){.backend = "clblast"}, &error));
  MUST(swcl_array_read(c, values, sizeof values, &error));
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
  swcl_array_release(a);
  swcl_array_release(c);
  swcl_device_release(device);
}
