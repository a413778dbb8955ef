// Mends the client of PoCL-Remote, a plug-in of PoCL's, by standing between it and the system. As
// it comes, the client corrupts its callers' stacks, and reports commands as complete that the
// server has refused or that were lost with the connection.
#pragma once

#include "base/error.h"

// Hears why no more results can be trusted. `code` is the server's OpenCL error, or 0. It is called
// once, on any thread, and before the client has let a wait end.
typedef void swcl_remote_alarm(const char *reason, int32_t code);

// `platform` is PoCL's, and has not been asked for devices yet. Without the plug-in, this fails
// with SWCL_UNSUPPORTED. Calls must not overlap.
swcl_status swcl_pocl_remote_mend(const void *platform, swcl_remote_alarm *alarm,
                                  swcl_error *error);

// How many devices the last server that the client greeted has. PoCL keeps that to itself.
unsigned swcl_pocl_remote_devices(void);
