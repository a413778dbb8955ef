// call_entries MOCK PLATFORM NAME...: calls each entry of a mock driver, and prints what ran there.
// A name that starts with swcl_ is a forwarder.
#include "must.h"

#include <dlfcn.h>

// The mock's entries need nothing but the platform; none has more parameters than this.
typedef void any_entry(void *, long, long, long, long, long, long, long, long, long, long, long,
                       long, long);

int main(int count, char **words) {
  swcl_runtime *runtime = NULL;
  size_t platform = strtoul(words[2], NULL, 10);
  void *take_last_call = NULL;
  MUST(swcl_runtime_open(words[1], NULL, &runtime, &error));
  MUST(swcl_runtime_function(runtime, platform, "clTakeLastCallMOCK", &take_last_call, &error));
  for (int i = 3; i < count; i++) {
    swcl_error error;
    void *entry = strncmp(words[i], "swcl_", 5) == 0 ? dlsym(RTLD_DEFAULT, words[i]) : NULL;
    if (!entry && swcl_runtime_function(runtime, platform, words[i], &entry, &error) != SWCL_OK) {
      printf("%s: %s\n", swcl_status_name(error.kind), error.message);
      continue;
    }
    ((const char *(*)(void))take_last_call)();
    ((any_entry *)entry)(swcl_runtime_platform(runtime, platform), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                         0, 0);
    puts(((const char *(*)(void))take_last_call)());
  }
  swcl_runtime_close(runtime);
}
