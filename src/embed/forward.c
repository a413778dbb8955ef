// The short way, for a vendor driver's handle: a few loads and a jump. The rest is in
// loader/route.c.
#include "embed/forward.h"

#include "loader/owners.h"
#include "loader/route.h"

static _Thread_local const swcl_table *pinned;

const swcl_table *swcl_forward_pin(const swcl_table *table) {
  const swcl_table *previous = pinned;
  if (table && !previous) swcl_detours++;
  if (!table && previous) swcl_detours--;
  pinned = table;
  return previous;
}

static inline const swcl_route *shortcut(const void *handle) {
  if (atomic_load_explicit(&swcl_detours, memory_order_relaxed) || !handle) return NULL;
  const void *dispatch = *(const void *const *)handle;
  const swcl_route *route =
      atomic_load_explicit(&swcl_shortcuts[swcl_shortcut_slot(dispatch)], memory_order_acquire);
  return route && route->dispatch == dispatch ? route : NULL;
}

// The detour is a function of its own, so that the forwarder needs no frame.
#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  __attribute__((noinline, cold)) static type CL_API_CALL detour_##name parameters {               \
    SWCL_RETURN_##shape(pinned ? pinned : swcl_routed())->name arguments;                          \
  }                                                                                                \
  type CL_API_CALL swcl_##name parameters {                                                        \
    const swcl_route *route = shortcut(owner);                                                     \
    SWCL_RETURN_##shape(route ? route->table.name : detour_##name) arguments;                      \
  }
#include <switchcl/entries.def>
#undef SWCL_ENTRY

const swcl_table swcl_forwarders = {
#define SWCL_ENTRY(shape, type, name, ...) swcl_##name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
};
