// keep_signals RUNTIME ISOLATE SOURCE: runs a kernel, then names each signal that lost its handler.
#include "must.h"

#include <signal.h>
#include <unistd.h>

static void handle(int number) {
  if (number != SIGCHLD) _exit(100 + number);
}

int main(int count, char **words) {
  if (count != 4) return 2;
  bool handled[32] = {false};
  struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART};
  for (int number = 1; number < 32; number++) handled[number] = !sigaction(number, &action, NULL);
  swcl_device *device = NULL;
  swcl_runtime_options options = {.isolate = strcmp(words[2], "true") == 0};
  MUST(swcl_device_open(words[1], 0, &options, &device, &error));
  must_run(device, words[3]);
  printf("replaced:");
  for (int number = 1; number < 32; number++)
    if (handled[number] && !sigaction(number, NULL, &action) && action.sa_handler != handle)
      printf(" %s", number == SIGFPE ? "SIGFPE" : strsignal(number));
  swcl_device_release(device);
}
