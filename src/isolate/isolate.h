// The isolated runtime: a table whose entries forward to a worker process.
#pragma once

#include "loader/runtime.h"

// Starts a worker that loads the library at `path`. The runtime has no platforms until its `await`
// has returned.
swcl_status swcl_isolated_open(const char *name, const char *path, const char *const *env,
                               swcl_runtime **runtime, swcl_error *error);

// Says that its work will be a GPU's, which leaves the processors free. Call before sharing it.
void swcl_isolated_expect_gpu(swcl_runtime *runtime);
