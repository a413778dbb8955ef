#include "os/file.h"
#include "os/windows/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int swcl_folder_add(const char *path) {
  SECURITY_ATTRIBUTES security;
  if (!swcl_private_security(&security)) return swcl_last_problem();
  wchar_t *wide = swcl_utf16_path(path);
  int problem = swcl_outcome(wide && CreateDirectoryW(wide, &security), wide);
  LocalFree(security.lpSecurityDescriptor);
  return problem;
}

static int add(const char *path, void *unused) { return (void)unused, swcl_folder_add(path); }

int swcl_folder_add_unique(char *path) {
  return swcl_make_unique(path, path + strlen(path) - strlen("XXXXXX"), add, NULL);
}

static bool allows(const char *path, DWORD access) {
  HANDLE folder = swcl_handle_open(path, access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  swcl_handle_close(folder);
  return folder != NULL;
}

bool swcl_folder_has_room(const char *path, uint64_t bytes) {
  char *slashed = swcl_format("%s/", path); // a network path must end in one
  wchar_t *wide = slashed ? swcl_utf16_path(slashed) : NULL;
  ULARGE_INTEGER room;
  bool known = wide && GetDiskFreeSpaceExW(wide, &room, NULL, NULL);
  free(wide);
  free(slashed);
  return known && room.QuadPart >= bytes && allows(path, FILE_ADD_FILE);
}

// Only a deliberate change takes these rights from the user, so it is not undone.
bool swcl_folder_repair(const char *path) {
  return allows(path, FILE_LIST_DIRECTORY | FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY);
}

int swcl_folder_names(const char *folder, swcl_strings *names) {
  char *pattern = swcl_format("%s/*", folder);
  if (!pattern) return ENOMEM;
  wchar_t *wide = swcl_utf16_path(pattern);
  WIN32_FIND_DATAW entry;
  HANDLE listing = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
  int problem = swcl_outcome(listing != INVALID_HANDLE_VALUE, wide);
  free(pattern);
  if (listing == INVALID_HANDLE_VALUE) return problem;
  do swcl_path_add(names, entry.cFileName);
  while (FindNextFileW(listing, &entry));
  FindClose(listing);
  return 0;
}

void swcl_entry_remove(const char *path) {
  wchar_t *wide = swcl_utf16_path(path);
  if (wide && !DeleteFileW(wide)) RemoveDirectoryW(wide);
  free(wide);
}
