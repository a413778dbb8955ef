#include "store/folders.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// The XDG specification says to ignore a relative path.
static char *folder(const char *variable, const char *in_home, const char *name) {
  const char *base = secure_getenv(variable), *home = secure_getenv("HOME");
  if (base && base[0] == '/') return swcl_format("%s/switchcl/%s", base, name);
  if (home && home[0] == '/') return swcl_format("%s/%s/switchcl/%s", home, in_home, name);
  errno = ENOENT;
  return NULL;
}

char *swcl_cache_folder(const char *name) { return folder("XDG_CACHE_HOME", ".cache", name); }
char *swcl_data_folder(const char *name) { return folder("XDG_DATA_HOME", ".local/share", name); }

bool swcl_folder_is_private(const char *path, bool make) {
  struct stat info;
  if (!path || (make && swcl_folder_make(path) != 0) || stat(path, &info) != 0) return false;
  return S_ISDIR(info.st_mode) && info.st_uid == geteuid() && !(info.st_mode & (S_IWGRP | S_IWOTH));
}
