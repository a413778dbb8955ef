// What a worker does when a remote driver's connection breaks.
#pragma once

#include "isolate/worker/worker.h"

// From now on the worker then ends, and tells its host why.
void swcl_end_with_server(const swcl_worker *worker);
