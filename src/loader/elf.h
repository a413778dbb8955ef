// What a shared library's file says of it, read without loading it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Multiarch systems hold libraries of one name for several processors.
bool swcl_elf_is_native(const char *path);

// False if it has no SONAME that fits `size`, or is not a native library.
bool swcl_elf_soname(const char *path, char *name, size_t size);
