#include "isolate/build.h"

#include "isolate/ahead.h"
#include "isolate/call.h"
#include "isolate/compiler.h"
#include "isolate/incident.h"
#include "isolate/promise.h"
#include "os/clock.h"

#include <stdio.h>

// Those that run, or else the latest alone. False if one of them has no binary.
static bool choose_targets(const swcl_program_state *state, const swcl_target **chosen,
                           size_t *count) {
  bool binaries = true;
  for (size_t i = 0; i < state->target_count; i++) {
    const swcl_target *target = &state->targets[i];
    if (swcl_target_runs(state->latest) ? !swcl_target_runs(target) : target != state->latest)
      continue;
    chosen[(*count)++] = target;
    binaries &= target->binary.length > 0;
  }
  return binaries && swcl_target_runs(state->latest);
}

static cl_int write_load(swcl_proxy *program, swcl_text *payload, bool *binaries) {
  const swcl_program_state *state = program->program;
  const swcl_target *chosen[SWCL_MAX_DEVICES], *latest = state->latest;
  size_t count = 0;
  *binaries = choose_targets(state, chosen, &count);
  uint64_t words[5] = {program->parent->number, count, sizeof words};
  swcl_text_add(payload, words, sizeof words);
  for (size_t i = 0; i < count; i++) {
    SWCL_PASS(swcl_session_need(chosen[i]->device));
    swcl_text_add(payload, &(uintptr_t){chosen[i]->device->number}, sizeof(uintptr_t));
  }
  words[4] = payload->length;
  for (size_t i = 0; *binaries && i < count; i++)
    swcl_step_put(payload, "binary", "", chosen[i]->binary.data, chosen[i]->binary.length);
  bool linked = strcmp(state->origin, "inputs") == 0;
  if (*binaries)
    swcl_step_put(payload, "build", linked ? "" : swcl_text_string(&latest->options), NULL, 0);
  else
    swcl_text_add(payload, latest->recipe.data, latest->recipe.length);
  if (payload->failed) return CL_OUT_OF_HOST_MEMORY;
  words[3] = payload->length - words[4];
  memcpy(payload->data, words, sizeof words);
  return CL_SUCCESS;
}

static cl_int load(swcl_proxy *program, swcl_text *payload, swcl_request *request) {
  swcl_session *session = program->session;
  swcl_link *link = &session->link;
  bool binaries = false;
  SWCL_PASS(write_load(program, payload, &binaries));
  // What is queued ahead of the build must not count against its deadline.
  SWCL_PASS(swcl_call_run(session, &(swcl_call){SWCL_DO_PING, .overtakes = true}));
  // It is put together by hand, because a failure is to be blamed on the program.
  swcl_command command = {.operation = SWCL_DO_LOAD, .made = program->number};
  link->patience = swcl_build_patience;
  link->unpacking = binaries && session->suspect_count == 0;
  link->into_cache =
      binaries && strcmp(program->program->latest->binary.data, SWCL_POCL_BINARY) == 0;
  swcl_driver_cache_renew(&link->process.cache);
  cl_int code = swcl_link_post(link, command, payload->data, payload->length, request) &&
                        swcl_link_receive(link, request, NULL)
                    ? swcl_reply_code(link, request)
                    : swcl_incident(session, link, program);
  link->unpacking = false;
  link->patience = session->runtime.patience;
  return code;
}

cl_int swcl_build_in_worker(swcl_proxy *program) {
  const swcl_promise *promise = swcl_promise_of(program);
  if (promise && !promise->loaded) return swcl_promise_add_gate(program);
  swcl_text payload = {0};
  swcl_request request = {0};
  cl_int code = load(program, &payload, &request);
  swcl_text_free(&payload);
  swcl_text_free(&request.answer);
  return code;
}

// ---- The compiler

// One compiler serves these builds. The wait for it is bounded by the deadlines of the builds
// ahead.
static cl_int take_turn(swcl_session *session) {
  while (session->compiling) {
    if (swcl_interrupted())
      return swcl_fault(SWCL_TIMEOUT, CL_DEVICE_NOT_AVAILABLE, "clBuildProgram",
                        "the wait for the compiler of %s was interrupted. No array was lost",
                        session->runtime.name);
    swcl_condition_wait(&session->compiled, &session->lock, SWCL_WAIT_SLICE);
  }
  SWCL_PASS(swcl_promises_catch_up(session)); // which leaves every compiler free
  session->compiling = true;
  return CL_SUCCESS;
}

cl_int swcl_build_in_compiler(swcl_proxy *program, swcl_target *target) {
  swcl_session *session = program->session;
  swcl_first_launch launch = {.global = {1, 1, 1}, .group = {1, 1, 1}};
  if (swcl_lone_kernel) snprintf(launch.kernel, sizeof launch.kernel, "%s", swcl_lone_kernel);
  program->program->latest = target;
  SWCL_PASS(take_turn(session));
  cl_int code = swcl_compiler_run(session->compilers, program, swcl_lone_kernel ? &launch : NULL,
                                  swcl_build_patience);
  session->compiling = false;
  swcl_condition_signal(&session->compiled);
  return code;
}
