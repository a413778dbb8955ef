// Opens a runtime of whichever kind was asked for. The last place that knows that there are kinds.
#pragma once

#include "loader/discover.h"
#include "loader/runtime.h"

swcl_status swcl_runtime_options_check(const swcl_runtime_options *options, swcl_error *error);

// Opening has two halves, so that several drivers can load at once. If the second fails, it closes
// the runtime.
swcl_status swcl_runtime_start(const swcl_candidate *candidate, const swcl_runtime_options *options,
                               swcl_runtime **runtime, swcl_error *error);
swcl_status swcl_runtime_await(swcl_runtime *runtime, double patience, swcl_error *error);
