// Commands that the host keeps back, because they come after a program that is still being
// compiled. Each such program is a gate, and the commands up to the next one wait behind it.
// promise.c opens the gates in order.
#pragma once

#include "isolate/state.h"

typedef struct swcl_gate {
  struct swcl_gate *next;
  swcl_proxy *program; // held
  unsigned opening;    // of the link; the commands are void once that has changed
  swcl_text commands;  // each a swcl_command and its payload
} swcl_gate;

static inline bool swcl_gate_is_void(const swcl_session *session, const swcl_gate *gate) {
  return gate->opening != session->link.openings;
}

// swcl_link_post for the worker that holds the objects. The reply to a command that is kept back
// does not come until its gate has opened.
bool swcl_backlog_post(swcl_session *session, swcl_command command, const void *payload,
                       size_t length, swcl_request *request);
// Sends the commands of a gate.
void swcl_backlog_send(swcl_session *session, const swcl_gate *gate);
