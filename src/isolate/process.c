#include "isolate/process.h"

#include "loader/runtime.h"
#include "os/environment.h"
#include "os/file.h"
#include "os/vendors.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define POCL_CACHE "POCL_CACHE_DIR="

static char *find_setting(const swcl_strings *settings, const char *like) {
  for (size_t i = 0, length = strcspn(like, "=") + 1; i < settings->count; i++)
    if (strncmp(settings->items[i], like, length) == 0) return settings->items[i];
  return NULL;
}

static void make_environment(swcl_process *process, const swcl_strings *env, bool compiles,
                             swcl_strings *settings) {
  const char *chosen = find_setting(env, POCL_CACHE);
  chosen = chosen ? chosen + strlen(POCL_CACHE) : swcl_variable("POCL_CACHE_DIR");
  process->cache = swcl_driver_cache_lease(chosen, compiles);
  if (process->cache.path) swcl_strings_add(settings, POCL_CACHE "%s", process->cache.path);
  // NVIDIA's driver sets up the channels of one context at a time, and a compiler uses none.
  if (compiles) swcl_strings_add(settings, "CUDA_DEVICE_MAX_CONNECTIONS=1");
  for (size_t i = env->count; i-- > 0;)
    if (!find_setting(settings, env->items[i])) swcl_strings_add(settings, "%s", env->items[i]);
  swcl_strings inherited = {0};
  swcl_environment_copy(&inherited);
  for (size_t i = 0; i < inherited.count; i++)
    if (!find_setting(settings, inherited.items[i]))
      swcl_strings_add(settings, "%s", inherited.items[i]);
  settings->failed |= inherited.failed;
  swcl_strings_free(&inherited);
}

swcl_status swcl_process_start(swcl_process *process, const char *library, const swcl_strings *env,
                               bool compiles, swcl_error *error) {
  *process = (swcl_process){0};
  char host[24], *program = swcl_private_file(swcl_names.worker);
  snprintf(host, sizeof host, "%ld", swcl_process_id());
  char protocol[] = SWCL_PROTOCOL;
  char *arguments[] = {program, protocol, host, (char *)library, NULL};
  swcl_strings settings = {0};
  make_environment(process, env, compiles, &settings);
  int problem = !program || settings.failed ? ENOMEM
                                            : swcl_child_start(&process->child, arguments,
                                                               settings.items, sizeof(swcl_shared));
  process->shared = process->child.memory;
  swcl_status status = SWCL_OK;
  if (problem) {
    status = problem == ENOMEM ? SWCL_MEMORY : SWCL_RUNTIME;
    swcl_error_set(error, status, "cannot start %s: %s", program ? program : "the worker",
                   strerror(problem));
    swcl_driver_cache_return(&process->cache, false);
  }
  swcl_strings_free(&settings);
  free(program);
  return status;
}

void swcl_process_ask(swcl_process *process, bool forget) {
  if (process->shared && !process->bulletin.ended)
    swcl_child_ask(&process->child, forget, &process->bulletin);
}

bool swcl_process_was_killed(const swcl_process *process) {
  return swcl_ending_is_kill(&process->bulletin);
}

void swcl_process_stop(swcl_process *process, bool failed) {
  if (!process->shared) return;
  swcl_child_stop(&process->child, &process->bulletin);
  process->shared = NULL;
  // A kill from outside says nothing against the driver's cache.
  swcl_driver_cache_return(&process->cache, failed && !swcl_process_was_killed(process));
}
