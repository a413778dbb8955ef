#include "os/host.h"

#include "os/environment.h"
#include "os/windows/channel.h"

#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static swcl_channel *channel;
static swcl_shared_handles handles;

// Unlike ExitProcess, this runs nothing more of a driver's.
static void end(DWORD code) { TerminateProcess(GetCurrentProcess(), code); }

static LONG WINAPI end_by_exception(EXCEPTION_POINTERS *exception) {
  end(exception->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}

// Too little stack may be left to look for any other handler.
static LONG WINAPI end_if_overflow(EXCEPTION_POINTERS *exception) {
  if (exception->ExceptionRecord->ExceptionCode == STATUS_STACK_OVERFLOW)
    end(STATUS_STACK_OVERFLOW);
  return EXCEPTION_CONTINUE_SEARCH;
}

static void end_by_abort(int number) { (void)number, end(STATUS_STACK_BUFFER_OVERRUN); }

// Ctrl-Break reaches every process of a console, whatever its group.
static BOOL WINAPI leave_to_host(DWORD event) { return event == CTRL_BREAK_EVENT; }

// A C library that has not started this program would show a failed assertion in a dialog box.
static void quiet_c_libraries(void) {
  for (int i = 0; i < SWCL_C_LIBRARIES; i++) {
    __typeof__(_set_error_mode) *set_mode = swcl_c_function(i, "_set_error_mode");
    __typeof__(signal) *set_handler = swcl_c_function(i, "signal");
    if (set_mode) set_mode(_OUT_TO_STDERR);
    if (set_handler) set_handler(SIGABRT, end_by_abort);
  }
}

// A crash is routine here, and must show no dialog box.
void swcl_supervise(long host) {
  (void)host;
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetUnhandledExceptionFilter(end_by_exception);
  AddVectoredExceptionHandler(TRUE, end_if_overflow);
  quiet_c_libraries();
  SetConsoleCtrlHandler(leave_to_host, TRUE);
  setvbuf(stderr, NULL, _IONBF, 0); // msvcrt.dll would buffer it, since it is a pipe
  const char *number = swcl_variable(SWCL_CHANNEL_VARIABLE);
  if (number) channel = MapViewOfFile((HANDLE)strtoull(number, NULL, 16), FILE_MAP_WRITE, 0, 0, 0);
  if (!channel) _Exit(1);
  handles = channel->handles;
}

void *swcl_host_memory(size_t size, size_t read_only) {
  static swcl_belfry belfry;
  void *memory = MapViewOfFile(handles.memory, FILE_MAP_WRITE, 0, 0, size);
  if (!memory || !VirtualProtect(memory, read_only, PAGE_READONLY, &(DWORD){0})) return NULL;
  belfry = (swcl_belfry){memory, size, handles.bells, NULL};
  swcl_belfry_add(&belfry);
  return memory;
}

void *swcl_host_more_memory(size_t size) {
  HANDLE offer = atomic_exchange(&channel->offer, NULL);
  void *memory = offer ? MapViewOfFile(offer, FILE_MAP_WRITE, 0, 0, size) : NULL;
  swcl_handle_close(offer);
  return memory;
}

static uint64_t room(void) { return SWCL_CHANNEL_SIZE - (channel->written - channel->taken); }

// Each side raises its flag, and looks once more before it sleeps. If the host has gone, its job
// ends this process.
void swcl_host_send(const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    while (!room()) {
      channel->worker_waits = true;
      if (!room()) WaitForSingleObject(handles.emptied, INFINITE);
    }
    uint64_t at = channel->written % SWCL_CHANNEL_SIZE, count = room();
    if (count > length - done) count = length - done;
    if (count > SWCL_CHANNEL_SIZE - at) count = SWCL_CHANNEL_SIZE - at;
    memcpy(channel->ring + at, (const char *)bytes + done, count);
    channel->written += count;
    done += count;
    if (atomic_exchange(&channel->host_waits, false)) SetEvent(handles.filled);
  }
}

static int kept_output = -1;

// This diverts only those who share our C library. Another takes the system's handle once, as it
// loads, and must not be left with a wrong one for what kernels print. So _dup2 may neither close
// that handle nor put another in its place.
void swcl_output_divert(bool for_good) {
  HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  SetHandleInformation(output, HANDLE_FLAG_PROTECT_FROM_CLOSE, HANDLE_FLAG_PROTECT_FROM_CLOSE);
  if (kept_output < 0) kept_output = _dup(1);
  if (for_good || kept_output >= 0) _dup2(2, 1);
  if (!for_good) SetStdHandle(STD_OUTPUT_HANDLE, output);
}

void swcl_output_restore(void) {
  if (kept_output >= 0) _dup2(kept_output, 1);
}
