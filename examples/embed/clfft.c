// Debian's binary clFFT transforms a switchcl array on the runtime that the argument names.
//   cc clfft.c $(pkg-config --cflags --libs switchcl) -ldl
#define CL_TARGET_OPENCL_VERSION 120

#include "check.h"

#include <clFFT.h>
#include <dlfcn.h>

// The function of that name in the adopted library.
#define FFT(name) ((__typeof__(name) *)dlsym(library, #name))

int main(int count, char **words) {
  float signal[8][2] = {{1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}};
  swcl_device *device = NULL;
  swcl_array *array = NULL;
  swcl_handles raw;
  void *library = NULL, *memory = NULL;
  CHECK(swcl_adopt("libclFFT.so.2", &library, &error));
  CHECK(swcl_device_open(count > 1 ? words[1] : NULL, 0, NULL, &device, &error));
  CHECK(swcl_array_create(device, SWCL_C64, 1, (int64_t[]){8}, &array, &error));
  CHECK(swcl_array_write(array, signal, sizeof signal, &error));
  CHECK(swcl_device_handles(device, &raw, &error));
  CHECK(swcl_array_handle(array, &memory, &error));

  cl_command_queue queue = raw.queue;
  cl_mem buffer = memory;
  clfftPlanHandle plan = 0;
  CHECK_CODE(FFT(clfftSetup)(NULL));
  CHECK_CODE(FFT(clfftCreateDefaultPlan)(&plan, raw.context, CLFFT_1D, (size_t[]){8}));
  CHECK_CODE(FFT(clfftEnqueueTransform)(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &buffer,
                                        NULL, NULL));

  CHECK(swcl_array_read(array, signal, sizeof signal, &error));
  printf("clFFT on %s: %g %g\n", swcl_device_describe(device)->runtime, signal[0][0], signal[1][0]);
  FFT(clfftDestroyPlan)(&plan);
  FFT(clfftTeardown)();
  swcl_array_release(array);
  swcl_device_release(device);
}
