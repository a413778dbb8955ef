// What a device is, and how good.
#pragma once

#include "loader/runtime.h"

swcl_status swcl_device_info_read(const swcl_device_ref *device, swcl_device_info *info,
                                  swcl_error *error);

bool swcl_is_oclgrind(const swcl_device_info *info);

// Higher is better: by kind of device first, then by a rough guess at its arithmetic rate.
double swcl_device_merit(const swcl_device_info *info);
