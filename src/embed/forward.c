#include "embed/forward.h"

#include "loader/route.h"
#include "loader/shortcut.h"
#include "profile/foreign.h"

static _Thread_local const swcl_table *pinned;

const swcl_table *swcl_forward_pin(const swcl_table *table) {
  const swcl_table *previous = pinned;
  if (table && !previous) swcl_shortcuts_block();
  if (!table && previous) swcl_shortcuts_unblock();
  pinned = table;
  return previous;
}

// The detour is a function of its own, so that the forwarder needs no frame.
#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  __attribute__((noinline, cold)) static type CL_API_CALL detour_##name parameters {               \
    SWCL_RETURN_##shape(pinned ? pinned : SWCL_FOREIGN_TABLE(swcl_routed(), owner))                \
        ->name arguments;                                                                          \
  }                                                                                                \
  SWCL_SHORTCUT_OR(detour_##name, shape, type, swcl_##name, name, owner, parameters, arguments)
#include <switchcl/entries.def>
#undef SWCL_ENTRY

const swcl_table swcl_forwarders = {
#define SWCL_ENTRY(shape, type, name, ...) swcl_##name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
};
