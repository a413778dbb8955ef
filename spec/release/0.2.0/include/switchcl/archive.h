// Files of named arrays: safetensors, and NumPy's .npz. Loading and saving hold at most 4 MiB of
// elements in host memory at a time. See docs/formats.md. base.h explains ownership and thread
// safety.
//
// safetensors needs the Jansson library, and .npz needs libzip. Each is loaded at first use, and a
// call fails with SWCL_UNSUPPORTED if it is missing.
#ifndef SWITCHCL_ARCHIVE_H
#define SWITCHCL_ARCHIVE_H

#include <switchcl/compute.h>

// An open file, whose header has been read and checked.
typedef struct swcl_archive swcl_archive;

// An array in the file. Only the library makes these, and later releases may add fields at the end.
typedef struct {
  const char *name;
  const char *problem; // why it cannot be loaded, such as its type; if not NULL, the rest is unset
  swcl_dtype dtype;
  size_t rank;
  int64_t shape[SWCL_MAX_RANK];
} swcl_archive_entry;

// An item of a safetensors file's metadata.
typedef struct {
  const char *key, *value;
} swcl_archive_note;

// Opens a file of either format, whatever its name. The caller closes `*archive`. Fails with
// SWCL_ARGUMENT if the file is missing or damaged. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_archive_open(const char *path, swcl_archive **archive, swcl_error *error);

// Closes the file, and frees its entries and notes. Loaded arrays stay. Thread-safe. Since 0.2.0.
SWCL_API void swcl_archive_close(swcl_archive *archive);

// Returns entry number `index`, in the order of their names' bytes, or NULL past the last. The
// archive owns it. Thread-safe. Since 0.2.0.
SWCL_API const swcl_archive_entry *swcl_archive_entry_at(const swcl_archive *archive, size_t index);

// Returns note number `index`, or NULL past the last. The archive owns it.
// Thread-safe. Since 0.2.0.
SWCL_API const swcl_archive_note *swcl_archive_note_at(const swcl_archive *archive, size_t index);

// Reads the array of that name into a new row-major array, which the caller releases. It moves the
// file's position, so threads must take turns with one archive. Not thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_archive_load(swcl_archive *archive, const char *name, swcl_device *device,
                                       swcl_array **array, swcl_error *error);

typedef struct {
  const char *name; // in UTF-8
  const swcl_array *array;
} swcl_named_array;

typedef struct {
  size_t size;        // sizeof(swcl_archive_options)
  const char *format; // "safetensors" or "npz"; if NULL, the path must end in one of those
  bool compress;      // only for npz
  const swcl_archive_note *notes; // only for safetensors
  size_t note_count;
} swcl_archive_options;

// Writes arrays, which may be on several devices, to a file. `options` may be NULL, and all the
// arguments stay the caller's. The file is replaced atomically, so a failure leaves the old file as
// it was. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_archive_save(const char *path, const swcl_named_array *arrays,
                                       size_t count, const swcl_archive_options *options,
                                       swcl_error *error);

#endif
