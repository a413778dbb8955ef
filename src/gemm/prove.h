// Lets a path prove itself on known values, once for each driver.
#pragma once

#include "gemm/problem.h"

// Runs `trial` unless there is a verdict under the name `probe`, and stores one. SWCL_UNSUPPORTED
// if the path has failed, now or before. A kill, a deadline or a lack of memory leaves no verdict,
// and is returned as it is.
typedef swcl_status (*swcl_trial_fn)(const void *context, swcl_error *error);
swcl_status swcl_prove(swcl_device *device, const char *probe, swcl_trial_fn trial,
                       const void *context, swcl_error *error);
