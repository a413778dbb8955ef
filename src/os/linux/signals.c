#include "os/signals.h"

#include "os/fork.h"

#include <signal.h>
#include <stddef.h>

enum { STANDARD_SIGNALS = 32 };

static struct sigaction saved[STANDARD_SIGNALS];
static unsigned open_brackets;

void swcl_signals_save(void) {
  swcl_lock(SWCL_SIGNALS_LOCK);
  if (open_brackets++ == 0)
    for (int number = 1; number < STANDARD_SIGNALS; number++)
      sigaction(number, NULL, &saved[number]);
  swcl_unlock(SWCL_SIGNALS_LOCK);
}

static void put_back(void) {
  for (int number = 1; number < STANDARD_SIGNALS; number++) {
    struct sigaction now;
    if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved[number].sa_handler)
      sigaction(number, &saved[number], NULL);
  }
}

void swcl_signals_restore(bool keep_sigfpe) {
  swcl_lock(SWCL_SIGNALS_LOCK);
  if (keep_sigfpe) sigaction(SIGFPE, NULL, &saved[SIGFPE]);
  if (open_brackets && --open_brackets == 0) put_back();
  swcl_unlock(SWCL_SIGNALS_LOCK);
}

// The threads that would close the brackets are not in a forked child.
static void close_brackets(void) {
  if (open_brackets) put_back();
  open_brackets = 0;
}

__attribute__((constructor)) static void watch_forks(void) { swcl_after_fork(close_brackets); }
