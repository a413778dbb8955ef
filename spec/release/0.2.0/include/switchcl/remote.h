// Devices in other machines, which PoCL's server pocld offers. See docs/remote.md. base.h explains
// ownership and thread safety.
//
// Such a device is always isolated. Its runtime is named CLIENT@HOST:PORT, and every function that
// takes a runtime's name takes that too.
#ifndef SWITCHCL_REMOTE_H
#define SWITCHCL_REMOTE_H

#include <switchcl/compute.h>

typedef struct {
  size_t size;            // sizeof(swcl_remote_options)
  const char *remote;     // the server, as "host:port"
  const char *runtime;    // the PoCL that is its client; NULL for the first that can be one
  double timeout;         // seconds that a wait may take; 0 for 60, and INFINITY for no limit
  const char *const *env; // NAME=value strings for the client, ending in NULL
} swcl_remote_options;

// Opens one of a server's devices. `number` counts them from 1, and 0 takes the best. The caller
// releases `*device`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_device_open_remote(const swcl_remote_options *options, size_t number,
                                             swcl_device **device, swcl_error *error);

// Lists a server's devices, as a survey of one runtime. If the server cannot be used, that runtime
// has the reason. A timeout of 0 is 15 seconds here. The caller frees `*survey` with
// swcl_survey_free. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_survey_take_remote(const swcl_remote_options *options,
                                             swcl_survey **survey, swcl_error *error);

#endif
