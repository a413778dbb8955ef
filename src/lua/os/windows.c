#include "lua/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { STACK_SIZE = 8 << 20, LONGEST_TEXT = 32768 };

// Lua unloads its modules as it closes, but the library may still hold a callback of ours.
__attribute__((constructor)) static void stay_loaded(void) {
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     (const wchar_t *)&system_blank_file, &(HMODULE){NULL});
}

static HANDLE handle_of(FILE *file) { return (HANDLE)_get_osfhandle(_fileno(file)); }

// A lock keeps others from reading its bytes, so this one lies far past the end.
bool system_lock_file(FILE *file) {
  return LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                    &(OVERLAPPED){.OffsetHigh = 1 << 30}) ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

bool system_may_write(FILE *file, size_t length) { return (void)file, (void)length, true; }

// _isatty is true of NUL as well, and of a console that prints the cursor's commands as text.
bool system_is_terminal(FILE *file) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(file), &mode) && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

const char *const system_blank_file = "NUL";

static bool widen(const char *text, wchar_t wide[LONGEST_TEXT]) {
  return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, LONGEST_TEXT);
}

// _wfreopen would close the stream if it failed, and Lua would close it again.
int system_redirect(FILE *file, const char *path, const char *mode) {
  wchar_t wide[LONGEST_TEXT];
  if (!widen(path, wide)) return EILSEQ;
  int access = strchr(mode, '+') ? _O_RDWR : mode[0] == 'r' ? _O_RDONLY : _O_WRONLY;
  int start = mode[0] == 'r' ? 0 : _O_CREAT | (mode[0] == 'a' ? _O_APPEND : _O_TRUNC);
  int opened = _wopen(wide, access | start | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
  if (opened < 0) return errno;
  int problem = _dup2(opened, _fileno(file)) == 0 ? 0 : errno;
  SetHandleInformation(handle_of(file), HANDLE_FLAG_INHERIT, 0); // or a child would keep its lock
  _close(opened);
  return problem;
}

// On 64-bit Windows there is one calling convention, so only the unused result differs.
bool system_thread_start(system_thread *thread, void *(*body)(void *), void *argument) {
  *thread = _beginthreadex(NULL, STACK_SIZE, (_beginthreadex_proc_type)(void (*)(void))body,
                           argument, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return *thread != 0;
}

bool system_thread_has_ended(system_thread thread) {
  return WaitForSingleObject((HANDLE)thread, 0) == WAIT_OBJECT_0 && CloseHandle((HANDLE)thread);
}

void system_sleep(int milliseconds) { Sleep((DWORD)milliseconds); }

int system_processors(void) { return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

// Only `switchcl run` needs these two. It cannot work where the system's OpenCL.dll comes first.
int system_set_variable(const char *name, const char *value) {
  return (void)name, (void)value, ENOSYS;
}

int system_exec(const char *const *words) { return (void)words, ENOSYS; }
