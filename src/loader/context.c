#include "loader/context.h"

#include "loader/fault.h"

swcl_status swcl_context_create(const swcl_table *cl, cl_platform_id platform, cl_device_id device,
                                cl_context *context, swcl_error *error) {
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform, 0};
  cl_int code = CL_SUCCESS;
  *context = cl->clCreateContext(properties, 1, &device, NULL, NULL, &code);
  return swcl_check(code, "clCreateContext", error);
}
