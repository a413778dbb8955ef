// Our libOpenCL.so.1: every entry point under its standard name. Each has its own copy of the
// shortcut, which spares it the jump to its forwarder.
#include "embed/forward.h"
#include "loader/route.h"
#include "loader/shortcut.h"

// Lets the loader refuse to open this library as a runtime, which would call itself for ever.
SWCL_API const bool swcl_stand_in;
const bool swcl_stand_in = true;

#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  SWCL_SHORTCUT_OR(swcl_##name, shape, type, name, name, owner, parameters, arguments)
#include <switchcl/entries.def>
#undef SWCL_ENTRY
