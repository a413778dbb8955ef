#include "loader/forward.h"

static _Thread_local const swcl_table *pinned;

const swcl_table *swcl_forward_pin(const swcl_table *table) {
  const swcl_table *previous = pinned;
  pinned = table;
  return previous;
}

// With no table pinned, the host is using an adopted library on handles of its own. Those go where
// an ICD loader would send them; under cl_khr_icd 2.0, its table is in the second word.
static const cl_icd_dispatch *dispatch_of(const void *handle) {
  const cl_icd_dispatch *const *words = handle;
  if (!words) return NULL;
  return swcl_dispatch_is_tagged(words[0]) ? words[1] : words[0];
}

#define SWCL_FIRST(count, handles) ((count) && (handles) ? (handles)[0] : NULL)
#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  type CL_API_CALL swcl_##name parameters {                                                        \
    const cl_icd_dispatch *own = pinned ? NULL : dispatch_of(owner);                               \
    const swcl_table *table = pinned ? pinned : &swcl_stubs;                                       \
    SWCL_RETURN_##shape(own && own->name ? own->name : table->name) arguments;                     \
  }
#include <switchcl/entries.def>
#undef SWCL_ENTRY

const swcl_table swcl_forwarders = {
#define SWCL_ENTRY(shape, type, name, ...) swcl_##name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
};
