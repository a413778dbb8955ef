// Whole paths and trees, from a system's functions for one folder.
#include "os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int swcl_folder_make(const char *path) {
  if (swcl_is_folder(path)) return 0;
  char *partial = swcl_format("%s/", path);
  if (!partial) return ENOMEM;
  int problem = 0;
  for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    problem = swcl_folder_add(partial);
    *slash = '/';
  }
  free(partial);
  return swcl_is_folder(path) ? 0 : problem;
}

bool swcl_folder_is_private(const char *path, bool make) {
  return path && (!make || swcl_folder_make(path) == 0) && swcl_folder_is_own(path);
}

static int by_bytes(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static int list(const char *folder, const char *suffix, bool hidden, swcl_strings *paths) {
  swcl_strings names = {0};
  int problem = swcl_folder_names(folder, &names);
  if (names.count) qsort(names.items, names.count, sizeof(char *), by_bytes);
  const char *slash = swcl_ends_with(folder, "/") ? "" : "/";
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    bool skipped = name[0] == '.' && (!hidden || !name[1] || strcmp(name, "..") == 0);
    if (!skipped && swcl_ends_with(name, suffix))
      swcl_strings_add(paths, "%s%s%s", folder, slash, name);
  }
  paths->failed |= names.failed;
  swcl_strings_free(&names);
  return problem ? problem : paths->failed ? ENOMEM : 0;
}

int swcl_folder_list(const char *folder, const char *suffix, swcl_strings *paths) {
  return list(folder, suffix, false, paths);
}

static uint64_t walk(const char *path, bool removing) {
  swcl_file_facts entry = swcl_entry_about(path);
  if (entry.kind == SWCL_NO_FILE) return 0;
  uint64_t size = entry.kind == SWCL_REGULAR_FILE ? (uint64_t)entry.size : 0;
  swcl_strings inside = {0};
  if (entry.kind == SWCL_FOLDER) list(path, "", true, &inside);
  for (size_t i = 0; i < inside.count; i++) size += walk(inside.items[i], removing);
  swcl_strings_free(&inside);
  if (removing) swcl_entry_remove(path);
  return size;
}

void swcl_tree_remove(const char *path) { walk(path, true); }
uint64_t swcl_tree_size(const char *path) { return walk(path, false); }
