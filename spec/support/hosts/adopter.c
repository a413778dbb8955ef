// adopter RUNTIME CLIENT STEP...: calls libraries/client.c from a host that exports variables named
// as OpenCL's functions. The steps "dlopen" and "adopt" say how it opens the library.
#include "must.h"

#include <dlfcn.h>
#include <switchcl/embed.h>
#include <sys/resource.h>

void *clGetPlatformIDs, *clGetPlatformInfo;

int main(int count, char **words) {
  swcl_runtime *runtime = NULL;
  void *library = NULL;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  MUST(swcl_runtime_open(words[1], NULL, &runtime, &error));
  swcl_choose_for_process(runtime);
  for (int i = 3; i < count; i++)
    if (strcmp(words[i], "adopt") == 0)
      MUST(swcl_adopt(words[2], &library, &error));
    else if (!(library = dlopen(words[2], RTLD_LAZY)))
      return puts(dlerror()), 2;
  puts(((const char *(*)(void))dlsym(library, "platform_name"))());
}
