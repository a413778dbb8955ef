// The queues that other people's code makes with plain OpenCL.
#pragma once

#include "loader/route.h"
#include "profile/entries.h"

// The table for the calling thread's next call, as swcl_tapped gives it. It also gives new queues a
// timer. `queue` is the call's, or NULL.
const swcl_table *swcl_foreign_tapped(const swcl_table *inner, cl_command_queue queue);

// `owner` is that column of entries.def.
#define SWCL_FOREIGN_TABLE(inner, owner)                                                           \
  (swcl_profiling() ? swcl_foreign_tapped(inner, _Generic(owner, cl_command_queue                  \
                                                          : (owner), default                       \
                                                          : NULL))                                 \
                    : (inner))

// Lets go of all their events, after reading those that have ended. Call it before a runtime goes.
void swcl_foreign_let_go(void);
