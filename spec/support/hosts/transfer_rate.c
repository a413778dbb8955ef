// Times transfers of 256 MiB between a device and warm host memory, isolated and in process in
// turns. Prints the best of each in GB/s: up isolated, up in process, down isolated, down in
// process.
//   transfer_rate RUNTIME
#include <stdio.h>
#include <string.h>
#include <switchcl/compute.h>

enum { SIZE = 256 << 20, ROUNDS = 7 };
static char bytes[SIZE];

int main(int count, char **arguments) {
  swcl_device *devices[2];
  swcl_array *arrays[2];
  swcl_error error;
  double best[4] = {0};
  memset(bytes, 1, SIZE);
  for (int i = 0; i < 2; i++)
    if (count != 2 ||
        swcl_device_open(arguments[1], 0, &(swcl_runtime_options){.isolate = i == 0}, &devices[i],
                         &error) ||
        swcl_array_create(devices[i], SWCL_U8, 1, &(int64_t){SIZE}, &arrays[i], &error))
      return 1;
  for (int turn = 0; turn < 4 * ROUNDS; turn++) {
    double start = swcl_now();
    swcl_array *array = arrays[turn % 2];
    if (turn % 4 < 2 ? swcl_array_write(array, bytes, SIZE, &error)
                     : swcl_array_read(array, bytes, SIZE, &error))
      return 1;
    if (swcl_device_finish(devices[turn % 2], &error)) return 1;
    double rate = SIZE / (swcl_now() - start) / 1e9;
    if (rate > best[turn % 4]) best[turn % 4] = rate;
  }
  printf("%g %g %g %g\n", best[0], best[1], best[2], best[3]);
  return 0;
}
