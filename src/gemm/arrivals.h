// The counters by which the groups that share a tile of c learn which of them is last; see
// JOIN_SLICES in kernels/common.cl. They are zero before and after every launch.
#pragma once

#include "device/device.h"

enum { SWCL_MAX_JOINED_TILES = 4096 };

// Gives the device's counters to the current queue, for its next launch.
swcl_status swcl_arrivals_take(swcl_device *device, cl_mem *counters, swcl_error *error);
// After a launch that may have run only in part.
void swcl_arrivals_forget(swcl_device *device);
