#include "os/terminal.h"

#include <windows.h>

bool swcl_errors_go_to_terminal(void) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
         mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}
