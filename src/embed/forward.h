// Forwarders: one function per entry point, named swcl_clFinish and so on, which passes its call to
// some runtime's table. Other people's code is pointed at these.
#pragma once

#include "loader/table.h"

#include <switchcl/base.h>

#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  SWCL_API type CL_API_CALL swcl_##name parameters;
#include <switchcl/entries.def>
#undef SWCL_ENTRY

extern const swcl_table swcl_forwarders;

// Sends all of the calling thread's forwarded calls to `table`, until it is called with NULL.
// Returns the table that was pinned before.
const swcl_table *swcl_forward_pin(const swcl_table *table);
