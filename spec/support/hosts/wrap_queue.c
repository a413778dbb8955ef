// wrap_queue RUNTIME: wraps a queue of the host's that runs out of order, and then one that is in
// order. Prints each outcome, and how many references the queue has afterwards.
#define CL_TARGET_OPENCL_VERSION 110
#include "must.h"

#include <switchcl/cl.h>
#include <switchcl/embed.h>

static void wrap(const swcl_handles *handles, cl_command_queue_properties properties) {
  cl_command_queue queue =
      clCreateCommandQueue(handles->context, handles->device, properties, NULL);
  swcl_device *device = NULL;
  swcl_error error;
  if (swcl_device_wrap(queue, &device, &error) == SWCL_OK) {
    printf("wrapped");
    swcl_device_release(device);
  } else {
    printf("%s: %s", swcl_status_name(error.kind), error.message);
  }
  cl_uint references = 0;
  clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL);
  printf("; %u\n", references);
  clReleaseCommandQueue(queue);
}

int main(int count, char **words) {
  swcl_device *owner = NULL;
  swcl_handles handles;
  if (count != 2) return 2;
  MUST(swcl_device_open(words[1], 0, NULL, &owner, &error));
  MUST(swcl_device_handles(owner, &handles, &error));
  wrap(&handles, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  wrap(&handles, 0);
  swcl_device_release(owner);
}
