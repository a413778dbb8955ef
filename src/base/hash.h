// Keys and checksums: XXH3 with 128 bits, whose values are the same on every machine.
#pragma once

#include <switchcl/base.h>

typedef struct {
  uint64_t low, high;
} swcl_hash;

// Folds bytes into `hash`, which starts zeroed. "ab", "c" and "a", "bc" give different results.
void swcl_hash_add(swcl_hash *hash, const void *bytes, size_t length);
void swcl_hash_put(swcl_hash *hash, const char *string);
void swcl_hash_hex(swcl_hash hash, char hex[33]);

static inline bool swcl_hash_equal(swcl_hash a, swcl_hash b) {
  return a.low == b.low && a.high == b.high;
}
