#pragma once

#include <stddef.h>

// memcpy for one piece of a destination that is larger than the caches. The C library sees only the
// piece, and so reads each line of the destination before it overwrites it.
void swcl_stream_copy(char *to, const char *from, size_t length);
