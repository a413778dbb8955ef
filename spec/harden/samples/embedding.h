#include <dlfcn.h>
#include <stdio.h>
#include <switchcl/base.h>

static swcl_error error;
static void *setup;

__attribute__((destructor)) static void report(void) {
  if (!setup) fprintf(stderr, "%s\n", error.message);
}
