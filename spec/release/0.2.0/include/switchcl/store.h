// The cache and the tuning records that switchcl keeps on disk. See docs/formats.md. base.h
// explains ownership and thread safety.
#ifndef SWITCHCL_STORE_H
#define SWITCHCL_STORE_H

#include <switchcl/base.h>

typedef struct {
  char cache[4096], data[4096]; // the two directories; "" if the user has no home
  size_t programs;
  uint64_t program_bytes, driver_bytes, limit; // the limit applies to each of the two sizes
} swcl_store_info;

// Fills the caller's `info` with the locations of switchcl's files and the size of the cache.
// Thread-safe. Since 0.1.0.
SWCL_API void swcl_store_describe(swcl_store_info *info);

// Empties the cache, except for files that running workers use. The data directory is not touched.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_cache_clear(swcl_error *error);

// Returns whether an error message reports a kill from outside, a deadline or a lack of memory.
// Such a failure says nothing about the driver, so it must not be stored as a probe's verdict.
// Thread-safe. Since 0.2.0.
SWCL_API bool swcl_is_inconclusive(const char *message);

// ---- Tuning records. Each says which GEMM kernel to use; see docs/tuning-gemm.md.

typedef struct {
  char device[256], platform[128], version[128], driver[128]; // as in swcl_device_info
  char type[24], shape[48];                                   // as in swcl_gemm_choice
  char backend[16];                                           // the back end that it applies to
  char kernel[1024];                                          // as in swcl_gemm_options
  char size[96], seconds[32];                                 // what was measured; may be empty
  char path[4096];                                            // the file that it was read from
  char problem[256];                                          // why it cannot be used, or ""
} swcl_record;

enum { SWCL_RECORD_TEXT = 2560 };

// Reads the records in a file of at most 4 MiB, or all of the user's stored records if `path` is
// NULL. A damaged record is included, with its `problem` set. The caller frees `*records` with
// swcl_records_free. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_records_read(const char *path, swcl_record **records, size_t *count,
                                       swcl_error *error);

// Frees a list from swcl_records_read. Thread-safe. Since 0.1.0.
SWCL_API void swcl_records_free(swcl_record *records);

// Writes a record to the caller's `text`, in the stored format. Several such texts, one after
// another, make a file that swcl_records_read can read. Thread-safe. Since 0.1.0.
SWCL_API void swcl_record_format(const swcl_record *record, char text[SWCL_RECORD_TEXT]);

// Stores a record, replacing the one with the same device, type, shape and back end. A damaged file
// in its place is renamed and kept. The call changes the caller's `record`: it trims white space
// from the fields, and sets `path`. Not thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_record_save(swcl_record *record, swcl_error *error);

// Deletes a stored record. `path` must be the `path` of one of the user's stored records.
// Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_record_forget(const char *path, swcl_error *error);

#endif
