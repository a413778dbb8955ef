// The target whose input is a server's address. Nothing is connected to.
#include "fuzz.h"

#include "runtime/address.h"

// PoCL must read the same host and port from it, and find it again at the end of a runtime's name.
bool fuzz_address(const char *input, size_t length) {
  (void)length;
  swcl_error error;
  const char *in_name = swcl_address_in(input);
  PROMISE(!in_name || in_name[-1] == '@');
  if (!fuzz_accepted(swcl_address_check(input, &error), &error)) return false;
  const char *colon = strchr(input, ':');
  PROMISE(colon > input && colon == strrchr(input, ':') && strlen(input) < 512);
  PROMISE(!strpbrk(input, "/#@= \t\r\n") && strtol(colon + 1, NULL, 10) + 2 <= UINT16_MAX);
  char *name = swcl_format("pocl@%s", input);
  PROMISE(strcmp(swcl_address_in(name), input) == 0);
  free(name);
  return true;
}
