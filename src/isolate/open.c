// An isolated runtime as the layers above see it: how it opens and closes.
#include "isolate/addresses.h"
#include "isolate/callback.h"
#include "isolate/compiler.h"
#include "isolate/connect.h"
#include "isolate/flight.h"
#include "isolate/isolate.h"
#include "isolate/mapping.h"
#include "isolate/program.h"
#include "isolate/promise.h"
#include "isolate/session.h"
#include "isolate/table.h"
#include "os/environment.h"
#include "profile/foreign.h"

#include <stdlib.h>

static swcl_status await(swcl_runtime *runtime, double patience, swcl_error *error) {
  swcl_session *session = (swcl_session *)runtime;
  swcl_greeting greeting = {0};
  session->link.patience = patience;
  SWCL_TRY(swcl_check(swcl_connect_finish(session, &session->link, &greeting), "", error));
  for (size_t i = 0; i < greeting.platform_count; i++) {
    swcl_proxy *platform = swcl_proxy_create(session, SWCL_PLATFORM, NULL);
    if (!platform) return SWCL_NO_MEMORY(error);
    platform->index = runtime->platform_count++;
    runtime->platforms[i] = (swcl_platform){(cl_platform_id)platform, &swcl_isolated_table};
  }
  for (size_t i = 0; i < greeting.device_count; i++) {
    const swcl_platform *platform = &runtime->platforms[greeting.platform_of[i]];
    swcl_proxy *device = swcl_proxy_create(session, SWCL_DEVICE_ID, (swcl_proxy *)platform->id);
    if (!device) return SWCL_NO_MEMORY(error);
    device->index = runtime->device_count++;
    runtime->devices[i] = (swcl_device_ref){(cl_device_id)device, platform};
  }
  return SWCL_OK;
}

static void close_session(swcl_runtime *runtime) {
  swcl_session *session = (swcl_session *)runtime;
  if (swcl_is_inherited(session)) return;
  swcl_foreign_let_go();
  swcl_callbacks_stop(session);
  swcl_link_destroy(&session->link);
  swcl_compilers_destroy(session);
  swcl_promises_free(session);
  swcl_callbacks_free(session);
  swcl_flights_land(session);
  swcl_mappings_free(session, &session->svm_mappings);
  swcl_addresses_free(session);
  swcl_proxies_free(&session->proxies);
  swcl_regions_free(session);
  swcl_text_free(&session->payload);
  swcl_strings_free(&session->env);
  swcl_mutex_destroy(&session->lock);
  free(runtime->name);
  free(runtime->path);
  free(session);
}

static void output(swcl_runtime *runtime, swcl_text *text) {
  swcl_session *session = (swcl_session *)runtime;
  swcl_mutex_lock(&session->lock);
  swcl_process_ask(&session->link.process, false);
  swcl_text_put(text, session->link.process.bulletin.output);
  swcl_mutex_unlock(&session->lock);
}

void swcl_isolated_expect_gpu(swcl_runtime *runtime) {
  ((swcl_session *)runtime)->link.serves_gpu = true;
}

// The device's own `env` comes before the host's environment.
static const char *setting_of(const char *const *env, const char *name) {
  const char *setting = swcl_variable(name);
  for (size_t length = strlen(name); env && *env; env++)
    if (swcl_starts_with(*env, name) && (*env)[length] == '=') setting = *env + length + 1;
  return setting ? setting : "";
}

static bool is_set_to(const char *const *env, const char *name, const char *value) {
  return strcmp(setting_of(env, name), value) == 0;
}

// -1 for anything but a count.
static int count_in(const char *setting) {
  size_t digits = strspn(setting, "0123456789");
  return digits && digits < 6 && !setting[digits] ? (int)strtol(setting, NULL, 10) : -1;
}

swcl_status swcl_isolated_open(const char *name, const char *path, const char *const *env,
                               swcl_runtime **result, swcl_error *error) {
  swcl_session *session = calloc(1, sizeof *session);
  if (!session) return SWCL_NO_MEMORY(error);
  swcl_runtime *runtime = &session->runtime;
  swcl_mutex_init(&session->lock, false);
  swcl_link_init(&session->link);
  for (size_t i = 0; i < SWCL_MAX_COMPILERS; i++) swcl_link_init(&session->compilers[i].link);
  swcl_regions_init(session);
  session->proxies.dispatch = &swcl_isolated_dispatch;
  session->fork_generation = swcl_fork_generation();
  session->synchronous = is_set_to(env, "SWITCHCL_SYNC", "1");
  session->chosen_compilers = count_in(setting_of(env, "SWITCHCL_COMPILERS"));
  session->reports = !is_set_to(env, "SWITCHCL_CRASH_REPORTS", "0");
  runtime->name = strdup(name);
  runtime->path = strdup(path);
  runtime->await = await;
  runtime->close = close_session;
  runtime->note_source = swcl_program_note_source;
  runtime->output = output;
  for (; env && *env; env++) swcl_strings_add(&session->env, "%s", *env);
  swcl_status status = runtime->name && runtime->path && !session->env.failed
                           ? swcl_connect_begin(session, &session->link, error)
                           : SWCL_NO_MEMORY(error);
  if (status == SWCL_OK)
    *result = runtime;
  else
    close_session(runtime);
  return status;
}
