#include "os/library.h"

#include "os/file.h"
#include "os/windows/system.h"

#include <psapi.h>
#include <stdatomic.h>
#include <stdlib.h>

static swcl_status refuse(const char *path, DWORD reason, swcl_error *error) {
  wchar_t wide[512] = L"";
  FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, reason, 0, wide,
                 SWCL_COUNT(wide), NULL);
  char *words = swcl_utf8(wide);
  swcl_error_set(error, SWCL_RUNTIME, "%s cannot be loaded: %s (Windows error %lu)", path,
                 reason == ERROR_MOD_NOT_FOUND    ? "a DLL that it needs is missing"
                 : reason == ERROR_BAD_EXE_FORMAT ? "it is not a DLL for this processor"
                 : words                          ? swcl_trim(words)
                                                  : "",
                 reason);
  free(words);
  return SWCL_RUNTIME;
}

// Each import names its DLL, so all libraries are apart. As with Khronos's loader, those that a
// library needs are looked for beside it first.
swcl_status swcl_library_open(const char *path, bool apart, void **library, swcl_error *error) {
  (void)apart;
  if ((*library = swcl_library_loaded(path))) return SWCL_OK;
  char *found = swcl_library_search(path);
  if (!found) return SWCL_FAIL(error, SWCL_RUNTIME, "%s cannot be loaded: no such DLL", path);
  wchar_t *wide = swcl_utf16_path(found);
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode); // no dialog box
  *library = wide ? LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH) : NULL;
  swcl_status status = *library ? SWCL_OK : refuse(found, GetLastError(), error);
  SetThreadErrorMode(mode, NULL);
  free(wide);
  free(found);
  return status;
}

void *swcl_library_loaded(const char *path) {
  wchar_t *wide = swcl_is_bare_name(path) ? swcl_utf16(path) : swcl_utf16_path(path);
  HMODULE library = NULL;
  if (wide) GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, wide, &library);
  free(wide);
  return library;
}

void *swcl_library_symbol(void *library, const char *name) {
  return (void *)GetProcAddress(library, name);
}

static HMODULE home_of(const void *function) {
  HMODULE library = NULL;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                         GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     function, &library);
  return library;
}

bool swcl_same_library(void *function, void *other) {
  return function && other && home_of(function) && home_of(function) == home_of(other);
}

static atomic_bool has_news = true;

static void CALLBACK note_news(ULONG reason, const void *library, void *context) {
  (void)reason, (void)library, (void)context;
  has_news = true;
}

// Microsoft documents this function, but has no import library for it.
static void ask_for_news(void) {
  typedef LONG NTAPI registrar(ULONG flags, __typeof__(note_news) *, void *context, void **cookie);
  static void *cookie;
  if (cookie) return;
  registrar *add = swcl_library_symbol(GetModuleHandleW(L"ntdll"), "LdrRegisterDllNotification");
  if (add) add(0, note_news, NULL, &cookie);
}

void swcl_libraries_visit_new(void (*visit)(const char *path)) {
  if (!atomic_exchange(&has_news, false)) return;
  ask_for_news();
  HMODULE loaded[4096];
  DWORD size = 0;
  EnumProcessModules(GetCurrentProcess(), loaded, sizeof loaded, &size);
  for (size_t i = 0; i < size / sizeof(HMODULE) && i < SWCL_COUNT(loaded); i++) {
    char *path = swcl_module_path(loaded[i]);
    if (path) visit(path);
    free(path);
  }
}
