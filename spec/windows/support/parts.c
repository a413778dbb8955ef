// parts FOLDER: checks the functions of src/os that no script reaches under Wine, which has no
// shared virtual memory and whose PoCL reads no Windows path.
#undef NDEBUG
#include "os/child.h"
#include "os/file.h"
#include "os/hold.h"
#include "os/thread.h"

#include <assert.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void mark(void *key) { *(int *)key += 100; }

static void check_tree(void) {
  int keys[] = {4, 2, 6, 1, 3, 5, 7};
  void *tree = NULL;
  for (size_t i = 0; i < SWCL_COUNT(keys); i++) tsearch(&keys[i], &tree, compare);
  tdestroy(tree, mark);
  for (size_t i = 0; i < SWCL_COUNT(keys); i++) assert(keys[i] / 100 == 1);
}

static void check_addresses(void) {
  const uint64_t address = 0x456700000000, size = 1 << 17;
  assert(swcl_address_claim(address, size) && !((char *)address)[size - 1]);
  assert(!swcl_address_claim(address + size / 2, size));
  swcl_address_release(address, size);
  assert(swcl_address_claim(address + size / 2, size));
  // One that fails keeps nothing, and a part can be released while the rest stays in use.
  assert(!swcl_address_claim(address, size) && swcl_address_claim(address, size / 2));
  swcl_address_release(address + size / 2, size / 2);
  assert(!swcl_address_claim(address + size, size / 2) && !((char *)address)[size]);
  assert(swcl_address_claim(address + size / 2, size / 2));
}

static void check_holds(const char *folder) {
  char *inner = swcl_format("%s/one XXXXXX", folder);
  assert(inner && swcl_folder_add_unique(inner) == 0 && swcl_folder_is_private(inner, false));
  swcl_hold first = swcl_folder_try_lock(inner, false), second = swcl_folder_try_lock(inner, false);
  assert(first != SWCL_NO_HOLD && second != SWCL_NO_HOLD);
  swcl_hold_release(first);
  assert(swcl_folder_try_lock(inner, true) == SWCL_NO_HOLD);
  swcl_hold_release(second);
  first = swcl_folder_lock(inner);
  assert(first != SWCL_NO_HOLD && swcl_folder_try_lock(inner, false) == SWCL_NO_HOLD);
  swcl_tree_remove(inner);
  swcl_hold_release(first);
  assert(swcl_folder_try_lock(inner, true) == SWCL_NO_HOLD);
  assert(swcl_folder_claim(folder, 1) && swcl_folder_claim(folder, 2));
  assert(!swcl_folder_claim(folder, 1));
  free(inner);
}

static void *close_file(void *file) { return fclose(file), NULL; }

static void check_files(const char *folder) {
  char *path = swcl_format("%s/a file", folder);
  swcl_text text = {0}, alias = {0};
  assert(path && swcl_file_write(path, "old", 3, true) == 0);
  FILE *reader = NULL;
  assert(swcl_file_open(path, &reader, &(int64_t){0}) == 0);
  assert(swcl_file_write(path, "lost", 4, false) == EACCES && swcl_tree_size(folder) == 3);
  swcl_thread closer;
  assert(swcl_thread_start(&closer, close_file, reader));
  assert(swcl_file_write(path, "\r\n\x1a!", 4, false) == 0);
  swcl_thread_join(&closer);
  assert(swcl_file_read(path, 3, &text) == EFBIG && swcl_file_read(folder, 9, &text) == EISDIR);
  assert(swcl_file_read(path, 4, &text) == 0 && strcmp(text.data, "\r\n\x1a!") == 0);
  swcl_folder_alias(folder, &alias);
  assert(!strpbrk(alias.data, " \"\\") && swcl_tree_size(alias.data) == 4);
  swcl_text_free(&text);
  swcl_text_free(&alias);
  free(path);
}

int main(int count, char **words) {
  assert(count == 2);
  check_tree();
  check_addresses();
  check_holds(words[1]);
  check_files(words[1]);
  puts("checked");
}
