// A full library as on some phones: its handles are numbers that point nowhere. It refuses those of
// other copies of itself, and its platform has the name of its file.
#include "loader/query.h"

#include <dlfcn.h>
#include <stdatomic.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

// Aligned like a pointer, in the kernel's half of the address space, and different in each copy.
static atomic_uintptr_t made = 2;
#define BASE (~(uintptr_t)0 << 60 | ((uintptr_t)&made >> 12) << 24)
#define HANDLE(number) ((void *)(BASE + 8 * (uintptr_t)(number)))
#define NEW HANDLE(made++)
#define CHECK(handle) ((uintptr_t)(handle)-BASE < 8 * made ? CL_SUCCESS : CL_INVALID_VALUE)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
  if (room) ids[0] = HANDLE(0);
  if (count) *count = 1;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info property, size_t size,
                         void *value, size_t *size_ret) {
  Dl_info self;
  if (CHECK(platform) || !dladdr(&made, &self)) return CL_INVALID_PLATFORM;
  const char *name = strrchr(self.dli_fname, '/') + 1;
  return swcl_answer(name, strlen(name) + 1, size, value, size_ret);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count) {
  if (room) ids[0] = HANDLE(1);
  if (count) *count = 1;
  return CHECK(platform);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *code) {
  return swcl_made(NEW, CHECK(devices[0]), code);
}

// Like NVIDIA's, it must be told its own platform.
cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   void (*notify)(const char *, const void *, size_t, void *),
                                   void *data, cl_int *code) {
  bool told = properties && properties[0] == CL_CONTEXT_PLATFORM && !CHECK(properties[1]);
  return swcl_made(NEW, told ? CL_SUCCESS : CL_INVALID_PLATFORM, code);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code) {
  return swcl_made(NEW, CHECK(context), code);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code) {
  return swcl_made(NEW, CHECK(context), code);
}

cl_program clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                         const char *options, cl_uint count, const cl_program *programs,
                         void (*notify)(cl_program, void *), void *data, cl_int *code) {
  if (code) *code = CL_LINK_PROGRAM_FAILURE;
  return NEW;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *list, cl_uint *count) {
  for (cl_uint i = 0; i < room && i < 2; i++) list[i] = NEW;
  if (count) *count = 2;
  return CHECK(program);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
  *event = NEW;
  return CHECK(queue);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) { return CHECK(events[0]); }
cl_int clReleaseProgram(cl_program program) { return CHECK(program); }
cl_int clReleaseKernel(cl_kernel kernel) { return CHECK(kernel); }
cl_int clFinish(cl_command_queue queue) { return CHECK(queue); }
