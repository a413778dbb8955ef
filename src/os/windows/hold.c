// Windows locks no folder, only bytes of a file, which need not exist. So a folder has an empty
// file, one byte of which stands for each folder in it, and one for each key that is claimed.
#include "os/hold.h"

#include "base/hash.h"
#include "os/file.h"
#include "os/windows/system.h"

#include <stdlib.h>
#include <string.h>

static HANDLE open_locks(const char *folder, size_t length) {
  char *path = swcl_format("%.*s.locks", (int)length, folder);
  HANDLE file =
      path ? swcl_handle_open(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, 0, NULL) : NULL;
  free(path);
  return file;
}

static bool lock_byte(HANDLE file, DWORD high, DWORD low, DWORD flags) {
  return LockFileEx(file, flags, 0, 1, 0, &(OVERLAPPED){.Offset = low, .OffsetHigh = high});
}

static swcl_hold lock_folder(const char *path, DWORD flags) {
  const char *name = swcl_base_name(path);
  HANDLE file = open_locks(path, (size_t)(name - path));
  swcl_hash place = {0};
  swcl_hash_put(&place, name);
  bool locked = file && lock_byte(file, 1 + (DWORD)(place.high >> 34), (DWORD)place.low, flags);
  bool waited = file && !(flags & LOCKFILE_FAIL_IMMEDIATELY);
  if ((locked || waited) && swcl_is_folder(path)) return (swcl_hold)file;
  swcl_handle_close(file);
  return SWCL_NO_HOLD;
}

swcl_hold swcl_folder_try_lock(const char *path, bool alone) {
  return lock_folder(path, LOCKFILE_FAIL_IMMEDIATELY | (alone ? LOCKFILE_EXCLUSIVE_LOCK : 0));
}

swcl_hold swcl_folder_lock(const char *path) { return lock_folder(path, LOCKFILE_EXCLUSIVE_LOCK); }

// The alias is the folder's 8.3 name. On a volume that keeps none, quotes are all that is left.
swcl_hold swcl_folder_alias(const char *path, swcl_text *name) {
  wchar_t *wide = swcl_utf16_path(path), brief[MAX_PATH];
  DWORD length = wide ? GetShortPathNameW(wide, brief, MAX_PATH) : 0;
  char *alias = length && length < MAX_PATH ? swcl_utf8_path(brief) : NULL;
  if (alias && !strpbrk(alias, " '"))
    swcl_text_put(name, alias);
  else
    swcl_text_format(name, "\"%s\"", path);
  free(alias);
  free(wide);
  return SWCL_NO_HOLD;
}

void swcl_hold_release(swcl_hold hold) {
  if (hold != SWCL_NO_HOLD) CloseHandle((HANDLE)hold);
}

// A shared lock stands in the way of an exclusive one, even through the same handle.
bool swcl_folder_claim(const char *path, uint32_t key) {
  static HANDLE held;
  char *inside = held ? NULL : swcl_format("%s/", path);
  if (inside) held = open_locks(inside, strlen(inside));
  free(inside);
  if (!held) return false;
  bool alone = lock_byte(held, 0, key, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY);
  if (alone) UnlockFileEx(held, 0, 1, 0, &(OVERLAPPED){.Offset = key});
  lock_byte(held, 0, key, 0);
  return alone;
}
