#include "store/reports.h"

#include "base/file.h"
#include "store/folders.h"

#include <stdlib.h>
#include <time.h>

enum { KEPT = 20 };

char *swcl_report_folder_create(void) {
  char *root = swcl_data_folder("crashes"), *path = NULL, date[32];
  struct timespec now;
  struct tm parts;
  clock_gettime(CLOCK_REALTIME, &now);
  strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&now.tv_sec, &parts));
  if (root && swcl_folder_make(root) == 0) {
    swcl_strings old = {0}; // their names sort by age
    swcl_folder_list(root, ".crash", &old);
    for (size_t i = 0; i + KEPT <= old.count; i++) swcl_tree_remove(old.items[i]);
    swcl_strings_free(&old);
    path = swcl_format("%s/%s-%09ld.crash", root, date, (long)now.tv_nsec);
  }
  if (path && swcl_folder_make(path) != 0) {
    free(path);
    path = NULL;
  }
  free(root);
  return path;
}
