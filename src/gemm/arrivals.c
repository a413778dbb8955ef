#include "gemm/arrivals.h"

#include "device/order.h"

typedef struct {
  cl_mem counters;
  swcl_usage usage;
} arrivals;

static void drop(swcl_device *device, void *state) {
  arrivals *self = state;
  if (self->counters) device->cl->clReleaseMemObject(self->counters);
  *self = (arrivals){0};
}

static const swcl_key key = {sizeof(arrivals), .reset = drop, .close = drop};

swcl_status swcl_arrivals_take(swcl_device *device, cl_mem *counters, swcl_error *error) {
  static cl_uint zeros[SWCL_MAX_JOINED_TILES];
  arrivals *self = swcl_attach(&device->attachments, &key);
  if (!self) return SWCL_NO_MEMORY(error);
  if (!self->counters) {
    cl_int code = CL_SUCCESS;
    self->counters = device->cl->clCreateBuffer(
        device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &code);
    SWCL_TRY(swcl_check(code, "clCreateBuffer", error));
  }
  *counters = self->counters;
  return swcl_order(device, &self->usage, true, error);
}

void swcl_arrivals_forget(swcl_device *device) {
  void *state = swcl_attached(device->attachments, &key);
  if (state) drop(device, state);
}
