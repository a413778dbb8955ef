#include "gemm/prove.h"

#include <switchcl/store.h>

static bool is_verdict(swcl_device *device, const swcl_error *error) {
  swcl_status kind = error->kind;
  if (kind != SWCL_BUILD && kind != SWCL_DEVICE && kind != SWCL_UNSUPPORTED && kind != SWCL_CRASH)
    return false;
  swcl_error later;
  if (kind == SWCL_DEVICE) swcl_device_finish(device, &later); // takes up its other failures
  if (!swcl_is_inconclusive(error->message)) return true;
  // This code may also stand for a kernel's fault, after which the queue fails for good.
  return error->code == CL_OUT_OF_RESOURCES && swcl_device_finish(device, &later) == SWCL_DEVICE;
}

swcl_status swcl_prove(swcl_device *device, const char *probe, swcl_trial_fn trial,
                       const void *context, swcl_error *error) {
  swcl_verdict verdict = swcl_device_verdict(device, probe);
  if (verdict == SWCL_PASSED) return SWCL_OK;
  if (verdict == SWCL_FAILED)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s has failed the probe '%s'", device->about.label,
                     probe);
  // An earlier kernel's fault must not count against it.
  SWCL_TRY(swcl_device_finish(device, error));
  unsigned epoch = device->runtime->epoch;
  swcl_status status = trial(context, error);
  swcl_error unsaved; // without a place to store it, the verdict still holds for this device
  if (status == SWCL_OK || is_verdict(device, error))
    swcl_device_set_verdict(device, probe, status == SWCL_OK, status ? error->message : "",
                            &unsaved);
  else if (error->code == CL_OUT_OF_RESOURCES) // perhaps the kernel is too large, so try others
    swcl_device_keep_verdict(device, probe, SWCL_FAILED);
  else
    return status;
  if (status == SWCL_OK || epoch != device->runtime->epoch) return status;
  swcl_error_prefix(error, "%s has failed the probe '%s': ", device->about.label, probe);
  return error->kind = SWCL_UNSUPPORTED;
}
