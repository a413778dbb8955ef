// A layer for another ICD loader, whose calls go from it straight to the driver. It lets a profile
// see them. `switchcl run --profile` names our libOpenCL.so.1 in OPENCL_LAYERS.
#pragma once

#include "loader/opencl.h"

#include <switchcl/base.h>

// Does the work of clInitLayer.
SWCL_API cl_int swcl_start_layer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                 const cl_icd_dispatch **dispatch_ret);
