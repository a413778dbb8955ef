// Programs that count as built before they are. Their user goes on queueing commands, which wait in
// the backlog, while several compilers work. The host has no thread for this: the compilers are
// tended at each launch, and while a call catches up.
#pragma once

#include "base/hash.h"
#include "isolate/state.h"

struct swcl_promise {
  // It is compiled once its first launch is known, or else when the host catches up.
  enum { SWCL_MADE, SWCL_WANTED, SWCL_COMPILING, SWCL_KEPT, SWCL_BROKEN } stage;
  bool loaded;       // it has been sent to a worker, so a later one loads it as it does any program
  unsigned refusals; // the session's, when it was sent
  swcl_first_launch launch;
  swcl_hash key;       // in the program cache
  swcl_error *failure; // if it is broken; NULL for a lack of memory
  char purpose[96];
};

// The promise of a program, or of a kernel's program; else NULL.
static inline swcl_promise *swcl_promise_of(const swcl_proxy *proxy) {
  if (proxy && proxy->type == SWCL_KERNEL) proxy = proxy->parent;
  return proxy && proxy->type == SWCL_PROGRAM ? proxy->program->promise : NULL;
}

// In place of loading it: later commands wait until it has been.
cl_int swcl_promise_add_gate(swcl_proxy *program);
// Call before each launch while there are gates. It does not wait, unless a build has to be
// repeated.
void swcl_promises_note_launch(swcl_proxy *kernel, const swcl_launch *range);
// Waits until the backlog has been sent, with the session's lock held. It fails only if the wait is
// interrupted, which loses nothing.
cl_int swcl_promises_catch_up(swcl_session *session);
// Starts compilers, so that there are that many.
void swcl_promises_hire(swcl_proxy *device, size_t count);
// For a session that is closing.
void swcl_promises_free(swcl_session *session);
