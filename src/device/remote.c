#include "runtime/remote.h"

#include <stdlib.h>

swcl_status swcl_device_open_remote(const swcl_remote_options *options, size_t number,
                                    swcl_device **device, swcl_error *error) {
  SWCL_OPTIONAL(error);
  char *name = NULL;
  swcl_runtime_options chosen;
  SWCL_TRY(swcl_remote_request(options, &name, &chosen, error));
  swcl_status status = swcl_device_open(name, number, &chosen, device, error);
  free(name);
  return status;
}
