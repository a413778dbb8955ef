#include "isolate/promise.h"

#include "isolate/backlog.h"
#include "isolate/compiler.h"
#include "isolate/incident.h"
#include "isolate/load.h"
#include "os/clock.h"
#include "store/cache.h"
#include "store/notice.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  GLANCE = 2,          // milliseconds between looks at the other compilers, in a wait for one
  BUILDS_PER_HIRE = 2, // on a GPU, a compiler takes about that many builds' time to start
};

#define EACH_COMPILER(name, session)                                                               \
  for (swcl_compiler *name = (session)->compilers + (session)->compiling;                          \
       name < (session)->compilers + SWCL_MAX_COMPILERS; name++)

static swcl_promise *promise_at(const swcl_gate *gate) { return gate->program->program->promise; }

// ---- Outcomes

// The entry is as program/compile.c reads it. Our own programs have no signatures.
static void keep(swcl_program_state *state) {
  swcl_text *parts[] = {&state->latest->binary, &state->latest->log, &(swcl_text){0}};
  if (parts[0]->length) swcl_cache_put(state->promise->key, parts, SWCL_COUNT(parts));
  state->promise->stage = SWCL_KEPT;
}

static void settle(swcl_program_state *state, cl_int code) {
  swcl_promise *promise = state->promise;
  if (code == CL_SUCCESS) {
    keep(state);
    return;
  }
  swcl_error error;
  swcl_explain(code, "clBuildProgram", &error);
  if (error.kind == SWCL_DEVICE && code == CL_BUILD_PROGRAM_FAILURE) {
    error.kind = SWCL_BUILD;
    swcl_error_append(&error, "\n%s", swcl_text_string(&state->latest->log));
  }
  if (error.kind == SWCL_TIMEOUT && swcl_interrupted()) { // which says nothing against the program
    promise->stage = SWCL_WANTED;
    return;
  }
  swcl_error_prefix(&error, "the kernel for %s could not be built: ", promise->purpose);
  if ((promise->failure = malloc(sizeof error))) *promise->failure = error;
  promise->stage = SWCL_BROKEN;
}

static void build_now(swcl_compiler *compiler, swcl_proxy *program) {
  swcl_program_state *state = program->program;
  if (compiler->link.broken) swcl_link_close(&compiler->link);
  swcl_fault_clear();
  settle(state, swcl_compiler_run(compiler, program, &state->promise->launch, SWCL_BUILD_DEADLINE));
}

// A build that has failed is repeated in the ordinary way, which either succeeds or says why not.
static void collect(swcl_compiler *compiler) {
  swcl_proxy *program = compiler->program;
  swcl_link *link = &compiler->link;
  compiler->program = NULL;
  if (swcl_compiler_collect(compiler, program))
    keep(program->program);
  else if (link->broken == SWCL_TOO_SLOW)
    settle(program->program, swcl_incident(program->session, link, program));
  else
    build_now(compiler, program);
  swcl_proxy_let_go(program);
}

// ---- Gates

cl_int swcl_promise_add_gate(swcl_proxy *program) {
  swcl_session *session = program->session;
  swcl_gate *gate = malloc(sizeof *gate);
  if (!gate) return CL_OUT_OF_HOST_MEMORY;
  *gate = (swcl_gate){.program = swcl_proxy_hold(program), .opening = session->link.openings};
  *(session->last_gate ? &session->last_gate->next : &session->gates) = gate;
  session->last_gate = gate;
  return CL_SUCCESS;
}

// Neither command gets a reply, so the worker keeps a failure for the next wait.
static void load(swcl_proxy *program) {
  swcl_promise *promise = program->program->promise;
  swcl_link *link = &program->session->link;
  swcl_text payload = {0};
  swcl_load_write(program, &payload);
  if ((promise->loaded = promise->stage == SWCL_KEPT && !payload.failed)) {
    promise->refusals = program->session->refusals;
    swcl_driver_cache_renew(&link->process.cache);
    swcl_link_post(link, (swcl_command){.operation = SWCL_DO_LOAD, .made = program->number},
                   payload.data, payload.length, NULL);
  } else {
    struct {
      uint64_t offset;
      char text[sizeof promise->failure->message];
    } message = {sizeof message.offset, "out of memory"};
    if (promise->failure) memcpy(message.text, promise->failure->message, sizeof message.text);
    promise->stage = SWCL_BROKEN;
    swcl_link_post(link, (swcl_command){.operation = SWCL_DO_ABANDON}, &message, sizeof message,
                   NULL);
  }
  swcl_text_free(&payload);
}

static swcl_proxy *remove_first_gate(swcl_session *session) {
  swcl_gate *gate = session->gates;
  swcl_proxy *program = gate->program;
  if (!(session->gates = gate->next)) session->last_gate = NULL;
  swcl_text_free(&gate->commands);
  free(gate);
  return program;
}

// A void one also stays while its program is being compiled, so that no compiler is busy once there
// are no gates. If the link breaks here, the next call reports it.
static void open_gates(swcl_session *session) {
  for (const swcl_gate *gate; (gate = session->gates);) {
    bool is_void = swcl_gate_is_void(session, gate) || session->link.broken;
    if (is_void ? promise_at(gate)->stage == SWCL_COMPILING : promise_at(gate)->stage < SWCL_KEPT)
      return;
    if (!is_void) {
      load(gate->program);
      swcl_backlog_send(session, gate);
      swcl_link_wake(&session->link);
    }
    swcl_proxy_let_go(remove_first_gate(session));
  }
  swcl_proxies_unpark(&session->proxies);
}

void swcl_promises_free(swcl_session *session) {
  while (session->gates) remove_first_gate(session);
}

// ---- Compilers

void swcl_promises_hire(swcl_proxy *device, size_t count) {
  swcl_session *session = device->session;
  size_t hired = session->compiling;
  EACH_COMPILER(compiler, session) hired += swcl_link_is_open(&compiler->link);
  EACH_COMPILER(compiler, session) {
    if (hired >= count || hired >= session->most_compilers) return;
    if (swcl_link_is_open(&compiler->link) || compiler->program) continue;
    if (!swcl_compiler_start(compiler, device)) session->most_compilers = hired;
    hired++;
  }
}

static swcl_proxy *next_wanted(const swcl_session *session) {
  for (const swcl_gate *gate = session->gates; gate; gate = gate->next)
    if (promise_at(gate)->stage == SWCL_WANTED) return gate->program;
  return NULL;
}

static void tend_compiler(swcl_session *session, swcl_compiler *compiler) {
  swcl_link_poll(&compiler->link);
  if (swcl_compiler_has_retired(compiler)) compiler->starting = false;
  if (compiler->program && compiler->request.state != SWCL_OPEN) collect(compiler);
  bool idle = swcl_compiler_is_idle(compiler, session);
  swcl_proxy *program = idle ? next_wanted(session) : NULL;
  if (program && swcl_compiler_send(compiler, program, &program->program->promise->launch)) {
    compiler->program = swcl_proxy_hold(program);
    program->program->promise->stage = SWCL_COMPILING;
  }
  // If the system has no room for so many, none takes its place.
  bool failed = (compiler->starting || program) && !swcl_link_is_open(&compiler->link);
  if (failed && session->most_compilers) session->most_compilers--;
  if (failed || idle) compiler->starting = false;
}

static void tend(swcl_session *session) {
  EACH_COMPILER(compiler, session) tend_compiler(session, compiler);
  open_gates(session);
  size_t due = 0;
  for (const swcl_gate *gate = session->gates; gate; gate = gate->next)
    due += promise_at(gate)->stage == SWCL_WANTED || promise_at(gate)->stage == SWCL_COMPILING;
  swcl_proxy *program = next_wanted(session);
  if (program)
    swcl_promises_hire(program->program->latest->device,
                       due == 1 ? 1 : 2 + (due - 1) / BUILDS_PER_HIRE);
}

void swcl_promises_note_launch(swcl_proxy *kernel, const swcl_launch *range) {
  swcl_session *session = kernel->session;
  swcl_promise *promise = swcl_promise_of(kernel);
  if (promise && promise->stage == SWCL_MADE) {
    swcl_first_launch *launch = &promise->launch;
    snprintf(launch->kernel, sizeof launch->kernel, "%s", kernel->kernel->name);
    for (size_t i = 0; i < 3; i++) {
      launch->global[i] = i < range->rank ? range->global[i] : 1;
      launch->group[i] = i < range->rank ? range->group[i] : 1;
    }
    promise->stage = SWCL_WANTED;
  } else if (swcl_now() < session->tended + 1e-3 * GLANCE) {
    return;
  }
  tend(session);
  session->tended = swcl_now();
}

// ---- Waiting

// Returns the one to sleep on, or NULL if none is at work.
static swcl_compiler *count_wait(swcl_session *session, double seconds) {
  swcl_compiler *chosen = NULL;
  EACH_COMPILER(compiler, session) {
    swcl_link *link = &compiler->link;
    if (!compiler->program && !(swcl_link_is_open(link) && link->oldest)) continue;
    link->patience = compiler->program ? SWCL_BUILD_DEADLINE : 4 * SWCL_LOAD_DEADLINE;
    if ((compiler->waited += seconds) > link->patience) swcl_link_break(link, SWCL_TOO_SLOW);
    if (!chosen || compiler->program == session->gates->program) chosen = compiler;
  }
  return chosen;
}

static void show_progress(const swcl_gate *first) {
  size_t more = 0;
  for (const swcl_gate *gate = first->next; gate; gate = gate->next)
    more += promise_at(gate)->stage < SWCL_KEPT;
  swcl_notice_set(promise_at(first)->purpose, more);
}

cl_int swcl_promises_catch_up(swcl_session *session) {
  if (!session->gates) return CL_SUCCESS;
  for (const swcl_gate *gate = session->gates; gate; gate = gate->next)
    if (promise_at(gate)->stage == SWCL_MADE) promise_at(gate)->stage = SWCL_WANTED;
  const char *outer = swcl_notice_subject(); // a build that is waiting for its turn
  double last = swcl_now(), waited = swcl_waited();
  for (tend(session); session->gates && !swcl_interrupted(); tend(session)) {
    show_progress(session->gates);
    double now = swcl_wait_on(&last);
    swcl_compiler *busy = count_wait(session, now - waited);
    waited = now;
    if (busy)
      swcl_link_pause(&busy->link, GLANCE);
    else // none could be started ahead, or another thread has the only one
      build_now(&session->compilers[session->compiling], session->gates->program);
  }
  if (outer)
    swcl_notice_set(outer, 0);
  else
    swcl_notice_clear();
  return session->gates ? swcl_compiler_interrupted(session) : CL_SUCCESS;
}
