#include "isolate/compiler.h"

#include "isolate/connect.h"
#include "isolate/incident.h"
#include "os/clock.h"

#include <stdlib.h>

// LLVM keeps memory from every build, so a compiler is replaced now and then.
enum { BUILDS_PER_WORKER = 100 };

// ---- Starting

// Commands are put together by hand here, because a failure is to be blamed on the program.
static bool prepare(swcl_compiler *self, swcl_proxy *device, bool shortcuts) {
  bool spare = self != device->session->compilers;
  const uint64_t words[] = {swcl_whole_device(device)->number, shortcuts, spare};
  self->builds = 0;
  swcl_text_free(&self->prepared.answer);
  bool posted = swcl_link_post(&self->link, (swcl_command){.operation = SWCL_DO_PREPARE}, words,
                               sizeof words, &self->prepared);
  swcl_link_wake(&self->link);
  return posted;
}

bool swcl_compiler_start(swcl_compiler *self, swcl_proxy *device) {
  swcl_error ignored;
  self->waited = 0;
  self->starting = swcl_connect_begin(device->session, &self->link, &ignored) == SWCL_OK &&
                   prepare(self, device, true);
  if (!self->starting) swcl_link_close(&self->link);
  return self->starting;
}

static bool has_started_well(const swcl_compiler *self, const swcl_session *session) {
  const swcl_request *hello = &self->link.greeting;
  const swcl_greeting *greeting = (const void *)hello->answer.data;
  return self->prepared.reply.kind == SWCL_OK && hello->answer.length == sizeof *greeting &&
         greeting->device_count == session->runtime.device_count &&
         greeting->platform_count == session->runtime.platform_count;
}

bool swcl_compiler_is_idle(swcl_compiler *self, const swcl_session *session) {
  swcl_link *link = &self->link;
  if (self->program || (swcl_link_is_open(link) && self->prepared.state == SWCL_OPEN)) return false;
  if (swcl_link_is_open(link) && self->builds < BUILDS_PER_WORKER &&
      (self->builds || has_started_well(self, session)))
    return true;
  swcl_link_close(link);
  return false;
}

bool swcl_compiler_has_retired(const swcl_compiler *self) {
  const swcl_bulletin *end = &self->link.process.bulletin;
  return self->prepared.state == SWCL_ANSWERED && end->ended && end->status == 0;
}

// A kill from outside says nothing about the driver, and costs nothing here: it gets a second try.
static cl_int start_and_wait(swcl_session *session, swcl_link *link) {
  cl_int code = swcl_connect(session, link);
  if (code == CL_SUCCESS || !swcl_process_was_killed(&link->process)) return code;
  swcl_error first;
  if (swcl_fault_take(&first) && first.kind != SWCL_CRASH) return swcl_fault_from(&first, code);
  return swcl_connect(session, link);
}

// One that was started ahead of time, and has not done well, is replaced by one that can say why.
static cl_int get_ready(swcl_compiler *self, swcl_proxy *device, bool shortcuts) {
  swcl_session *session = device->session;
  swcl_link *link = &self->link;
  if (self->starting) {
    self->starting = false;
    link->patience = SWCL_LOAD_DEADLINE;
    link->opened = swcl_waited();
    swcl_link_receive(link, &self->prepared, swcl_lock_to_share(session, link));
  }
  if (swcl_compiler_is_idle(self, session)) return CL_SUCCESS;
  SWCL_PASS(start_and_wait(session, link));
  prepare(self, device, shortcuts); // the build that follows meets any failure again
  return CL_SUCCESS;
}

// ---- Building

static cl_int post(swcl_compiler *self, swcl_proxy *program, const swcl_first_launch *launch) {
  const swcl_target *target = program->program->latest;
  const swcl_first_launch unknown = {.kernel = ""};
  uint64_t words[5] = {swcl_whole_device(target->device)->number, target->recipe.length,
                       sizeof words + sizeof unknown, sizeof unknown, sizeof words};
  swcl_text payload = {0};
  swcl_text_add(&payload, words, sizeof words);
  swcl_text_add(&payload, launch ? launch : &unknown, sizeof unknown);
  swcl_text_add(&payload, target->recipe.data, target->recipe.length);
  swcl_link *link = &self->link;
  self->builds++;
  self->waited = 0;
  swcl_text_free(&self->request.answer);
  swcl_process_ask(&link->process, true); // what earlier builds wrote is nothing to this one
  swcl_driver_cache_renew(&link->process.cache);
  cl_int code = payload.failed || target->recipe.failed ? CL_OUT_OF_HOST_MEMORY
                : swcl_link_post(link, (swcl_command){.operation = SWCL_DO_COMPILE}, payload.data,
                                 payload.length, &self->request)
                    ? CL_SUCCESS
                    : CL_DEVICE_NOT_AVAILABLE;
  swcl_link_wake(link);
  swcl_text_free(&payload);
  return code;
}

bool swcl_compiler_send(swcl_compiler *self, swcl_proxy *program, const swcl_first_launch *launch) {
  self->link.patience = SWCL_LOAD_DEADLINE;
  if (post(self, program, launch) == CL_SUCCESS) return true;
  swcl_link_close(&self->link);
  return false;
}

static bool take(swcl_field *rest, swcl_text *text) {
  swcl_field field;
  if (!swcl_field_take(rest, &field)) return false;
  swcl_text_free(text);
  swcl_text_add(text, field.bytes, field.length);
  return true;
}

// A binary that the user gave is kept as it was.
static bool keep_results(const swcl_request *request, swcl_program_state *state) {
  swcl_target *target = state->latest;
  swcl_field rest = {request->answer.data, request->answer.length}, type, given;
  if (request->reply.kind != SWCL_OK) return true;
  if (!take(&rest, &target->log)) return false;
  if (request->reply.code != CL_SUCCESS) return true;
  if (!swcl_field_take(&rest, &type) || type.length != sizeof target->type ||
      !(strcmp(state->origin, "binary") == 0 ? swcl_field_take(&rest, &given)
                                             : take(&rest, &target->binary)) ||
      !take(&rest, &state->kernel_names))
    return false;
  memcpy(&target->type, type.bytes, type.length);
  swcl_text_free(&state->parameters);
  swcl_text_add(&state->parameters, rest.bytes, rest.length);
  state->described = true;
  return true;
}

static cl_int take_results(swcl_compiler *self, swcl_program_state *state) {
  swcl_link *link = &self->link;
  const swcl_request *request = &self->request;
  swcl_target *target = state->latest;
  if (!keep_results(request, state)) {
    swcl_link_break(link, SWCL_GARBLED);
    return CL_DEVICE_NOT_AVAILABLE;
  }
  if (request->reply.code != CL_SUCCESS && request->reply.kind == SWCL_OK && !target->log.length) {
    swcl_process_ask(&link->process, true); // some compilers give their reason only there
    swcl_text_put(&target->log, link->process.bulletin.output);
  }
  if (target->log.failed || target->binary.failed || state->kernel_names.failed ||
      state->parameters.failed)
    return CL_OUT_OF_HOST_MEMORY;
  return swcl_reply_code(link, request);
}

bool swcl_compiler_collect(swcl_compiler *self, swcl_proxy *program) {
  bool built = self->request.state == SWCL_ANSWERED && self->request.reply.kind == SWCL_OK &&
               take_results(self, program->program) == CL_SUCCESS;
  swcl_text_free(&self->request.answer);
  return built;
}

static cl_int compile_once(swcl_compiler *self, swcl_proxy *program,
                           const swcl_first_launch *launch, double patience, bool shortcuts) {
  swcl_link *link = &self->link;
  SWCL_PASS(get_ready(self, program->program->latest->device, shortcuts));
  link->patience = patience;
  SWCL_PASS(post(self, program, launch));
  cl_int code = swcl_link_receive(link, &self->request, swcl_lock_to_share(program->session, link))
                    ? take_results(self, program->program)
                    : CL_DEVICE_NOT_AVAILABLE;
  swcl_text_free(&self->request.answer);
  return code;
}

// The source is blamed only for a second death. The first may come from what an earlier build left
// behind, from a kill while the worker was idle, or from one of its shortcuts.
cl_int swcl_compiler_run(swcl_compiler *self, swcl_proxy *program, const swcl_first_launch *launch,
                         double patience) {
  swcl_link *link = &self->link;
  double began = swcl_waited();
  cl_int code = compile_once(self, program, launch, patience, true);
  double spent = swcl_waited() - began;
  // Without ample time left, a second try could only turn a crash into a timeout.
  if (link->broken == SWCL_DIED && (patience == 0 || 3 * spent < patience)) {
    swcl_link_close(link);
    code = compile_once(self, program, launch, patience ? patience - spent : 0, false);
    link->patience = patience;
  }
  return link->broken ? swcl_incident(program->session, link, program) : code;
}

cl_int swcl_compiler_interrupted(const swcl_session *session) {
  return swcl_fault(SWCL_TIMEOUT, CL_DEVICE_NOT_AVAILABLE, "clBuildProgram",
                    "the wait for the compiler of %s was interrupted. No array was lost",
                    session->runtime.name);
}

// ---- Ending

static void *stop_all(void *list) {
  swcl_process *processes = list;
  for (size_t i = 0; i < SWCL_MAX_COMPILERS; i++) swcl_process_stop(&processes[i], false);
  free(processes);
  return NULL;
}

// A GPU's driver takes a twentieth of a second to let each process go, one at a time, and nobody
// needs to wait for that. If the host exits first, their supervisors end them.
static void stop_later(swcl_session *session) {
  swcl_process *processes = calloc(SWCL_MAX_COMPILERS, sizeof *processes);
  size_t count = 0;
  for (size_t i = 0; processes && i < SWCL_MAX_COMPILERS; i++) {
    swcl_link *link = &session->compilers[i].link;
    if (swcl_link_is_open(link)) processes[count++] = link->process;
    link->process.shared = NULL;
  }
  swcl_thread thread;
  if (count && swcl_thread_start(&thread, stop_all, processes))
    swcl_thread_detach(&thread);
  else if (processes)
    stop_all(processes);
}

void swcl_compilers_destroy(swcl_session *session) {
  if (session->link.serves_gpu && session->most_compilers) stop_later(session);
  for (swcl_compiler *at = session->compilers; at < session->compilers + SWCL_MAX_COMPILERS; at++) {
    swcl_link_destroy(&at->link);
    swcl_text_free(&at->prepared.answer);
    swcl_text_free(&at->request.answer);
  }
}
