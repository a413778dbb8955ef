// Somebody's binary library, which calls one OpenCL function directly and one through its data.
#include "loader/opencl.h"

static __typeof__(clGetPlatformInfo) *volatile ask = clGetPlatformInfo;

const char *platform_name(void) {
  static char name[256];
  cl_platform_id platform = NULL;
  if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS) return "no platform";
  return ask(platform, CL_PLATFORM_NAME, sizeof name, name, NULL) ? "no name" : name;
}
