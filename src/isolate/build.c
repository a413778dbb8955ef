#include "isolate/build.h"

#include "isolate/ahead.h"
#include "isolate/call.h"
#include "isolate/compiler.h"
#include "isolate/incident.h"
#include "isolate/load.h"
#include "isolate/promise.h"
#include "os/clock.h"

#include <stdio.h>

static cl_int load(swcl_proxy *program, swcl_text *payload, swcl_request *request) {
  swcl_session *session = program->session;
  swcl_link *link = &session->link;
  bool binaries = swcl_load_write(program, payload);
  if (payload->failed) return CL_OUT_OF_HOST_MEMORY;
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
    if (swcl_interrupted()) return swcl_compiler_interrupted(session);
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
