// The runtime for calls that carry no handle.
#include "device/device.h"
#include "loader/route.h"
#include "os/environment.h"
#include "os/fork.h"

#include <stdio.h>
#include <stdlib.h>

static _Atomic(swcl_runtime *) for_process;
static _Thread_local swcl_runtime *for_thread;
static swcl_runtime *by_default;
static _Thread_local bool opening_default;

swcl_runtime *swcl_choose_for_process(swcl_runtime *runtime) {
  return atomic_exchange(&for_process, runtime);
}

swcl_runtime *swcl_choose_for_thread(swcl_runtime *runtime) {
  swcl_runtime *previous = for_thread;
  for_thread = runtime;
  return previous;
}

// A runtime in this process stays loaded when its device is gone.
static swcl_status open_best(swcl_error *error) {
  swcl_device *device = NULL;
  SWCL_TRY(swcl_device_open(NULL, 0, NULL, &device, error));
  by_default = device->runtime;
  swcl_device_release(device);
  return SWCL_OK;
}

// `switchcl run --isolate` sets that variable to the timeout in milliseconds, or to 0 for none.
static swcl_status open_preset(const char *name, swcl_error *error) {
  const char *isolate = swcl_variable("SWITCHCL_RUN_ISOLATE");
  swcl_runtime_options options = {.isolate = isolate && isolate[0]};
  if (options.isolate) options.timeout = (double)strtoull(isolate, NULL, 10) / 1000;
  SWCL_TRY(swcl_runtime_open(name, &options, &by_default, error));
  by_default->announces = true; // a remote one is isolated without being asked
  return SWCL_OK;
}

// The caller sees only that there is no platform, so the reason goes to standard error.
static void open_default(void) {
  const char *preset = swcl_variable("SWITCHCL_RUNTIME");
  swcl_error error;
  opening_default = true;
  if (preset && preset[0] ? open_preset(preset, &error) : open_best(&error))
    fprintf(stderr, "switchcl: %s: %s\n", swcl_status_name(error.kind), error.message);
  opening_default = false;
}

// The calling thread's choice, else the process's, else the default; NULL if that will not open.
static const swcl_runtime *chosen(void) {
  static atomic_bool tried;
  const swcl_runtime *chosen = for_thread ? for_thread : for_process;
  // A driver that is built on other drivers asks for platforms while it loads.
  if (chosen || opening_default) return chosen;
  if (tried) return by_default;
  swcl_lock(SWCL_DEFAULT_LOCK);
  if (!tried) open_default();
  tried = true;
  swcl_unlock(SWCL_DEFAULT_LOCK);
  return by_default;
}

__attribute__((constructor)) static void offer_choice(void) { swcl_route_by(chosen); }
