// What switchcl keeps on disk.
#ifndef SWITCHCL_STORE_H
#define SWITCHCL_STORE_H

#include <switchcl/base.h>

typedef struct {
  char cache[4096], data[4096]; // the two folders; "" if the user has no home
  size_t programs;
  uint64_t program_bytes, driver_bytes, limit; // the limit holds for each of the two
} swcl_store_info;

SWCL_API void swcl_store_describe(swcl_store_info *info);

// Empties the cache, but for what running workers use. The user's data stays.
SWCL_API swcl_status swcl_cache_clear(swcl_error *error);

#endif
