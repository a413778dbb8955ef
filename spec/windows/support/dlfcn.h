// The little of this header that spec/support/libraries/mock.c uses.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <string.h>
#include <windows.h>

typedef struct {
  char dli_fname[4 * MAX_PATH];
} Dl_info;

static inline int dladdr(const void *address, Dl_info *info) {
  HMODULE library = NULL;
  if (!GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address, &library) ||
      !GetModuleFileNameA(library, info->dli_fname, sizeof info->dli_fname))
    return 0;
  *strrchr(info->dli_fname, '\\') = '/';
  return 1;
}
