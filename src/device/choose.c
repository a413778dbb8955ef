// Which device swcl_device_open gives.
#include "device/device.h"
#include "os/environment.h"
#include "runtime/describe.h"
#include "runtime/merit.h"
#include "runtime/open.h"
#include "runtime/remote.h"

#include <stdlib.h>

static swcl_status best_number(const swcl_runtime *runtime, size_t *number, swcl_error *error) {
  double best = -1;
  *number = 1;
  for (size_t i = 0; runtime->device_count > 1 && i < runtime->device_count; i++) {
    swcl_device_info info;
    SWCL_TRY(swcl_device_info_read(&runtime->devices[i], &info, error));
    if (swcl_device_merit(&info) <= best) continue;
    best = swcl_device_merit(&info);
    *number = i + 1;
  }
  return SWCL_OK;
}

static swcl_status open_named(const char *wanted, size_t number,
                              const swcl_runtime_options *options, swcl_device **device,
                              swcl_error *error) {
  swcl_runtime *runtime = NULL;
  SWCL_TRY(swcl_runtime_open(wanted, options, &runtime, error));
  swcl_status status = number ? SWCL_OK : best_number(runtime, &number, error);
  if (number > runtime->device_count)
    status = SWCL_FAIL(error, SWCL_RUNTIME, "%s has no device %zu: it has %zu", runtime->name,
                       number, runtime->device_count);
  swcl_runtime_options held = swcl_options_for(wanted, options);
  if (status == SWCL_OK) return swcl_device_create(runtime, number, &held, NULL, device, error);
  runtime->close(runtime);
  return status;
}

static double best_merit(const swcl_runtime_info *runtime) {
  double best = -1;
  for (size_t i = 0; i < runtime->device_count; i++)
    if (swcl_device_merit(&runtime->devices[i]) > best)
      best = swcl_device_merit(&runtime->devices[i]);
  return best;
}

// The best runtime that is not among those `tried`; NULL if none has a device.
static const swcl_runtime_info *next_best(const swcl_survey *survey, const swcl_strings *tried) {
  const swcl_runtime_info *best = NULL;
  for (size_t i = 0; i < survey->count; i++) {
    const swcl_runtime_info *runtime = &survey->runtimes[i];
    if (runtime->reason || swcl_strings_has(tried, runtime->name)) continue;
    if (!best || best_merit(runtime) > best_merit(best)) best = runtime;
  }
  return best;
}

static swcl_status open_best(const swcl_survey *survey, size_t number,
                             const swcl_runtime_options *options, swcl_device **device,
                             swcl_error *error) {
  swcl_strings tried = {0};
  swcl_text reasons = {0};
  swcl_status status = SWCL_RUNTIME;
  swcl_error why;
  for (const swcl_runtime_info *runtime; !tried.failed && (runtime = next_best(survey, &tried));) {
    status = open_named(runtime->name, number, options, device, &why);
    if (status == SWCL_OK) break;
    swcl_strings_add(&tried, "%s", runtime->name);
    swcl_text_format(&reasons, "\n  %s: %s", runtime->name, why.message);
  }
  for (size_t i = 0; i < survey->count; i++)
    if (survey->runtimes[i].reason)
      swcl_text_format(&reasons, "\n  %s: %s", survey->runtimes[i].name,
                       survey->runtimes[i].reason);
  if (status != SWCL_OK && (reasons.failed || tried.failed))
    status = SWCL_NO_MEMORY(error);
  else if (status != SWCL_OK && number > 1 && tried.count)
    status = SWCL_FAIL(error, SWCL_RUNTIME, "no runtime could open a device %zu%s", number,
                       swcl_text_string(&reasons));
  else if (status != SWCL_OK)
    status = SWCL_FAIL(error, SWCL_RUNTIME,
                       "no working OpenCL runtime was found. Install your GPU's OpenCL driver, or "
                       "PoCL for the CPU (on Debian and Ubuntu: apt install pocl-opencl-icd)%s",
                       swcl_text_string(&reasons));
  swcl_text_free(&reasons);
  swcl_strings_free(&tried);
  return status;
}

swcl_status swcl_device_open(const char *wanted, size_t number, const swcl_runtime_options *options,
                             swcl_device **device, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_runtime_options chosen = options ? *options : (swcl_runtime_options){0};
  if (wanted) return open_named(wanted, number, &chosen, device, error);
  const char *preset = swcl_variable("SWITCHCL_RUNTIME");
  if (preset && preset[0]) {
    swcl_status status = open_named(preset, number, &chosen, device, error);
    if (status != SWCL_OK) swcl_error_prefix(error, "SWITCHCL_RUNTIME=%s: ", preset);
    return status;
  }
  // A timeout meant for kernels may be far longer than anybody wants to wait for a broken driver.
  swcl_runtime_options listing = chosen;
  if (listing.timeout > SWCL_LOAD_DEADLINE) listing.timeout = SWCL_LOAD_DEADLINE;
  swcl_survey *survey = NULL;
  SWCL_TRY(swcl_survey_take(&listing, &survey, error));
  swcl_status status = open_best(survey, number, &chosen, device, error);
  swcl_survey_free(survey);
  return status;
}
