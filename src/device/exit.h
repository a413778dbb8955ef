// Lets the devices of this process finish their work before it exits. PoCL compiles a queued kernel
// on a thread of its own, which crashes if LLVM's static objects are destroyed meanwhile.
//
// Oclgrind must not be watched. Each call into it writes to one of its thread's variables, which
// exit has freed by then. It also has no need, since it does nothing between calls.
#pragma once

#include "device/device.h"

// Has tasks stopped and waited for too. Watching a device implies it.
void swcl_exit_prepare(void);
void swcl_exit_watch(swcl_device *device);
// Does nothing for a device that is not watched.
void swcl_exit_forget(swcl_device *device);
