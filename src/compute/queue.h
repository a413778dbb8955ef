// The one way onto a device's queue for kernels, and the events that time them.
#pragma once

#include "compute/device.h"

// `event` may be NULL; otherwise it gets an OpenCL event for the caller to release.
swcl_status swcl_queue_kernel(swcl_device *device, cl_kernel kernel, const swcl_range *range,
                              cl_event *event, swcl_error *error);
// Call before queueing a fill or a copy. It waits if too many may be queued already.
swcl_status swcl_queue_admit_transfer(swcl_device *device, swcl_error *error);
swcl_status swcl_queue_finish(swcl_device *device, swcl_error *error);

// Drops what the queue keeps for itself.
void swcl_queue_forget(swcl_device *device);
