// SWITCHCL_TRACE: lines on standard error about discovery and OpenCL calls.
#pragma once

#include "base/error.h"

// Set when the library is loaded, and never again.
extern bool swcl_tracing;

// Writes one line, if tracing is on.
void swcl_trace(const char *format, ...) SWCL_PRINTF(1);
