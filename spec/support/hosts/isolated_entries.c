// Prints each entry point that an isolated runtime provides. It fails unless all others are
// refused.
#include <stdio.h>
#include <switchcl/runtime.h>

int main(void) {
  static const char *const names[] = {
#define SWCL_ENTRY(shape, type, name, ...) #name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
  };
  swcl_runtime *runtime;
  swcl_error error;
  if (swcl_runtime_open("oclgrind", &(swcl_runtime_options){.isolate = true}, &runtime, &error))
    return puts(error.message), 1;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    void *function;
    swcl_status status = swcl_runtime_function(runtime, 0, names[i], &function, &error);
    if (status == SWCL_OK) puts(names[i]);
    if (status != SWCL_OK && status != SWCL_UNSUPPORTED) return puts(error.message), 1;
  }
  swcl_runtime_close(runtime);
  return 0;
}
