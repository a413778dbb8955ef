// Has a kernel and the host make permutations from several first numbers, and compares them.
#include "must.h"

#include <switchcl/array.h>

enum { COUNT = 9 };

static void permute(swcl_device *device, int64_t limit, int64_t first, int16_t elements[COUNT]) {
  swcl_array *array = NULL;
  MUST(swcl_device_set_host_fill_limit(device, limit, NULL, &error));
  MUST(swcl_array_create(device, SWCL_I16, 1, (int64_t[]){COUNT}, &array, &error));
  MUST(swcl_array_fill_permutation(array, first, 7, &error));
  MUST(swcl_array_read(array, elements, COUNT * sizeof *elements, &error));
  swcl_array_release(array);
}

int main(void) {
  swcl_device *device = NULL;
  MUST(swcl_device_open("oclgrind", 0, &(swcl_runtime_options){.isolate = true}, &device, &error));
  for (int first = -300; first <= 300; first += 300) {
    int16_t by_host[COUNT], by_kernel[COUNT];
    permute(device, COUNT, first, by_host);
    permute(device, 0, first, by_kernel);
    int sum = 0;
    for (size_t i = 0; i < COUNT; i++) sum += by_kernel[i];
    printf("%s, mean %d\n", memcmp(by_host, by_kernel, sizeof by_host) ? "differs" : "same",
           sum / COUNT);
  }
  swcl_device_release(device);
  return 0;
}
