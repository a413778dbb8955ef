#include "os/clock.h"
#include "runtime/describe.h"
#include "runtime/open.h"
#include "runtime/remote.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  swcl_survey survey;
  swcl_candidates candidates; // owns the names, paths and reasons
  swcl_runtime_info runtimes[];
} owner;

static swcl_status read_devices(swcl_runtime *runtime, swcl_runtime_info *info, swcl_error *error) {
  swcl_device_info *devices = calloc(runtime->device_count, sizeof *devices);
  if (!devices) return SWCL_NO_MEMORY(error);
  info->devices = devices;
  for (size_t i = 0; i < runtime->device_count; i++)
    SWCL_TRY(swcl_device_info_read(&runtime->devices[i], &devices[i], error));
  info->device_count = runtime->device_count;
  return SWCL_OK;
}

static swcl_status examine(swcl_runtime *runtime, double patience, swcl_runtime_info *info,
                           swcl_error *error) {
  SWCL_TRY(swcl_runtime_await(runtime, patience, error));
  runtime->patience = patience;
  swcl_status status = read_devices(runtime, info, error);
  runtime->close(runtime);
  return status;
}

static void reject(owner *self, size_t index, const swcl_error *why) {
  swcl_candidate *candidate = &self->candidates.items[index];
  if (!candidate->problem) candidate->problem = strdup(why->message);
  self->candidates.failed |= !candidate->problem;
  self->runtimes[index].reason = candidate->problem;
}

static swcl_status conclude(const owner *self, swcl_error *error) {
  if (swcl_interrupted()) return SWCL_FAIL(error, SWCL_TIMEOUT, "the listing was interrupted");
  return self->candidates.failed ? SWCL_NO_MEMORY(error) : SWCL_OK;
}

static swcl_status try_all(owner *self, const swcl_runtime_options *options, swcl_error *error) {
  size_t count = self->survey.count;
  swcl_runtime **started = calloc(count + 1, sizeof(swcl_runtime *));
  if (!started) return SWCL_NO_MEMORY(error);
  swcl_error why;
  for (size_t i = 0; i < count; i++) {
    const swcl_candidate *found = &self->candidates.items[i];
    self->runtimes[i] =
        (swcl_runtime_info){.name = found->name, .path = found->path, .origin = found->origin};
    if (swcl_runtime_start(found, options, &started[i], &why) != SWCL_OK) reject(self, i, &why);
  }
  for (size_t i = 0; i < count; i++)
    if (started[i] && examine(started[i], options->timeout, &self->runtimes[i], &why))
      reject(self, i, &why);
  free(started);
  return conclude(self, error);
}

static swcl_status take_over(swcl_candidates *candidates, owner **result, swcl_error *error) {
  owner *self = *result = calloc(1, sizeof *self + candidates->count * sizeof self->runtimes[0]);
  if (!self) {
    swcl_candidates_free(candidates);
    return SWCL_NO_MEMORY(error);
  }
  self->survey = (swcl_survey){candidates->count, self->runtimes};
  self->candidates = *candidates;
  return SWCL_OK;
}

static swcl_status hand_over(owner *self, swcl_status status, swcl_survey **survey) {
  if (status == SWCL_OK)
    *survey = &self->survey;
  else
    swcl_survey_free((swcl_survey *)self);
  return status;
}

swcl_status swcl_survey_take(const swcl_runtime_options *options, swcl_survey **survey,
                             swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_runtime_options chosen = options ? *options : (swcl_runtime_options){0};
  SWCL_TRY(swcl_runtime_options_check(&chosen, error));
  chosen.isolate = true;
  if (chosen.timeout == 0) chosen.timeout = SWCL_LOAD_DEADLINE;
  swcl_candidates candidates = {0};
  swcl_status status = swcl_discover(&candidates, error);
  owner *self = NULL;
  SWCL_TRY(take_over(&candidates, &self, error));
  if (status == SWCL_OK) status = try_all(self, &chosen, error);
  return hand_over(self, status, survey);
}

// Without a client, the server's address stands for the runtime.
static swcl_status try_server(owner *self, const char *name, const swcl_runtime_options *options,
                              swcl_error *error) {
  swcl_candidate *found = self->candidates.items;
  swcl_runtime *runtime = NULL;
  swcl_error why;
  swcl_status status = swcl_remote_open(name, options, &runtime, &why);
  found->name = strdup(runtime ? runtime->name : name[0] == '@' ? name + 1 : name);
  found->path = swcl_format("%s%s", runtime ? runtime->path : name, runtime ? runtime->server : "");
  self->runtimes[0] =
      (swcl_runtime_info){.name = found->name, .path = found->path, .origin = "the caller"};
  if (runtime) status = read_devices(runtime, self->runtimes, &why);
  swcl_runtime_close(runtime);
  if (status != SWCL_OK) reject(self, 0, &why);
  self->candidates.failed |= !found->name || !found->path;
  return conclude(self, error);
}

swcl_status swcl_survey_take_remote(const swcl_remote_options *options, swcl_survey **survey,
                                    swcl_error *error) {
  SWCL_OPTIONAL(error);
  char *name = NULL;
  swcl_runtime_options chosen;
  SWCL_TRY(swcl_remote_request(options, &name, &chosen, error));
  if (chosen.timeout == 0) chosen.timeout = SWCL_LOAD_DEADLINE;
  swcl_candidates one = {.items = calloc(1, sizeof *one.items)};
  one.count = one.items != NULL;
  owner *self = NULL;
  swcl_status status = one.items ? take_over(&one, &self, error) : SWCL_NO_MEMORY(error);
  if (status == SWCL_OK) status = swcl_runtime_options_check(&chosen, error);
  if (status == SWCL_OK) status = try_server(self, name, &chosen, error);
  free(name);
  return hand_over(self, status, survey);
}

void swcl_survey_free(swcl_survey *survey) {
  owner *self = (owner *)survey;
  if (!self) return;
  for (size_t i = 0; i < survey->count; i++) free((void *)self->runtimes[i].devices);
  swcl_candidates_free(&self->candidates);
  free(self);
}
