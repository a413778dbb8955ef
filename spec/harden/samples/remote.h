// No server runs here, so a local device stands for it. spec/remote/hosts.lua uses a real one.
#include <switchcl/remote.h>
#define swcl_device_open_remote(options, number, device, error)                                    \
  swcl_device_open((options)->runtime, number, NULL, device, error)
