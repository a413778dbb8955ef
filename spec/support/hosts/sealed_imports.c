// sealed_imports CLIENT: adopts libraries/client.c on a system that lets no page become writable
// again, as one with SELinux or mseal may. It then calls the library, whatever the outcome.
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <switchcl/embed.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool sealed;

// Stands in for the C library's.
int mprotect(void *start, size_t length, int access) {
  if (sealed && access & PROT_WRITE) return errno = EACCES, -1;
  return (int)syscall(SYS_mprotect, start, length, access);
}

int main(int count, char **words) {
  void *library = count == 2 ? dlopen(words[1], RTLD_NOW) : NULL, *adopted = NULL;
  swcl_error error;
  if (!library) return 2;
  sealed = true;
  if (swcl_adopt(words[1], &adopted, &error) != SWCL_OK)
    printf("%s: %s\n", swcl_status_name(error.kind), error.message);
  sealed = false;
  puts(((const char *(*)(void))dlsym(library, "platform_name"))());
}
