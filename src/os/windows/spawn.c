#include "os/windows/spawn.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// As the C library splits a command line: backslashes are plain, except before a quote.
static void put_word(swcl_text *line, const char *word) {
  swcl_text_put(line, line->length ? " \"" : "\"");
  for (; *word; word++) {
    char after = word[strspn(word, "\\")];
    if (*word == '"' || (*word == '\\' && (after == '"' || !after))) swcl_text_put(line, "\\");
    swcl_text_add(line, word, 1);
  }
  swcl_text_put(line, "\"");
}

static wchar_t *command_line(char *const *arguments) {
  swcl_text line = {0};
  for (; *arguments; arguments++) put_word(&line, *arguments);
  SetLastError(ERROR_NOT_ENOUGH_MEMORY);
  wchar_t *wide = line.failed ? NULL : swcl_utf16(swcl_text_string(&line));
  swcl_text_free(&line);
  return wide;
}

static size_t size_of(const void *setting) { return (wcslen(setting) + 1) * sizeof(wchar_t); }

static int compare_names(const wchar_t *a, const wchar_t *b) {
  return CompareStringOrdinal(a, (int)wcscspn(a, L"="), b, (int)wcscspn(b, L"="), TRUE) -
         CSTR_EQUAL;
}

// Windows wants them sorted by name, whatever the case. Of two with one name, the first counts.
static void put_setting(swcl_text *block, const char *setting) {
  wchar_t *wide = setting ? swcl_utf16(setting) : NULL;
  block->failed |= !wide;
  if (!wide) return;
  size_t at = 0, end = block->length, size = size_of(wide);
  int order = 1;
  while (at < end && (order = compare_names(wide, (const wchar_t *)(block->data + at))) > 0)
    at += size_of(block->data + at);
  if (order != 0 && swcl_text_extend(block, size)) {
    memmove(block->data + at + size, block->data + at, end - at);
    memcpy(block->data + at, wide, size);
  }
  free(wide);
}

static void put_environment(swcl_text *block, char *const *settings, HANDLE channel) {
  char *own = swcl_format(SWCL_CHANNEL_VARIABLE "=%" PRIxPTR, (uintptr_t)channel);
  put_setting(block, own);
  free(own);
  for (; settings && *settings; settings++) put_setting(block, *settings);
  swcl_text_add(block, L"", sizeof(wchar_t));
}

// In such a job an unhandled exception shows no dialog box.
static HANDLE make_job(void) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  HANDLE job = CreateJobObjectW(NULL, NULL);
  if (!job ||
      SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
    return job;
  CloseHandle(job);
  return NULL;
}

// A host that has windows may have no standard output.
static HANDLE inheritable_output(void) {
  HANDLE self = GetCurrentProcess(), output = GetStdHandle(STD_OUTPUT_HANDLE), copy = NULL;
  if (output != INVALID_HANDLE_VALUE &&
      DuplicateHandle(self, output, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
    return copy;
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  return swcl_handle_open("NUL", GENERIC_WRITE, OPEN_EXISTING, 0, &inherited);
}

// The worker is in its job from the start, so the host cannot die too early to take it along. In a
// group of its own it gets no Ctrl-C. If it could not share a console, it would show a new one.
static bool create(const wchar_t *program, wchar_t *line, void *environment,
                   const swcl_shared_handles *handles, STARTUPINFOEXW *startup,
                   swcl_spawned *spawned) {
  const DWORD_PTR job_list = ProcThreadAttributeValue(13, FALSE, TRUE, FALSE); // MinGW lacks a name
  struct {
    swcl_shared_handles shared;
    HANDLE output, errors;
  } inherited = {*handles, startup->StartupInfo.hStdOutput, startup->StartupInfo.hStdError};
  uint64_t room[32];
  LPPROC_THREAD_ATTRIBUTE_LIST list = (void *)room;
  if (!InitializeProcThreadAttributeList(list, 2, 0, &(SIZE_T){sizeof room})) return false;
  startup->lpAttributeList = list;
  DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT |
                CREATE_NEW_PROCESS_GROUP | (GetConsoleCP() ? 0 : CREATE_NO_WINDOW);
  PROCESS_INFORMATION made = {0};
  bool started =
      UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &inherited,
                                sizeof inherited, NULL, NULL) &&
      UpdateProcThreadAttribute(list, 0, job_list, &spawned->job, sizeof(HANDLE), NULL, NULL) &&
      CreateProcessW(program, line, NULL, NULL, TRUE, flags, environment, NULL,
                     &startup->StartupInfo, &made);
  DeleteProcThreadAttributeList(list);
  startup->lpAttributeList = NULL;
  swcl_handle_close(made.hThread);
  spawned->process = made.hProcess;
  return started;
}

int swcl_spawn(char *const *arguments, char *const *settings, const swcl_shared_handles *handles,
               HANDLE errors, swcl_spawned *spawned) {
  STARTUPINFOEXW startup = {
      .StartupInfo = {.cb = sizeof startup,
                      .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                      .hStdError = errors}};
  swcl_text environment = {0};
  wchar_t *program = NULL, *line = NULL;
  SetLastError(ERROR_NOT_ENOUGH_MEMORY);
  put_environment(&environment, settings, handles->channel);
  bool started = !environment.failed && (program = swcl_utf16_path(arguments[0])) &&
                 (line = command_line(arguments)) && (spawned->job = make_job()) &&
                 (startup.StartupInfo.hStdOutput = inheritable_output()) &&
                 create(program, line, environment.data, handles, &startup, spawned);
  int problem = swcl_outcome(started, program);
  swcl_handle_close(startup.StartupInfo.hStdOutput);
  swcl_text_free(&environment);
  free(line);
  return problem;
}
