#include "os/environment.h"

#include "os/windows/system.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Callers do not free a value, so each different one is kept for good.
static const char *keep(const char *value) {
  static SRWLOCK lock;
  static swcl_strings values;
  AcquireSRWLockExclusive(&lock);
  size_t i = 0;
  while (i < values.count && strcmp(values.items[i], value) != 0) i++;
  if (i == values.count) swcl_strings_add(&values, "%s", value);
  const char *kept = i < values.count ? values.items[i] : NULL;
  values.failed = false;
  ReleaseSRWLockExclusive(&lock);
  return kept;
}

// The process's own variables, since each C library in it has only a copy.
const char *swcl_variable(const char *name) {
  wchar_t *wide_name = swcl_utf16(name);
  DWORD size = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
  wchar_t *wide = size ? calloc(size, sizeof *wide) : NULL;
  bool whole = wide && GetEnvironmentVariableW(wide_name, wide, size) < size;
  char *value = whole ? swcl_utf8(wide) : NULL;
  const char *kept = value ? keep(value) : NULL;
  free(value);
  free(wide);
  free(wide_name);
  return kept;
}

// A C library takes an empty value to mean none, so the system is told last. UCRT ends the process
// for a value that is too long.
bool swcl_variable_set(const char *name, const char *value) {
  wchar_t *wide_name = swcl_utf16(name), *wide = swcl_utf16(value);
  bool set = wide_name && wide && wcslen(wide_name) + wcslen(wide) + 1 < _MAX_ENV;
  for (int i = 0; set && i < SWCL_C_LIBRARIES; i++) {
    __typeof__(_wputenv_s) *put = swcl_c_function(i, "_wputenv_s");
    set = !put || put(wide_name, wide) == 0;
  }
  set = set && SetEnvironmentVariableW(wide_name, wide);
  free(wide);
  free(wide_name);
  return set;
}

// Names that start with = are the current folders of the drives.
void swcl_variables_list(swcl_strings *settings) {
  wchar_t *block = GetEnvironmentStringsW();
  settings->failed |= !block;
  for (const wchar_t *wide = block; wide && *wide; wide += wcslen(wide) + 1) {
    char *setting = swcl_utf8(wide);
    if (setting && setting[0] != '=') swcl_strings_add(settings, "%s", setting);
    settings->failed |= !setting;
    free(setting);
  }
  if (block) FreeEnvironmentStringsW(block);
}

// msvcrt.dll has no locale for one thread, so the text is given the locale's own decimal point.
bool swcl_read_real(const char *text, double *real, char **end) {
  const char *point = localeconv()->decimal_point;
  size_t length = strspn(text, " \t\n\v\f\r+-.0123456789abcdefinptxyABCDEFINPTXY");
  const char *dot = memchr(text, '.', length);
  int before = (int)(dot ? (size_t)(dot - text) : length);
  char *local = swcl_format("%.*s%s%.*s", before, text, dot ? point : "",
                            dot ? (int)length - before - 1 : 0, dot ? dot + 1 : "");
  if (!local) return false;
  char *stop = local;
  *real = strtod(local, &stop);
  ptrdiff_t used = stop - local;
  if (end) *end = (char *)text + (used > before ? used - strlen(point) + 1 : (size_t)used);
  free(local);
  return true;
}

void swcl_format_real(double value, char text[32]) {
  for (int digits = 15; digits <= 17; digits++) {
    snprintf(text, 32, "%.*g", digits, value);
    if (strtod(text, NULL) == value) break;
  }
  const char *point = localeconv()->decimal_point;
  char *found = strstr(text, point);
  if (!found) return;
  *found = '.';
  memmove(found + 1, found + strlen(point), strlen(found + strlen(point)) + 1);
}

long swcl_process_id(void) { return (long)GetCurrentProcessId(); }

// GetVersionEx would tell the version that the host's manifest names.
NTSYSAPI LONG NTAPI RtlGetVersion(OSVERSIONINFOW *version);

void swcl_system_describe(swcl_text *text) {
  OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
  RtlGetVersion(&version);
  const char *processor = swcl_variable("PROCESSOR_ARCHITECTURE");
  swcl_text_format(text, "Windows %lu.%lu.%lu %s", version.dwMajorVersion, version.dwMinorVersion,
                   version.dwBuildNumber, processor ? processor : "");
}
