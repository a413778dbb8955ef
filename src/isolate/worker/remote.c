#include "isolate/worker/remote.h"

#include "loader/remote.h"

#include <stdio.h>
#include <stdlib.h>

static const swcl_worker *self;

// A server that cannot be reached is an ordinary failure to load, and no crash.
static void end(const char *reason) {
  if (self->runtime) {
    snprintf(self->shared->last_words, sizeof self->shared->last_words, "%s", reason);
  } else {
    swcl_error error;
    swcl_error_set(&error, SWCL_RUNTIME, "the driver %s", reason);
    swcl_reply_send((swcl_reply){.sequence = 1, .kind = error.kind}, error.message,
                    strlen(error.message));
  }
  _Exit(1);
}

void swcl_end_with_server(const swcl_worker *worker) {
  self = worker;
  swcl_remote_ending = end;
}
