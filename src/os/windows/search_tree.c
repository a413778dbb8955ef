#include <search.h>

static int any(const void *a, const void *b) { return (void)a, (void)b, 0; }

// A node begins with its key, and a comparison that always matches removes the root.
void tdestroy(void *root, void (*release)(void *)) {
  while (root) {
    void *key = *(void **)root;
    tdelete(key, &root, any);
    release(key);
  }
}
