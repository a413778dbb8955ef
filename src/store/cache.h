// The program cache: a few byte strings under a key. It never fails, it only misses.
#pragma once

#include "base/hash.h"
#include "base/text.h"

// On a hit, replaces each of `parts`.
bool swcl_cache_get(swcl_hash key, swcl_text *const *parts, size_t count);
void swcl_cache_put(swcl_hash key, swcl_text *const *parts, size_t count);
bool swcl_cache_is_empty(void);
void swcl_cache_forget(swcl_hash key);

// In bytes: SWITCHCL_CACHE_MB, or 512 MiB.
uint64_t swcl_cache_limit(void);
