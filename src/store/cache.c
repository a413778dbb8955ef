// An entry is a parcel, in a file named by its key.
#include "store/cache.h"

#include "loader/trace.h"
#include "os/environment.h"
#include "os/file.h"
#include "store/parcel.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC "switchcl program 1\n"
enum { MAX_ENTRY = 256 << 20 };

uint64_t swcl_cache_limit(void) {
  const char *setting = swcl_variable("SWITCHCL_CACHE_MB");
  size_t digits = setting ? strspn(setting, "0123456789") : 0;
  return (digits && digits < 10 && !setting[digits] ? strtoull(setting, NULL, 10) : 512) << 20;
}

static char *entry_path(swcl_hash key, bool make) {
  char name[33], *folder = swcl_cache_folder("programs");
  swcl_hash_hex(key, name);
  char *path = swcl_folder_is_private(folder, make) ? swcl_format("%s/%s", folder, name) : NULL;
  free(folder);
  return path;
}

bool swcl_cache_get(swcl_hash key, swcl_text *const *parts, size_t count) {
  char *path = swcl_cache_limit() ? entry_path(key, false) : NULL;
  swcl_text entry = {0};
  bool hit = path && !swcl_file_read(path, MAX_ENTRY, &entry) &&
             swcl_parcel_unpack(MAGIC, key, &entry, parts, count);
  if (hit) swcl_file_touch(path); // its time is that of its last use
  if (entry.length && !swcl_starts_with(entry.data, MAGIC))
    swcl_trace("%s is compiled again: its format is not version 1, which this switchcl reads",
               path);
  for (size_t i = 0; !hit && i < count; i++) swcl_text_free(parts[i]);
  swcl_text_free(&entry);
  free(path);
  return hit;
}

typedef struct {
  const char *path;
  double used;
  uint64_t size;
} file;

static int newest_first(const void *a, const void *b) {
  double first = ((const file *)a)->used, second = ((const file *)b)->used;
  return (first < second) - (first > second);
}

// Also sweeps up, in time, what a killed writer has left.
static void trim(void) {
  char *folder = swcl_cache_folder("programs");
  swcl_strings paths = {0};
  if (folder) swcl_folder_list(folder, "", &paths);
  file *files = calloc(paths.count + 1, sizeof *files);
  for (size_t i = 0; files && i < paths.count; i++) {
    swcl_file_facts info = swcl_entry_about(paths.items[i]);
    double used = (double)info.seconds + 1e-9 * (double)info.nanoseconds;
    files[i] = (file){paths.items[i], used, (uint64_t)info.size};
  }
  if (files) qsort(files, paths.count, sizeof *files, newest_first);
  uint64_t total = 0, limit = swcl_cache_limit();
  for (size_t i = 0; files && i < paths.count; i++)
    if ((total += files[i].size) > limit) swcl_file_remove(files[i].path);
  free(files);
  swcl_strings_free(&paths);
  free(folder);
}

void swcl_cache_put(swcl_hash key, swcl_text *const *parts, size_t count) {
  swcl_text entry = {0};
  swcl_parcel_pack(MAGIC, key, parts, count, &entry);
  bool fits = !entry.failed && entry.length <= MAX_ENTRY && entry.length <= swcl_cache_limit();
  char *path = fits ? entry_path(key, true) : NULL;
  if (path) {
    swcl_file_write(path, entry.data, entry.length, false);
    trim();
  }
  free(path);
  swcl_text_free(&entry);
}

bool swcl_cache_is_empty(void) {
  char *folder = swcl_cache_folder("programs");
  swcl_strings paths = {0};
  if (folder) swcl_folder_list(folder, "", &paths);
  bool empty = paths.count == 0;
  swcl_strings_free(&paths);
  free(folder);
  return empty;
}

void swcl_cache_forget(swcl_hash key) {
  char *path = entry_path(key, false);
  if (path) swcl_file_remove(path);
  free(path);
}
