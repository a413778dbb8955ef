#include "isolate/ahead.h"

#include "isolate/promise.h"
#include "isolate/session.h"

#include <stdio.h>
#include <stdlib.h>

_Thread_local const char *swcl_lone_kernel;

static cl_int allow(swcl_proxy *device, size_t compilers, size_t early) {
  swcl_session *session = device->session;
  if (session->chosen_compilers >= 0) compilers = (size_t)session->chosen_compilers;
  if (session->synchronous || !compilers) return CL_INVALID_OPERATION;
  session->most_compilers = compilers < SWCL_MAX_COMPILERS ? compilers : SWCL_MAX_COMPILERS;
  swcl_promises_hire(device, early);
  return CL_SUCCESS;
}

bool swcl_ahead_allow(cl_device_id device, size_t compilers, size_t early) {
  return !SWCL_ENTERED(device, SWCL_DEVICE_ID, allow((swcl_proxy *)device, compilers, early));
}

static cl_int promise(swcl_program_state *state, const char *options, swcl_hash key,
                      const char *purpose) {
  swcl_target *target = state->latest;
  swcl_step_put(&target->recipe, "source", "", state->text.data, state->text.length);
  swcl_step_put(&target->recipe, "build", options, NULL, 0);
  swcl_text_put(&target->options, options);
  state->promise = calloc(1, sizeof *state->promise);
  if (!state->promise || target->recipe.failed || target->options.failed)
    return CL_OUT_OF_HOST_MEMORY;
  state->promise->key = key;
  snprintf(state->promise->purpose, sizeof state->promise->purpose, "%s", purpose);
  target->status = CL_BUILD_SUCCESS;
  target->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  return CL_SUCCESS;
}

cl_int swcl_ahead_promise(cl_program program, const char *options, swcl_hash key,
                          const char *purpose) {
  return SWCL_ENTERED(program, SWCL_PROGRAM,
                      promise(((swcl_proxy *)program)->program, options, key, purpose));
}

static swcl_outcome outcome_of(const swcl_proxy *program, swcl_error *error) {
  const swcl_promise *made = swcl_promise_of(program);
  if (!made) return SWCL_BUILT;
  if (made->loaded ? made->refusals == program->session->refusals : made->stage != SWCL_BROKEN)
    return SWCL_PENDING;
  if (made->failure)
    *error = *made->failure;
  else
    swcl_error_set(error, SWCL_DEVICE, "the kernel for %s may not have been loaded", made->purpose);
  return SWCL_NOT_BUILT;
}

swcl_outcome swcl_ahead_outcome(cl_program program, swcl_error *error) {
  if (swcl_session_enter(program, SWCL_PROGRAM) != CL_SUCCESS) return SWCL_PENDING;
  swcl_outcome outcome = outcome_of((swcl_proxy *)program, error);
  swcl_session_leave(program, CL_SUCCESS);
  return outcome;
}

cl_int swcl_ahead_catch_up(cl_device_id device) {
  return SWCL_ENTERED(device, SWCL_DEVICE_ID, swcl_promises_catch_up(swcl_session_of(device)));
}
