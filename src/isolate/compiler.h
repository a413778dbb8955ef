// A worker that takes new source as far as a binary. It holds nothing, so its death costs nothing.
#pragma once

#include "isolate/state.h"

// Has it follow the recipe of the program's latest target, and fills in that target's log, type and
// binary, and what the program says of its kernels. It is started if need be. `launch` may be NULL.
cl_int swcl_compiler_run(swcl_compiler *self, swcl_proxy *program, const swcl_first_launch *launch,
                         double patience);

// The fault of a wait for one that Ctrl-C has ended.
cl_int swcl_compiler_interrupted(const swcl_session *session);

// swcl_compiler_run in steps, none of which waits. A step that fails leaves it closed.

bool swcl_compiler_start(swcl_compiler *self, swcl_proxy *device);
// Whether it has started and has no build under way, as far as its link has been read.
bool swcl_compiler_is_idle(swcl_compiler *self, const swcl_session *session);
// Whether it has started, and then ended itself for want of work. That is no failure.
bool swcl_compiler_has_retired(const swcl_compiler *self);
bool swcl_compiler_send(swcl_compiler *self, swcl_proxy *program, const swcl_first_launch *launch);
// Once `request` is no longer open. Returns whether the program has been built.
bool swcl_compiler_collect(swcl_compiler *self, swcl_proxy *program);

// Ends them all, for a session that is closing.
void swcl_compilers_destroy(swcl_session *session);
