#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void swcl_hash_add(swcl_hash *hash, const void *bytes, size_t length) {
  XXH128_canonical_t pair[2];
  XXH128_canonicalFromHash(&pair[0], (XXH128_hash_t){.low64 = hash->low, .high64 = hash->high});
  XXH128_canonicalFromHash(&pair[1], XXH3_128bits(bytes, length));
  XXH128_hash_t folded = XXH3_128bits(pair, sizeof pair);
  *hash = (swcl_hash){folded.low64, folded.high64};
}

void swcl_hash_put(swcl_hash *hash, const char *string) {
  swcl_hash_add(hash, string, strlen(string));
}

void swcl_hash_hex(swcl_hash hash, char hex[33]) {
  snprintf(hex, 33, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
}
