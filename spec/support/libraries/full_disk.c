// For LD_PRELOAD: makes the folder FULL_DISK seem to be on a disk with no room left.
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool is_full(const char *path) {
  const char *folder = getenv("FULL_DISK");
  return folder && strncmp(path, folder, strlen(folder)) == 0;
}

ssize_t write(int file, const void *bytes, size_t length) {
  char link[64], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) > 0 && is_full(path)) return errno = ENOSPC, -1;
  return ((ssize_t(*)(int, const void *, size_t))dlsym(RTLD_NEXT, "write"))(file, bytes, length);
}

int statvfs(const char *path, struct statvfs *disk) {
  int result = ((int (*)(const char *, struct statvfs *))dlsym(RTLD_NEXT, "statvfs"))(path, disk);
  if (is_full(path)) disk->f_bavail = disk->f_bfree = 0;
  return result;
}
