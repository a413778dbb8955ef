// Our libOpenCL.so.1: every entry point under its standard name, passed to its forwarder.
#include "embed/forward.h"

// Lets the loader refuse to open this library as a runtime, which would call itself for ever.
SWCL_API const bool swcl_stand_in;
const bool swcl_stand_in = true;

#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  __attribute__((visibility("default"))) type CL_API_CALL name parameters {                        \
    SWCL_RETURN_##shape swcl_##name arguments;                                                     \
  }
#include <switchcl/entries.def>
#undef SWCL_ENTRY
