// Times launches made straight on a driver's entry points, and prints seconds for each.
//   bare_launches RUNTIME SOURCE COUNT
#include "loader/runtime.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
  swcl_runtime *runtime = NULL;
  swcl_error error;
  if (count != 4 || swcl_runtime_open(arguments[1], NULL, &runtime, &error) != SWCL_OK) return 1;
  const swcl_table *cl = runtime->devices[0].platform->cl;
  cl_device_id device = runtime->devices[0].id;
  const char *source = arguments[2];
  const size_t items = 64;
  const float zeros[64] = {0}, factor = 2;
  cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = cl->clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = cl->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  cl_int failed = cl->clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = cl->clCreateKernel(program, "saxpy", NULL);
  cl_mem buffers[2];
  for (int i = 0; i < 2; i++)
    buffers[i] =
        cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, (void *)zeros, NULL);
  long launches = strtol(arguments[3], NULL, 10);
  double seconds = 0;
  for (int pass = 0; pass < 2; pass++) { // the first warms up
    double start = swcl_now();
    for (long i = 0; i < launches; i++) {
      failed |= cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[0]);
      failed |= cl->clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1]);
      failed |= cl->clSetKernelArg(kernel, 2, sizeof factor, &factor);
      failed |= cl->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL);
    }
    failed |= cl->clFinish(queue);
    seconds = swcl_now() - start;
  }
  printf("%g\n", seconds / (double)launches);
  return failed != 0;
}
