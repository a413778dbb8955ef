#include "loader/signals.h"

#include <pthread.h>
#include <signal.h>

enum { STANDARD_SIGNALS = 32 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction saved[STANDARD_SIGNALS];
static unsigned open_brackets;

void swcl_signals_save(void) {
  pthread_mutex_lock(&lock);
  if (open_brackets++ == 0)
    for (int number = 1; number < STANDARD_SIGNALS; number++)
      sigaction(number, NULL, &saved[number]);
  pthread_mutex_unlock(&lock);
}

void swcl_signals_restore(bool keep_sigfpe) {
  pthread_mutex_lock(&lock);
  if (keep_sigfpe) sigaction(SIGFPE, NULL, &saved[SIGFPE]);
  if (--open_brackets == 0)
    for (int number = 1; number < STANDARD_SIGNALS; number++) {
      struct sigaction now;
      if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved[number].sa_handler)
        sigaction(number, &saved[number], NULL);
    }
  pthread_mutex_unlock(&lock);
}
