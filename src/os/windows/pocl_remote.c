#include "os/pocl_remote.h"

swcl_status swcl_pocl_remote_mend(const void *platform, swcl_remote_alarm *alarm,
                                  swcl_error *error) {
  (void)platform, (void)alarm;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED, "PoCL has no remote driver for Windows");
}

unsigned swcl_pocl_remote_devices(void) { return 0; }
