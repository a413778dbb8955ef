#pragma once

#include "os/windows/channel.h"

typedef struct {
  HANDLE process;
  HANDLE job; // ends the worker and all that it has started, if its last handle closes
} swcl_spawned;

// Starts a worker that inherits `handles`, the host's standard output, and `errors` as its standard
// error. Returns 0 or an errno value; the caller closes what is in `spawned` either way.
int swcl_spawn(char *const *arguments, char *const *settings, const swcl_shared_handles *handles,
               HANDLE errors, swcl_spawned *spawned);
