// Runs the distribution's unmodified CLBlast on one of our devices.
//
// CLBlast keys its caches by raw handles, never forgets a device's parameters, and releases its
// programs as the process exits, when drivers may be gone. So it is given no real program or
// device:
//   - a program is just its source, and each of its kernels is built by the device that first asks
//     for it, through the program cache;
//   - a device is a number that stands for a driver and a set of parameters.
// Nothing that it keeps then refers to a driver, and it never needs to be told to clear its caches.
#pragma once

#include "compute/device.h"

// A function of CLBlast's, which is loaded at the first call. SWCL_UNSUPPORTED if it is missing.
swcl_status swcl_clblast_function(const char *name, void **function, swcl_error *error);

// Brackets calls to CLBlast, which runs in one thread at a time. `variant` tells sets of parameters
// apart. Returns what CLBlast takes for the device's id.
cl_device_id swcl_clblast_begin(swcl_device *device, swcl_hash variant);
// `code` is what CLBlast returned from `routine`.
swcl_status swcl_clblast_end(int code, const char *routine, swcl_error *error);
