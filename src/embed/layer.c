#include "embed/layer.h"

#include "base/error.h"
#include "profile/foreign.h"

static swcl_table beneath;

#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  static type CL_API_CALL layer_##name parameters {                                                \
    SWCL_RETURN_##shape SWCL_FOREIGN_TABLE(&beneath, owner)->name arguments;                       \
  }
#include <switchcl/entries.def>
#undef SWCL_ENTRY

static const swcl_table layer = {
#define SWCL_ENTRY(shape, type, name, ...) layer_##name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
};

// A loader passes on the calls whose slots are left empty. A second loader in the process is
// refused, because an entry could not tell whose call it has.
cl_int swcl_start_layer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                        const cl_icd_dispatch **dispatch_ret) {
  static atomic_bool taken;
  static swcl_dispatch dispatch;
  if (!target || !count_ret || !dispatch_ret || atomic_exchange(&taken, true))
    return CL_INVALID_VALUE;
  swcl_table_from_dispatch(&beneath, target, count * sizeof(void *));
  swcl_table_to_dispatch(&layer, &dispatch);
  *count_ret = count < SWCL_COUNT(dispatch.slots) ? count : SWCL_COUNT(dispatch.slots);
  *dispatch_ret = &dispatch.named;
  return CL_SUCCESS;
}
