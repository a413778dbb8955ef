#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

int swcl_folder_add(const char *path) { return mkdir(path, S_IRWXU) == 0 ? 0 : errno; }
int swcl_folder_add_unique(char *path) { return mkdtemp(path) ? 0 : errno; }

bool swcl_folder_is_own(const char *path) {
  struct stat info;
  if (stat(path, &info) != 0) return false;
  return S_ISDIR(info.st_mode) && info.st_uid == geteuid() && !(info.st_mode & (S_IWGRP | S_IWOTH));
}

bool swcl_folder_has_room(const char *path, uint64_t bytes) {
  struct statvfs disk;
  return access(path, W_OK) == 0 && statvfs(path, &disk) == 0 &&
         (uint64_t)disk.f_bavail * disk.f_frsize >= bytes;
}

bool swcl_folder_repair(const char *path) {
  struct stat info;
  bool sound = stat(path, &info) == 0 && (info.st_mode & S_IRWXU) == S_IRWXU &&
               access(path, R_OK | W_OK | X_OK) == 0;
  return sound || chmod(path, S_IRWXU) == 0;
}

int swcl_folder_names(const char *folder, swcl_strings *names) {
  DIR *listing = opendir(folder);
  if (!listing) return errno;
  for (struct dirent *entry; (entry = readdir(listing));)
    swcl_strings_add(names, "%s", entry->d_name);
  closedir(listing);
  return 0;
}

void swcl_entry_remove(const char *path) { remove(path); }
