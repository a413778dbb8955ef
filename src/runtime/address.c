#include "runtime/address.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define IN_HOST DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"

// A server also takes the next two ports.
enum { MAX_HOST = 253, MAX_PORT = 65533 };

static const char *fault_in(const char *address) {
  const char *colon = strchr(address, ':');
  if (strstr(address, "://")) return "it takes no scheme";
  if (colon != strrchr(address, ':'))
    return "PoCL takes an IPv6 address only through a host's name";
  if (!colon) return "it has no port";
  size_t host = (size_t)(colon - address), digits = strspn(colon + 1, DIGITS);
  if (!host || host > MAX_HOST || strspn(address, IN_HOST) != host || strchr(".-", address[0]))
    return "the host must be a name or an IPv4 address";
  if (swcl_starts_with(address, "vsock:")) return "PoCL reserves the name vsock";
  long port = digits <= 5 && !colon[1 + digits] ? strtol(colon + 1, NULL, 10) : 0;
  return port < 1 || port > MAX_PORT ? "the port must be a number from 1 to 65533" : NULL;
}

swcl_status swcl_address_check(const char *address, swcl_error *error) {
  const char *fault = fault_in(address);
  if (!fault) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "remote: '%.300s' is not of the form host:port: %s",
                   address, fault);
}

// A file may have an '@' in its path, and even a ':' after that.
const char *swcl_address_in(const char *name) {
  const char *at = strrchr(name, '@'), *colon = at ? strrchr(at, ':') : NULL;
  return colon && !colon[1 + strspn(colon + 1, DIGITS)] ? at + 1 : NULL;
}
