// Runtimes named CLIENT@HOST:PORT: an isolated PoCL whose variables send it to that server.
#pragma once

#include "loader/runtime.h"

#include <switchcl/remote.h>

// Checks a caller's options, and gives the name and the options that mean the same. The caller
// frees `*name`.
swcl_status swcl_remote_request(const swcl_remote_options *given, char **name,
                                swcl_runtime_options *options, swcl_error *error);

// The options that hold for the runtime of that name. A remote one is isolated and has a timeout.
swcl_runtime_options swcl_options_for(const char *name, const swcl_runtime_options *given);

// `options` must have a timeout.
swcl_status swcl_remote_open(const char *name, const swcl_runtime_options *options,
                             swcl_runtime **runtime, swcl_error *error);
