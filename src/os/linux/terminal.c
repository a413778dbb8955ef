#include "os/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool swcl_errors_go_to_terminal(void) {
  const char *kind = getenv("TERM");
  return kind && strcmp(kind, "dumb") != 0 && tcgetpgrp(STDERR_FILENO) == getpgrp();
}
