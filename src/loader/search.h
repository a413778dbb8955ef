// Finds a shared library as the dynamic linker would, without loading it.
#pragma once

// The real path of `name`, for the caller to free, or NULL. A name without a slash is looked for in
// LD_LIBRARY_PATH, the folders of /etc/ld.so.conf and the system's own, and must be a library for
// this processor.
char *swcl_library_search(const char *name);
