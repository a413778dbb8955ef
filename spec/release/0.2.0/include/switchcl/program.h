// Programs as binaries, and compiling and linking in separate steps. swcl_program_build, in
// compute.h, takes source, SPIR-V or a binary. base.h explains ownership and thread safety.
#ifndef SWITCHCL_PROGRAM_H
#define SWITCHCL_PROGRAM_H

#include <switchcl/compute.h>

// Gives a built program as bytes that swcl_program_build accepts, on the same kind of device with
// the same version of its driver. They hold the kernels' signatures but not the source, in the
// format of docs/formats.md. The program owns `*bytes`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_program_get_binary(swcl_program *program, const void **bytes,
                                             size_t *length, swcl_error *error);

// Compiles OpenCL C source, as swcl_program_build does, but does not link it. So it may call
// functions that other sources define. The result is an object: a program that has a log but no
// kernels. The caller releases `*object`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_program_compile_object(swcl_device *device, const char *source,
                                                 size_t length, const swcl_build_options *options,
                                                 swcl_program **object, swcl_error *error);

// Set `size`, and zero the fields that you do not set. NULL gives all the defaults.
typedef struct {
  size_t size;         // sizeof(swcl_link_options)
  const char *options; // OpenCL's linker options, such as "-cl-denorms-are-zero"
  double timeout;      // seconds; 0 for the device's timeout, or else 120
} swcl_link_options;

// Links `count` objects of the device into a program, or loads the result from the program cache.
// Fails with SWCL_BUILD if the linker refuses them. The caller releases `*program`, which keeps the
// objects alive. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_program_link(swcl_device *device, swcl_program *const *objects,
                                       size_t count, const swcl_link_options *options,
                                       swcl_program **program, swcl_error *error);

#endif
