// adopter RUNTIME ISOLATE [adopt]: prints the platform that client.dll gets.
#include "../../support/hosts/must.h"

#include <switchcl/embed.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

int main(int count, char **words) {
  swcl_runtime *runtime = NULL;
  void *library = NULL;
  swcl_runtime_options options = {.isolate = words[2][0] == '1'};
  MUST(swcl_runtime_open(words[1], &options, &runtime, &error));
  swcl_choose_for_process(runtime);
  if (count > 3)
    MUST(swcl_adopt("client.dll", &library, &error));
  else
    library = LoadLibraryA("client.dll");
  puts(((const char *(*)(void))(void *)GetProcAddress(library, "platform_name"))());
}
