// Files and folders. Paths are UTF-8, and a slash separates their parts on every system. Functions
// that return int give 0 or an errno value.
#pragma once

#include "base/text.h"

#include <stdio.h>

// ---- Paths

const char *swcl_base_name(const char *path);
static inline bool swcl_is_bare_name(const char *path) { return swcl_base_name(path) == path; }
bool swcl_is_absolute(const char *path);

// These return a path for the caller to free, or NULL with errno set.

// The absolute path, with no links, of something that exists.
char *swcl_real_path(const char *path);
// A file that is installed with this library: in the folder `switchcl` beside it, or on Windows
// in its own folder.
char *swcl_private_file(const char *name);
// A folder of ours among the user's caches or data. It need not exist. ENOENT if the user has no
// home.
char *swcl_cache_folder(const char *name);
char *swcl_data_folder(const char *name);

// Adds paths for a temporary folder of this user's, best first. Others may have put things there.
void swcl_spare_folders(swcl_strings *paths);

// ---- Files

typedef enum { SWCL_NO_FILE, SWCL_REGULAR_FILE, SWCL_FOLDER, SWCL_OTHER_FILE } swcl_file_kind;

// All zero for a file that cannot be reached.
typedef struct {
  swcl_file_kind kind;
  int64_t size;
  int64_t volume, number;       // which together tell it from any other
  int64_t seconds, nanoseconds; // when it was last written
} swcl_file_facts;

// The first follows a link; the second describes the link itself.
swcl_file_facts swcl_file_about(const char *path);
swcl_file_facts swcl_entry_about(const char *path);
static inline bool swcl_exists(const char *path) {
  return swcl_file_about(path).kind != SWCL_NO_FILE;
}
static inline bool swcl_is_folder(const char *path) {
  return swcl_file_about(path).kind == SWCL_FOLDER;
}

// Appends a regular file to `text`. EFBIG past `limit` bytes; EINVAL for a pipe or a device.
int swcl_file_read(const char *path, size_t limit, swcl_text *text);
// Opens one for reading in pieces. EINVAL for anything but a regular file.
int swcl_file_open(const char *path, FILE **file, int64_t *size);
int swcl_file_seek(FILE *file, int64_t position);

// Whether the process may make a file of that size. A write past `ulimit -f` is no ordinary
// failure: it raises SIGXFSZ, which kills the host.
bool swcl_file_size_is_allowed(uint64_t size);

// Replaces `path` by renaming, so that readers see the old contents or the new. Only the user can
// read it. `durable` also waits for the disk.
int swcl_file_write(const char *path, const void *bytes, size_t length, bool durable);

int swcl_file_move(const char *from, const char *to);
// Removes no folder.
int swcl_file_remove(const char *path);
// Makes it look as if it had just been written.
void swcl_file_touch(const char *path);

// ---- Folders. Those that are made here are private to the user.

// The first also makes the parents, and accepts a folder that exists.
int swcl_folder_make(const char *path);
int swcl_folder_add(const char *path);
// Makes a new one, after replacing the XXXXXX that `path` ends with.
int swcl_folder_add_unique(char *path);

// Whether a folder is the user's, and nobody else can write to it.
bool swcl_folder_is_own(const char *path);
// The same. With `make`, it is made first if need be. What a cache holds gets executed, so it is
// used only if this is true. `path` may be NULL.
bool swcl_folder_is_private(const char *path, bool make);
// Whether the user could write that many bytes there.
bool swcl_folder_has_room(const char *path, uint64_t bytes);
// Gives the user back the use of a folder that has lost its permissions. False if it cannot.
bool swcl_folder_repair(const char *path);

// Adds the sorted paths in `folder` whose names end in `suffix`, but no hidden ones.
int swcl_folder_list(const char *folder, const char *suffix, swcl_strings *paths);
// Adds all the names in it as the system gives them, with "." and "..".
int swcl_folder_names(const char *folder, swcl_strings *names);

// Removes a file, a link or an empty folder, if it can.
void swcl_entry_remove(const char *path);
// Removes a file or a whole folder, as far as it can. Links are not followed.
void swcl_tree_remove(const char *path);
uint64_t swcl_tree_size(const char *path);
