// A server's address, and the names of runtimes that end in one.
#pragma once

#include "base/error.h"

// Accepts HOST:PORT, and nothing to which PoCL's variables give another meaning.
swcl_status swcl_address_check(const char *address, swcl_error *error);

// What follows the '@' in a name of the form CLIENT@HOST:PORT, unchecked; NULL for any other name.
const char *swcl_address_in(const char *name);
