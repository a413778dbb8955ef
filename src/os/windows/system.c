#include "os/windows/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LONGEST_PATH = 32768 };

static void *allocate(size_t count, size_t size) {
  void *memory = count ? calloc(count, size) : NULL;
  if (count && !memory) SetLastError(ERROR_NOT_ENOUGH_MEMORY);
  return memory;
}

wchar_t *swcl_utf16(const char *text) {
  int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
  wchar_t *wide = allocate((size_t)size, sizeof *wide);
  if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
  return wide;
}

char *swcl_utf8(const wchar_t *text) {
  int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
  char *narrow = allocate((size_t)size, 1);
  if (narrow) WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
  return narrow;
}

// A path that is too long for the usual form gets \\?\ before C:\..., or \\?\UNC before \server\...
// A folder's limit leaves room for a name of 12 characters.
wchar_t *swcl_utf16_path(const char *path) {
  static const wchar_t prefix[] = L"\\\\?\\UNC";
  wchar_t *given = swcl_utf16(path);
  DWORD size = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
  wchar_t *whole = allocate(size ? size + SWCL_COUNT(prefix) : 0, sizeof *whole);
  if (whole) GetFullPathNameW(given, size, whole, NULL);
  free(given);
  if (!whole || size < MAX_PATH - 12 || wcsncmp(whole, prefix, 4) == 0) return whole;
  size_t shared = whole[0] == L'\\', added = shared ? 7 : 4;
  wmemmove(whole + added, whole + shared, size - shared);
  wmemcpy(whole, prefix, added);
  return whole;
}

char *swcl_utf8_path(const wchar_t *path) {
  bool shared = wcsncmp(path, L"\\\\?\\UNC\\", 8) == 0;
  char *narrow = swcl_utf8(path + (shared ? 6 : wcsncmp(path, L"\\\\?\\", 4) == 0 ? 4 : 0));
  if (narrow && shared) narrow[0] = '/';
  for (char *slash = narrow; slash && (slash = strchr(slash, '\\'));) *slash = '/';
  return narrow;
}

void swcl_path_add(swcl_strings *paths, const wchar_t *path) {
  char *narrow = swcl_utf8_path(path);
  if (narrow) swcl_strings_add(paths, "%s", narrow);
  paths->failed |= !narrow;
  free(narrow);
}

char *swcl_module_path(HMODULE module) {
  wchar_t *wide = allocate(LONGEST_PATH, sizeof *wide);
  char *path = wide && GetModuleFileNameW(module, wide, LONGEST_PATH) ? swcl_utf8_path(wide) : NULL;
  free(wide);
  return path;
}

char *swcl_system_file(const char *name) {
  wchar_t wide[MAX_PATH] = L"";
  GetSystemDirectoryW(wide, MAX_PATH);
  char *folder = swcl_utf8_path(wide), *path = folder ? swcl_format("%s/%s", folder, name) : NULL;
  free(folder);
  return path;
}

int swcl_last_problem(void) {
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_NAME:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_PATHNAME:
  case ERROR_BAD_NETPATH:
  case ERROR_BAD_NET_NAME:
  case ERROR_NOT_READY: return ENOENT;
  case ERROR_DIRECTORY: return ENOTDIR;
  case ERROR_FILE_EXISTS:
  case ERROR_ALREADY_EXISTS: return EEXIST;
  case ERROR_ACCESS_DENIED: return EACCES;
  case ERROR_WRITE_PROTECT: return EROFS;
  case ERROR_SHARING_VIOLATION:
  case ERROR_LOCK_VIOLATION: return EBUSY;
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL: return ENOSPC;
  case ERROR_NOT_ENOUGH_MEMORY:
  case ERROR_OUTOFMEMORY:
  case ERROR_COMMITMENT_LIMIT: return ENOMEM;
  case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
  case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
  case ERROR_BAD_EXE_FORMAT: return ENOEXEC;
  default: return EIO;
  }
}

int swcl_outcome(BOOL succeeded, wchar_t *path) {
  int problem = succeeded ? 0 : swcl_last_problem();
  free(path);
  return problem;
}

HANDLE swcl_handle_open(const char *path, DWORD access, DWORD disposition, DWORD flags,
                        SECURITY_ATTRIBUTES *security) {
  wchar_t *wide = swcl_utf16_path(path);
  if (!wide) return NULL;
  HANDLE handle = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              security, disposition, flags, NULL);
  DWORD reason = GetLastError();
  free(wide);
  SetLastError(reason);
  return handle != INVALID_HANDLE_VALUE ? handle : NULL;
}

void swcl_handle_close(HANDLE handle) {
  if (handle) CloseHandle(handle);
}

void *swcl_c_function(int library, const char *name) {
  static const wchar_t *const files[SWCL_C_LIBRARIES] = {L"msvcrt.dll", L"ucrtbase.dll"};
  HMODULE module = LoadLibraryExW(files[library], NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  return module ? (void *)GetProcAddress(module, name) : NULL;
}

// A name need not be hard to guess, since nothing that exists is ever used.
int swcl_make_unique(char *path, char *marks, int (*make)(const char *path, void *context),
                     void *context) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyz012345";
  int problem = EEXIST;
  for (int attempt = 0; attempt < 100 && problem == EEXIST; attempt++) {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    uint64_t bits = (uint64_t)now.QuadPart + ((uint64_t)GetCurrentThreadId() << 14) + attempt;
    for (int i = 0; i < 6; i++, bits /= 32) marks[i] = letters[bits % 32];
    problem = make(path, context);
  }
  return problem;
}
