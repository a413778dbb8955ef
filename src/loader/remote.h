// A PoCL whose variables send it to a server. It must never pass off old bytes as a result.
#pragma once

#include "loader/runtime.h"

#define SWCL_POCL_PLATFORM "Portable Computing Language"

// A property of a guarded platform, and of no other: a cl_uint, which counts its server's devices.
// PoCL shows only those that its variables name.
enum { SWCL_PLATFORM_SERVER_DEVICES = 0x53574344 };

// For a platform of PoCL's that has not been asked for devices yet. If it is to use a server, its
// client is mended or refused, and every entry of `table` fails once the connection is broken.
swcl_status swcl_remote_guard(swcl_table *table, cl_platform_id platform, swcl_error *error);

// Called on any thread as the connection breaks, unless it is NULL. `reason` continues a sentence
// that starts with the driver. The client may never end the waits under way, so a worker ends here.
extern void (*swcl_remote_ending)(const char *reason);
