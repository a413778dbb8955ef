#include "runtime/open.h"

#include "isolate/isolate.h"
#include "loader/fault.h"
#include "loader/trace.h"
#include "runtime/address.h"
#include "runtime/remote.h"

#include <string.h>

swcl_status swcl_runtime_options_check(const swcl_runtime_options *options, swcl_error *error) {
  if (!(options->timeout >= 0))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "timeout must be a positive number of seconds");
  for (const char *const *env = options->env; env && *env; env++) {
    size_t length = swcl_identifier_length(*env);
    if (!length || (*env)[length] != '=')
      return SWCL_FAIL(error, SWCL_ARGUMENT, "env: '%s' is not of the form NAME=value", *env);
  }
  return SWCL_OK;
}

swcl_status swcl_runtime_start(const swcl_candidate *candidate, const swcl_runtime_options *options,
                               swcl_runtime **runtime, swcl_error *error) {
  if (candidate->problem) return SWCL_FAIL(error, SWCL_RUNTIME, "%s", candidate->problem);
  swcl_status status = (options->isolate ? swcl_isolated_open : swcl_driver_open)(
      candidate->name, candidate->path, options->env, runtime, error);
  if (status != SWCL_OK) swcl_trace("rejected %s: %s", candidate->name, error->message);
  return status;
}

static const char *hint_for_no_device(const char *name) {
  if (swcl_starts_with(name, "rusticl"))
    return "; RUSTICL_ENABLE names the drivers to use, such as llvmpipe (the CPU), iris or "
           "radeonsi";
  if (swcl_starts_with(name, "clover")) return "; LP_CL=1 shows its CPU device";
  return "; check that the hardware and its kernel driver are present";
}

swcl_status swcl_runtime_await(swcl_runtime *runtime, double patience, swcl_error *error) {
  swcl_status status = runtime->await(runtime, patience, error);
  if (status == SWCL_OK && runtime->device_count == 0)
    status =
        SWCL_FAIL(error, SWCL_RUNTIME, "it has no device%s", hint_for_no_device(runtime->name));
  if (status == SWCL_OK) {
    swcl_trace("opened %s, with %zu device(s)", runtime->name, runtime->device_count);
    return SWCL_OK;
  }
  swcl_trace("rejected %s: %s", runtime->name, error->message);
  runtime->close(runtime);
  return status;
}

static swcl_status open_candidate(const swcl_candidate *candidate,
                                  const swcl_runtime_options *options, swcl_runtime **runtime,
                                  swcl_error *error) {
  swcl_runtime *opened = NULL;
  double patience = options->timeout > 0 ? options->timeout : 4 * SWCL_LOAD_DEADLINE;
  swcl_status status = swcl_runtime_start(candidate, options, &opened, error);
  if (status == SWCL_OK) status = swcl_runtime_await(opened, patience, error);
  if (status != SWCL_OK) {
    swcl_error_prefix(error, "cannot open %s (%s): ", candidate->name, candidate->path);
    return status;
  }
  if (options->isolate) opened->patience = options->timeout;
  *runtime = opened;
  return SWCL_OK;
}

static swcl_status open_remote(const char *name, const swcl_runtime_options *options,
                               swcl_runtime **runtime, swcl_error *error) {
  swcl_status status = swcl_remote_open(name, options, runtime, error);
  if (status != SWCL_OK && status != SWCL_ARGUMENT)
    swcl_error_prefix(error, "cannot open %s: ", swcl_address_in(name));
  return status;
}

swcl_status swcl_runtime_open(const char *wanted, const swcl_runtime_options *options,
                              swcl_runtime **runtime, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_runtime_options chosen = swcl_options_for(wanted, options);
  SWCL_TRY(swcl_runtime_options_check(&chosen, error));
  if (!wanted) return SWCL_FAIL(error, SWCL_ARGUMENT, "no runtime was named");
  if (swcl_address_in(wanted)) return open_remote(wanted, &chosen, runtime, error);
  swcl_candidates list = {0};
  const swcl_candidate *candidate = NULL;
  swcl_status status = swcl_discover_one(wanted, &list, &candidate, error);
  if (status == SWCL_OK) status = open_candidate(candidate, &chosen, runtime, error);
  swcl_candidates_free(&list);
  return status;
}

void swcl_runtime_close(swcl_runtime *runtime) {
  if (runtime) runtime->close(runtime);
}

void *swcl_runtime_platform(const swcl_runtime *runtime, size_t index) {
  return index < runtime->platform_count ? runtime->platforms[index].id : NULL;
}

swcl_status swcl_runtime_function(const swcl_runtime *runtime, size_t platform, const char *name,
                                  void **function, swcl_error *error) {
  SWCL_OPTIONAL(error);
  if (platform >= runtime->platform_count)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s has %zu platforms, so none has index %zu",
                     runtime->name, runtime->platform_count, platform);
  const swcl_platform *owner = &runtime->platforms[platform];
  void *found = swcl_table_find(owner->cl, name);
  if (found == swcl_table_find(&swcl_stubs, name))
    found = owner->cl->clGetExtensionFunctionAddressForPlatform(owner->id, name);
  swcl_fault_clear(); // that entry may be a stub too
  if (!found)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s does not provide %s", runtime->name, name);
  *function = found;
  return SWCL_OK;
}
