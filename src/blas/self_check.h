#pragma once

#include "blas/problem.h"

// Lets a path that leans on undocumented behaviour prove itself, once for each driver: `run` gets a
// small product with the types and layouts of `like`, whose result is known exactly. The verdict is
// stored under the name `probe`. SWCL_UNSUPPORTED if the path has failed, now or before.
swcl_status swcl_self_check(const swcl_problem *like, const char *probe, swcl_piece_fn run,
                            const void *context, swcl_error *error);
