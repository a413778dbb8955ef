// A table of entry points that records the commands, waits and builds that pass through it.
#pragma once

#include "profile/tap.h"

// The table for the calling thread's next call, which it passes on to `inner`. `tap` is that of the
// call's queue, or NULL if it has none.
const swcl_table *swcl_tapped(const swcl_table *inner, swcl_tap *tap);

static inline const swcl_table *swcl_tap_table(swcl_tap *tap) {
  return swcl_profiling() ? swcl_tapped(tap->cl, tap) : tap->cl;
}

// Whether the thread is inside such a call, which must not be recorded again further down.
bool swcl_is_in_tapped_call(void);
