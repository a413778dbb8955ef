// Lets our own layers queue commands ahead of the compiler of an isolated runtime.
#pragma once

#include "base/hash.h"
#include "loader/runtime.h"

// Allows promises, with up to that many compilers, unless the user's settings say otherwise.
// `early` of them start now. Returns whether promises may be made.
bool swcl_ahead_allow(cl_device_id device, size_t compilers, size_t early);

// In place of clBuildProgram, for a program that has been made from source. Its kernels can be made
// and launched at once, but any question about them waits. Its binary goes into the program cache
// under `key`. If it does not build, no later kernel or copy runs until the next wait, which
// reports that the kernel for `purpose` could not be built.
cl_int swcl_ahead_promise(cl_program program, const char *options, swcl_hash key,
                          const char *purpose);

typedef enum { SWCL_PENDING, SWCL_BUILT, SWCL_NOT_BUILT } swcl_outcome;
// It does not wait. A promise stays pending unless it fails, because the driver may yet refuse one
// of its kernels. For a failure it fills `error`, and the program is of no more use.
swcl_outcome swcl_ahead_outcome(cl_program program, swcl_error *error);

// Waits until all commands so far have gone to the driver.
cl_int swcl_ahead_catch_up(cl_device_id device);

// If not NULL, the name of the only kernel that will be launched from the programs that this thread
// builds, and then only with one work-item.
extern _Thread_local const char *swcl_lone_kernel;
