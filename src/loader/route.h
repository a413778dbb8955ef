#pragma once

#include "loader/runtime.h"

// Entries that pass a call to the owner of its handle, or without one to the chosen runtime. They
// trace it, note the handles that it gives out, and take no notice of a pinned table.
const swcl_table *swcl_routed(void);

// Says, once and before any routed call, how to find the chosen runtime. It may give NULL.
void swcl_route_by(const swcl_runtime *(*chooser)(void));

// For the `owner` column of entries.def.
#define SWCL_FIRST(count, handles) ((count) && (handles) ? (handles)[0] : NULL)
#define SWCL_PLATFORM_IN(properties) ((void *)swcl_platform_in(properties))
static inline cl_context_properties swcl_platform_in(const cl_context_properties *properties) {
  for (; properties && properties[0]; properties += 2)
    if (properties[0] == CL_CONTEXT_PLATFORM) return properties[1];
  return 0;
}
