// Reading and writing NumPy's .npy files. Both functions hold at most 4 MiB of elements in host
// memory at a time. See docs/formats.md. base.h explains ownership and thread safety.
#ifndef SWITCHCL_NPY_H
#define SWITCHCL_NPY_H

#include <switchcl/compute.h>

// Reads a .npy file into a new row-major array, whatever the file's memory order and byte order.
// The caller releases `*array`. Fails with SWCL_ARGUMENT if the file is missing or damaged, and
// with SWCL_UNSUPPORTED if arrays lack its element type. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_npy_load(swcl_device *device, const char *path, swcl_array **array,
                                   swcl_error *error);

// Writes an array to a .npy file. The file is replaced atomically, so a failure leaves the old file
// as it was. Thread-safe. Since 0.1.0.
SWCL_API swcl_status swcl_npy_save(const swcl_array *array, const char *path, swcl_error *error);

#endif
