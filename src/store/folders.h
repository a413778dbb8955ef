// Where things are kept. Each function returns a path for the caller to free, or NULL with errno
// ENOENT (the user has no home) or ENOMEM.
#pragma once

#include <stdbool.h>

// A folder below $XDG_CACHE_HOME/switchcl or $XDG_DATA_HOME/switchcl. It need not exist.
char *swcl_cache_folder(const char *name);
char *swcl_data_folder(const char *name);

// Whether a folder is the user's, and nobody else can write to it. With `make`, it is made first if
// need be. What a cache holds gets executed, so it is used only if this is true.
bool swcl_folder_is_private(const char *path, bool make);
