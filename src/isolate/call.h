// The host's end of the marshalling: sends a command as its row of protocol/commands.def describes
// it, with the objects that it names in place, and takes the reply apart.
#pragma once

#include "isolate/session.h"

typedef struct {
  swcl_operation operation;
  uint64_t words[SWCL_MOST_PARAMETERS]; // the arguments, with the host's own handles and pointers
  bool trusted;                         // the driver has accepted its like, so no reply is needed
  bool reads_region;                    // the reply is needed to know that it has
  bool untimed;                         // see SWCL_UNTIMED
  bool overtakes;                       // the backlog, whatever the command; see backlog.h
  swcl_proxy *made;                     // the object or the event, if it has made one
  swcl_request request;
  bool long_wait;
  cl_event *event;
} swcl_call;

#define SWCL_WORD(index, x) (uint64_t) _Generic((x), cl_ulong : (x), default : (uintptr_t)(x))
// The call of a command, and of one that is an entry point's, whose arguments the compiler checks.
#define SWCL_COMMAND_CALL(name, ...)                                                               \
  ((swcl_call){.operation = SWCL_DO_##name, .words = {SWCL_EACH(SWCL_WORD, __VA_ARGS__)}})
#define SWCL_ENTRY_CALL(name, ...)                                                                 \
  ((swcl_call){.operation =                                                                        \
                   true ? SWCL_DO_##name : (swcl_stubs.name(__VA_ARGS__), SWCL_DO_NOTHING),        \
               .words = {SWCL_EACH(SWCL_WORD, __VA_ARGS__)}})

// The two halves of a call. The second must follow a first that has succeeded, and the call must
// stay in place between them. The answer to a query is left in `request`, for the caller to free.
cl_int swcl_call_start(swcl_session *session, swcl_call *call);
cl_int swcl_call_finish(swcl_session *session, swcl_call *call);

static inline cl_int swcl_call_run(swcl_session *session, swcl_call *call) {
  SWCL_PASS(swcl_call_start(session, call));
  return swcl_call_finish(session, call);
}

// For the first parameter of that kind, or NULL.
uint64_t *swcl_call_word(swcl_call *call, swcl_parameter_kind kind);
