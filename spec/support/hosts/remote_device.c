// usage: remote_device ADDRESS [SIZE]
// Lists a server's devices, and runs a kernel on one. SIZE replaces the size of the options.
#include "must.h"

#include <switchcl/remote.h>

int main(int count, char **arguments) {
  swcl_remote_options options = {.size = sizeof options, .remote = arguments[1]};
  if (count > 2) options.size = strtoul(arguments[2], NULL, 10);
  swcl_survey *survey = NULL;
  MUST(swcl_survey_take_remote(&options, &survey, &error));
  const swcl_runtime_info *server = survey->runtimes;
  printf("%s has %zu\n", server->name, server->device_count);
  swcl_survey_free(survey);

  swcl_device *device = NULL;
  MUST(swcl_device_open_remote(&options, 0, &device, &error));
  printf("the kernel gave %d\n", must_run(device, "kernel void k(global int *x) { *x = 42; }"));
  swcl_device_release(device);
  return 0;
}
