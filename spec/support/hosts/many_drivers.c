// many_drivers STAND_IN MOCK...: opens all the mock drivers, then calls each through a forwarder
// and through our libOpenCL.so.1. Prints how many calls reached their owner, and the answers to
// handles that have none.
#include "loader/opencl.h"
#include "must.h"

#include <dlfcn.h>

typedef __typeof__(clFinish) finish_function;

static bool reaches(finish_function *finish, swcl_runtime *runtime) {
  void *take_last_call = NULL;
  MUST(swcl_runtime_function(runtime, 0, "clTakeLastCallMOCK", &take_last_call, &error));
  finish(swcl_runtime_platform(runtime, 0)); // a mock takes any handle of its own
  return strcmp(((const char *(*)(void))take_last_call)(), "clFinish") == 0;
}

int main(int count, char **words) {
  static swcl_runtime *runtimes[256];
  void *stand_in = count > 2 && count <= 256 ? dlopen(words[1], RTLD_NOW) : NULL;
  if (!stand_in) return 2;
  finish_function *ways[] = {dlsym(RTLD_DEFAULT, "swcl_clFinish"), dlsym(stand_in, "clFinish")};
  void *blank[2] = {0};
  for (size_t way = 0; way < 2; way++)
    printf("%s ", swcl_code_name(ways[way]((cl_command_queue)blank)));
  for (int i = 2; i < count; i++) MUST(swcl_runtime_open(words[i], NULL, &runtimes[i], &error));
  int reached = 0;
  for (size_t way = 0; way < 2; way++) {
    for (int i = 2; i < count; i++) reached += reaches(ways[way], runtimes[i]);
    printf("%s ", swcl_code_name(ways[way](NULL)));
  }
  printf("%d\n", reached);
}
