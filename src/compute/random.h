#pragma once

#include "compute/dtype.h"

// Writes numbers `first` to `first + count - 1` of the sequence for `seed`, as a real or integer
// type. Each depends only on the seed and its position.
void swcl_random_fill(swcl_dtype dtype, uint64_t seed, uint64_t first, size_t count, void *out);
