// The system's OpenCL.dll, but for the faults that the variables IN_FINISH and IN_BUILD name. PoCL
// runs outside Wine's Windows, so only this driver can fail as one on Windows does.
#include "loader/opencl.h"

#define WIN32_LEAN_AND_MEAN
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

// As drivers do that are built on LLVM.
__attribute__((constructor)) static void replace_filter(void) { SetUnhandledExceptionFilter(NULL); }

// It takes the number of any handle that the worker has closed.
__attribute__((constructor)) static void keep_handle(void) { CreateEventA(NULL, 0, 0, NULL); }

// The C library of drivers that Microsoft's compiler has built. This DLL's own is msvcrt.dll.
#define UCRT(function, type) ((type)(void *)GetProcAddress(LoadLibraryA("ucrtbase"), function))

static void print_by_ucrt(const char *line) {
  UCRT("puts", int (*)(const char *))(line ? line : "unset");
  UCRT("fflush", int (*)(FILE *))(NULL);
}

// In any other mode, Windows would show a dialog box where Wine shows none.
static void fail_assertion(void) {
  if (UCRT("_set_error_mode", int (*)(int))(_REPORT_ERRMODE) != _OUT_TO_STDERR) exit(1);
  UCRT("_assert", void (*)(const char *, const char *, unsigned))("all is well", "driver.c", 1);
}

static void print_settings(void) {
  for (char *setting = GetEnvironmentStringsA(); *setting; setting += strlen(setting) + 1)
    if (_strnicmp(setting, "spec_", strlen("spec_")) == 0) puts(setting);
}

static DWORD WINAPI violate(void *nowhere) { return *(volatile DWORD *)nowhere; }

// Its frames are small, since Wine must fit the exception into what is left of the stack's last
// page.
__attribute__((noinline)) static int descend(const volatile char *above) {
  volatile char room[64] = {above[0]};
  return room[0] ? 0 : descend(room) + room[1];
}

static DWORD WINAPI overflow(void *unused) { return (void)unused, (DWORD)descend(""); }

static void start(char *command) {
  STARTUPINFOA startup = {.cb = sizeof startup};
  if (!CreateProcessA(NULL, command, NULL, NULL, FALSE, 0, NULL, NULL, &startup,
                      &(PROCESS_INFORMATION){0}))
    abort();
}

static void suffer(const char *variable) {
  char *fault = getenv(variable);
  if (!fault) return;
  if (strncmp(fault, "start ", strlen("start ")) == 0) start(fault + strlen("start "));
  if (strcmp(fault, "print") == 0) puts("from the driver");
  if (strcmp(fault, "ucrt") == 0) print_by_ucrt(UCRT("getenv", char *(*)(const char *))("WORDS"));
  if (strcmp(fault, "settings") == 0) print_settings();
  if (strcmp(fault, "assertion") == 0) fail_assertion();
  if (strcmp(fault, "chatter") == 0) {
    char line[1024];
    for (int i = 1; i <= 3000; i++)
      fwrite(line, 1, (size_t)snprintf(line, sizeof line, "%1000d\n", i), stderr);
    abort();
  }
  if (strcmp(fault, "violation") == 0)
    WaitForSingleObject(CreateThread(NULL, 0, violate, NULL, 0, NULL), INFINITE);
  if (strcmp(fault, "overflow") == 0) descend("");
  if (strcmp(fault, "overflow in a thread") == 0)
    WaitForSingleObject(CreateThread(NULL, 0, overflow, NULL, 0, NULL), INFINITE);
  if (strcmp(fault, "abort") == 0) abort();
  if (strcmp(fault, "exit") == 0) exit(7);
  if (strcmp(fault, "kill") == 0) TerminateProcess(GetCurrentProcess(), (UINT)-1);
  if (strcmp(fault, "hang") == 0) Sleep(INFINITE);
}

cl_int CL_API_CALL faultyFinish(cl_command_queue queue) {
  suffer("IN_FINISH");
  return clFinish(queue);
}

cl_int CL_API_CALL faultyBuildProgram(cl_program program, cl_uint count,
                                      const cl_device_id *devices, const char *options,
                                      void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
  suffer("IN_BUILD");
  return clBuildProgram(program, count, devices, options, notify, data);
}
