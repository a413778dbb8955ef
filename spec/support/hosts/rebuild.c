// rebuild RUNTIME: builds a binary again on an isolated device's own handles, while an operation
// waits for its compiler. Prints the code of clCreateKernel afterwards.
#define CL_TARGET_OPENCL_VERSION 110
#include "must.h"

#include <switchcl/cl.h>
#include <switchcl/embed.h>
#include <switchcl/operations.h>

static cl_program load(const swcl_handles *handles) {
  static unsigned char room[1 << 20];
  const unsigned char *binary = room;
  const char *source = "kernel void k(global int *x) { x[0] = 1; }";
  cl_device_id device = handles->device;
  size_t size = 0;
  cl_program first = clCreateProgramWithSource(handles->context, 1, &source, NULL, NULL);
  clBuildProgram(first, 0, NULL, "", NULL, NULL);
  clGetProgramInfo(first, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  if (size > sizeof room) exit(1);
  clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
  clReleaseProgram(first);
  return clCreateProgramWithBinary(handles->context, 1, &device, &size, &binary, NULL, NULL);
}

int main(int count, char **words) {
  swcl_device *device = NULL;
  swcl_array *array = NULL, *result = NULL;
  swcl_handles handles;
  if (count != 2) return 2;
  MUST(swcl_device_open(words[1], 0, &(swcl_runtime_options){.isolate = true}, &device, &error));
  MUST(swcl_device_handles(device, &handles, &error));
  MUST(swcl_array_create(device, SWCL_F32, 2, (int64_t[]){3, 3}, &array, &error));
  cl_program program = load(&handles);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  MUST(swcl_operation_call(swcl_operation_find("neg"), &(swcl_operand){array, NULL}, 1, NULL,
                           &result, &error));
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  MUST(swcl_device_finish(device, &error));
  cl_int code = CL_INVALID_VALUE;
  clReleaseKernel(clCreateKernel(program, "k", &code));
  printf("%d\n", code);
  clReleaseProgram(program);
  swcl_array_release(result);
  swcl_array_release(array);
  swcl_device_release(device);
}
