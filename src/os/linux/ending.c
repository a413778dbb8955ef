// How a worker ended, from its status.
#include "os/child.h"

#include <signal.h>
#include <sys/wait.h>

static void put_signal(swcl_error *error, int number) {
#define NAMED(signal) [signal] = #signal
  static const char *const names[] = {
      NAMED(SIGSEGV), NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),  NAMED(SIGILL),
      NAMED(SIGKILL), NAMED(SIGTERM), NAMED(SIGTRAP), NAMED(SIGINT),  NAMED(SIGHUP),
      NAMED(SIGQUIT), NAMED(SIGSYS),  NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGALRM)};
#undef NAMED
  if ((size_t)number < SWCL_COUNT(names) && names[number])
    swcl_error_append(error, "died of %s", names[number]);
  else
    swcl_error_append(error, "died of signal %d", number);
}

void swcl_ending_describe(const swcl_bulletin *bulletin, swcl_error *error) {
  if (!bulletin->ended)
    swcl_error_append(error, "vanished");
  else if (WIFSIGNALED(bulletin->status))
    put_signal(error, WTERMSIG(bulletin->status));
  else
    swcl_error_append(error, "exited with status %d", WEXITSTATUS(bulletin->status));
}

bool swcl_ending_is_kill(const swcl_bulletin *bulletin) {
  int number = WIFSIGNALED(bulletin->status) ? WTERMSIG(bulletin->status) : 0;
  return number == SIGKILL || number == SIGTERM || number == SIGHUP || number == SIGINT ||
         number == SIGQUIT;
}
