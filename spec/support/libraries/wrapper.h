// Makes a library a vendor driver that wraps the real one in UNRELIABLE_WRAPS.
#pragma once

#include "loader/opencl.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static cl_icd_dispatch real, wrapped;

// The body of clIcdGetPlatformIDsKHR. `replace` puts the library's own entries into `wrapped`.
static inline cl_int wrap_driver(void (*replace)(void), cl_uint room, cl_platform_id *platforms,
                                 cl_uint *count) {
  static cl_platform_id platform;
  if (!platform) {
    const char *path = getenv("UNRELIABLE_WRAPS");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!library) return CL_PLATFORM_NOT_FOUND_KHR;
    void *(*find)(const char *) =
        (void *(*)(const char *))dlsym(library, "clGetExtensionFunctionAddress");
    ((cl_int(*)(cl_uint, cl_platform_id *, cl_uint *))find("clIcdGetPlatformIDsKHR"))(1, &platform,
                                                                                      NULL);
    wrapped = real = **(cl_icd_dispatch **)platform;
    replace();
    char *page = (char *)platform - (uintptr_t)platform % (uintptr_t)getpagesize();
    mprotect(page, 1, PROT_READ | PROT_WRITE); // rusticl's platform is a constant
    *(cl_icd_dispatch **)platform = &wrapped;  // switchcl calls through the platform's table alone
  }
  if (room) platforms[0] = platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}
