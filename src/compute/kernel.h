#pragma once

#include "compute/signature.h"

// What the driver last got for a parameter, so that a launch need not send it again.
typedef struct {
  size_t size; // 0 if nothing is remembered
  unsigned char bytes[16];
} swcl_sent;

struct swcl_kernel {
  swcl_resource resource;
  cl_kernel kernel;
  swcl_kernel_info info;
  swcl_strings lines; // what `info.name` and the parameters point into
  swcl_text signature;
  size_t count;
  struct swcl_slot {
    swcl_parameter parameter;
    swcl_sent sent;
  } slots[];
};

// Checks, converts and sets every argument; see argument.c.
swcl_status swcl_kernel_bind(swcl_kernel *kernel, const swcl_argument *arguments, size_t count,
                             swcl_error *error);
