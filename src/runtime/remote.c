#include "runtime/remote.h"

#include "base/options.h"
#include "isolate/isolate.h"
#include "loader/discover.h"
#include "loader/query.h"
#include "loader/remote.h"
#include "loader/trace.h"
#include "runtime/address.h"

#include <stdlib.h>

// Only a deadline tells a server that hangs from one that runs a long kernel.
#define DEFAULT_TIMEOUT 60.0 // seconds

enum { MAX_DEVICES = 32 };

swcl_status swcl_remote_request(const swcl_remote_options *given, char **name,
                                swcl_runtime_options *options, swcl_error *error) {
  swcl_remote_options own = {0};
  SWCL_TRY(SWCL_OPTIONS_COPY(swcl_remote_options, given, &own, error));
  if (!own.remote) return SWCL_FAIL(error, SWCL_ARGUMENT, "remote must name a server");
  SWCL_TRY(swcl_address_check(own.remote, error));
  if (own.runtime && swcl_address_in(own.runtime))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "the runtime '%s' names a server, and so does remote",
                     own.runtime);
  *name = swcl_format("%s@%s", own.runtime ? own.runtime : "", own.remote);
  if (!*name) return SWCL_NO_MEMORY(error);
  *options = (swcl_runtime_options){.isolate = true, .timeout = own.timeout, .env = own.env};
  return SWCL_OK;
}

swcl_runtime_options swcl_options_for(const char *name, const swcl_runtime_options *given) {
  swcl_runtime_options options = given ? *given : (swcl_runtime_options){0};
  if (!name || !swcl_address_in(name)) return options;
  options.isolate = true;
  if (options.timeout == 0) options.timeout = DEFAULT_TIMEOUT;
  return options;
}

typedef struct {
  const char *address;
  const swcl_runtime_options *options;
  const swcl_candidate *client;
} attempt;

// The last setting of a variable holds.
static void make_env(const attempt *self, size_t devices, swcl_strings *env) {
  swcl_text drivers = {0};
  for (const char *const *own = self->options->env; own && *own; own++)
    swcl_strings_add(env, "%s", *own);
  for (size_t i = 0; i < devices; i++) {
    swcl_strings_add(env, "POCL_REMOTE%zu_PARAMETERS=%s/%zu", i, self->address, i);
    swcl_text_put(&drivers, i ? " remote" : "remote");
  }
  swcl_strings_add(env, "POCL_DEVICES=%s", swcl_text_string(&drivers));
  swcl_strings_add(env, "POCL_DISCOVERY=0");
  env->failed |= drivers.failed;
  swcl_text_free(&drivers);
}

// Asks for the server's first `devices`.
static swcl_status connect(const attempt *self, size_t devices, swcl_runtime **result,
                           swcl_error *error) {
  swcl_strings env = {0};
  make_env(self, devices, &env);
  char *name = swcl_format("%s@%s", self->client->name, self->address);
  swcl_runtime *runtime = NULL;
  swcl_status status = name && !env.failed
                           ? swcl_isolated_open(name, self->client->path,
                                                (const char *const *)env.items, &runtime, error)
                           : SWCL_NO_MEMORY(error);
  swcl_strings_free(&env);
  free(name);
  SWCL_TRY(status);
  runtime->patience = self->options->timeout;
  runtime->server = strrchr(runtime->name, '@');
  if ((status = runtime->await(runtime, runtime->patience, error)) == SWCL_OK)
    *result = runtime;
  else
    runtime->close(runtime);
  return status;
}

// Any other driver has ignored the variables, and shows its local devices.
static swcl_status count_devices(const swcl_runtime *runtime, cl_uint *count, swcl_error *error) {
  const swcl_platform *platform = runtime->platforms;
  cl_int code = runtime->platform_count != 1
                    ? CL_INVALID_VALUE
                    : platform->cl->clGetPlatformInfo(platform->id, SWCL_PLATFORM_SERVER_DEVICES,
                                                      sizeof *count, count, NULL);
  if (code == CL_INVALID_VALUE) return SWCL_FAIL(error, SWCL_UNSUPPORTED, "it is not PoCL");
  return swcl_check(code, "clGetPlatformInfo", error);
}

// PoCL must be told of each device before it connects, so a server that has several takes a second
// connection. The first ends after that, because pocld stalls for seconds when a client leaves.
static swcl_status connect_to_all(const attempt *self, swcl_runtime **result, swcl_error *error) {
  if (self->client->problem) return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s", self->client->problem);
  swcl_runtime *first = NULL;
  cl_uint count = 0;
  SWCL_TRY(connect(self, 1, &first, error));
  swcl_status status = count_devices(first, &count, error);
  if (status == SWCL_OK && count <= 1) return *result = first, SWCL_OK;
  if (status == SWCL_OK)
    status = connect(self, count < MAX_DEVICES ? count : MAX_DEVICES, result, error);
  first->close(first);
  return status;
}

// A runtime that cannot be a client fails with SWCL_UNSUPPORTED, and before it has connected.
static swcl_status try_clients(attempt *self, const char *wanted, swcl_runtime **runtime,
                               swcl_error *error) {
  swcl_candidates list = {0};
  swcl_text notes = {0};
  const swcl_candidate *named = NULL;
  swcl_status status =
      wanted[0] ? swcl_discover_one(wanted, &list, &named, error) : swcl_discover(&list, error);
  if (status == SWCL_OK) status = SWCL_UNSUPPORTED;
  for (size_t i = 0; status == SWCL_UNSUPPORTED && i < list.count; i++) {
    const swcl_candidate *client = self->client = &list.items[i];
    if (named ? client != named : !swcl_starts_with(client->name, "pocl")) continue;
    if ((status = connect_to_all(self, runtime, error)) == SWCL_UNSUPPORTED)
      swcl_text_format(&notes, "\n  %s (%s): %s", client->name, client->path, error->message);
  }
  if (status == SWCL_UNSUPPORTED)
    status = notes.failed ? SWCL_NO_MEMORY(error)
                          : SWCL_FAIL(error, SWCL_RUNTIME,
                                      "no PoCL with a remote driver was found. Install "
                                      "conda-forge's pocl-remote, of the server's version%s",
                                      swcl_text_string(&notes));
  // The protocol has no version, so two that differ only misunderstand each other.
  if (status == SWCL_DEVICE || status == SWCL_CRASH || status == SWCL_TIMEOUT)
    swcl_error_append(error, "\nThe server must be a pocld from the client's version of PoCL");
  swcl_text_free(&notes);
  swcl_candidates_free(&list);
  return status;
}

swcl_status swcl_remote_open(const char *name, const swcl_runtime_options *options,
                             swcl_runtime **runtime, swcl_error *error) {
  attempt self = {.address = swcl_address_in(name), .options = options};
  SWCL_TRY(swcl_address_check(self.address, error));
  char *client = swcl_copy(name, (size_t)(self.address - 1 - name));
  if (!client) return SWCL_NO_MEMORY(error);
  swcl_status status = try_clients(&self, client, runtime, error);
  free(client);
  if (status == SWCL_OK && !(*runtime)->device_count) {
    (*runtime)->close(*runtime);
    *runtime = NULL;
    status = SWCL_FAIL(error, SWCL_RUNTIME, "the server has no device, or another version of PoCL");
  }
  if (status == SWCL_OK)
    swcl_trace("opened %s, with %zu device(s)", (*runtime)->name, (*runtime)->device_count);
  else
    swcl_trace("rejected %s: %s", name, error->message);
  return status;
}
