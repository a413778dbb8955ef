// The check of a kernel that leans on undocumented behaviour.
#pragma once

#include "gemm/problem.h"

// As swcl_prove. `run` gets a small product with the types and layouts of `like`, whose result is
// known exactly.
swcl_status swcl_self_check(const swcl_problem *like, const char *probe, swcl_piece_fn run,
                            const void *context, swcl_error *error);
