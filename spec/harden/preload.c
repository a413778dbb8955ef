// Preloaded into the Lua interpreter after a sanitizer, so that the shells and linkers that it
// starts are spared both.
#include <stdlib.h>

__attribute__((constructor)) static void restore_preload(void) {
  const char *before = getenv("PRELOAD_BEFORE");
  if (before) setenv("LD_PRELOAD", before, 1);
}
