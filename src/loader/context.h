#pragma once

#include "base/error.h"
#include "loader/table.h"

// Makes a context with the one device, for the caller to release.
swcl_status swcl_context_create(const swcl_table *cl, cl_platform_id platform, cl_device_id device,
                                cl_context *context, swcl_error *error);
