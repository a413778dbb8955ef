// How a worker ended, from its exit code. That of a crash is the code of the exception.
#include "os/child.h"
#include "os/windows/system.h"

static const struct {
  DWORD code;
  const char *words;
} crashes[] = {
    {STATUS_ACCESS_VIOLATION, "an access violation"},
    {STATUS_STACK_OVERFLOW, "a stack overflow"},
    {STATUS_ILLEGAL_INSTRUCTION, "an illegal instruction"},
    {STATUS_INTEGER_DIVIDE_BY_ZERO, "a division by zero"},
    {STATUS_BREAKPOINT, "a breakpoint"},
    {STATUS_STACK_BUFFER_OVERRUN, "a fatal error"}, // any __fastfail, as in abort
    {0xC0000374, "a corrupted heap"},
    {STATUS_DLL_NOT_FOUND, "a missing DLL"},
};

void swcl_ending_describe(const swcl_bulletin *bulletin, swcl_error *error) {
  DWORD code = (DWORD)bulletin->status;
  const char *words = "an exception";
  for (size_t i = 0; i < SWCL_COUNT(crashes); i++)
    if (crashes[i].code == code) words = crashes[i].words;
  if (!bulletin->ended)
    swcl_error_append(error, "vanished");
  else if (swcl_ending_is_kill(bulletin))
    swcl_error_append(error, "was killed");
  else if (code & 0x80000000)
    swcl_error_append(error, "died of %s (0x%08lX)", words, code);
  else
    swcl_error_append(error, "exited with status %lu", code);
}

// PowerShell's Stop-Process gives -1. Task Manager gives 1, but so does a compiler that gives up.
bool swcl_ending_is_kill(const swcl_bulletin *bulletin) {
  DWORD code = (DWORD)bulletin->status;
  return code == DBG_TERMINATE_PROCESS || code == STATUS_CONTROL_C_EXIT || code == (DWORD)-1;
}
