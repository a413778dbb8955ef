// GCC's UndefinedBehaviorSanitizer hands its log_path to AddressSanitizer's library, and goes on
// writing to standard error, where a worker's report would be lost. This tells its own library.
#include <dlfcn.h>
#include <stdlib.h>

__attribute__((constructor)) static void redirect_reports(void) {
  const char *path = getenv("UBSAN_LOG_PATH");
  void *library = dlopen("libubsan.so.1", RTLD_NOW | RTLD_NOLOAD);
  void *set = library ? dlsym(library, "__sanitizer_set_report_path") : NULL;
  if (path && set) ((void (*)(const char *))set)(path);
}
