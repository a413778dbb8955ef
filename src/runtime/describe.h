// What a device is.
#pragma once

#include "loader/runtime.h"

swcl_status swcl_device_info_read(const swcl_device_ref *device, swcl_device_info *info,
                                  swcl_error *error);

// What switchcl's own kernels need to know besides. swcl_device_info is public, and cannot grow.
typedef struct {
  bool int64;                  // it has long and ulong, which an embedded profile may lack
  bool fills;                  // it has clEnqueueFillBuffer, which came with OpenCL 1.2
  bool images;                 // it has images, and clCreateImage, which also came with OpenCL 1.2
  bool exact_division;         // it can round f32 quotients and roots correctly
  bool watchdog;               // it may end a kernel that runs for seconds
  bool needs_stand_ins;        // see program/kernels/stand_ins.cl
  size_t max_group;            // work-items in a group of one dimension
  size_t local_memory;         // bytes that a kernel may declare
  size_t argument_bytes;       // that a kernel may take
  size_t sub_buffer_alignment; // in bytes; 0 if the driver does not say
} swcl_traits;

swcl_status swcl_traits_read(const swcl_device_ref *device, const swcl_device_info *info,
                             swcl_traits *traits, swcl_error *error);

bool swcl_is_pocl(const swcl_device_info *info);
bool swcl_is_oclgrind(const swcl_device_info *info);
// Mesa's software device, under rusticl or Clover. It runs work-items side by side as a GPU does,
// and silently ends a work-item's loops after 65,535 iterations in all.
bool swcl_is_llvmpipe(const swcl_device_info *info);
