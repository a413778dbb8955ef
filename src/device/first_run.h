// Whether a device queues our own kernels before they have been compiled; see isolate/ahead.h.
#pragma once

#include "device/device.h"

// Sets `runs_ahead`, for a device that has been described. It may start compilers.
void swcl_first_run_prepare(swcl_device *device);

// Waits until the driver has all that has been queued.
swcl_status swcl_first_run_catch_up(swcl_device *device, swcl_error *error);

// Whether a promised program gets machine code only for the kernel that is first launched from it.
bool swcl_compiles_each_launch(const swcl_device *device);
