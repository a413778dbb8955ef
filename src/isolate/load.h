// The command that makes a built program in the worker that holds the objects.
#pragma once

#include "isolate/proxy.h"

// Fills an empty text with LOAD's payload. Returns whether that has binaries, and not the recipe.
bool swcl_load_write(const swcl_proxy *program, swcl_text *payload);
