// A profile in the JSON object form of Chrome's Trace Event Format.
#pragma once

#include "profile/report.h"

// Times count from `origin`. With `adds`, the events of a trace of ours at `path` are kept.
swcl_status swcl_trace_save(const swcl_profile *profile, const char *path, int64_t origin,
                            bool adds, swcl_error *error);
