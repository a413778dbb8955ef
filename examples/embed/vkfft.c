// VkFFT's header, unedited, transforms a switchcl array on the runtime that the argument names.
//   cc vkfft.c $(pkg-config --cflags --libs switchcl-opencl) -lm
#define CL_TARGET_OPENCL_VERSION 120
#define VKFFT_BACKEND 3 // OpenCL

#include "check.h"

#include <vkFFT.h>

int main(int count, char **words) {
  float signal[8][2] = {{1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}};
  swcl_device *device = NULL;
  swcl_array *array = NULL;
  swcl_handles raw;
  void *memory = NULL;
  CHECK(swcl_device_open(count > 1 ? words[1] : NULL, 0, NULL, &device, &error));
  CHECK(swcl_array_create(device, SWCL_C64, 1, (int64_t[]){8}, &array, &error));
  CHECK(swcl_array_write(array, signal, sizeof signal, &error));
  CHECK(swcl_device_handles(device, &raw, &error));
  CHECK(swcl_array_handle(array, &memory, &error));

  cl_device_id id = raw.device;
  cl_context context = raw.context;
  cl_command_queue queue = raw.queue;
  cl_mem buffer = memory;
  uint64_t bytes = sizeof signal;
  VkFFTApplication fft = {0};
  VkFFTConfiguration plan = {
      .FFTdim = 1, .size = {8}, .device = &id, .context = &context, .bufferSize = &bytes};
  CHECK_CODE(initializeVkFFT(&fft, plan));
  CHECK_CODE(
      VkFFTAppend(&fft, -1, &(VkFFTLaunchParams){.commandQueue = &queue, .buffer = &buffer}));

  CHECK(swcl_array_read(array, signal, sizeof signal, &error));
  printf("VkFFT on %s: %g %g\n", swcl_device_describe(device)->runtime, signal[0][0], signal[1][0]);
  deleteVkFFT(&fft);
  swcl_array_release(array);
  swcl_device_release(device);
}
