// Rewrites a DLL's import address table, through which all its calls of other DLLs go.
#include "os/library.h"
#include "os/windows/system.h"

static bool overwrite(IMAGE_THUNK_DATA *slot, void *function) {
  MEMORY_BASIC_INFORMATION page;
  if (!VirtualQuery(slot, &page, sizeof page)) return false;
  // The table may share a page with code that another thread is running.
  bool runs = page.Protect & (PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY);
  DWORD before = 0;
  if (!VirtualProtect(slot, sizeof *slot, runs ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE, &before))
    return false;
  slot->u1.Function = (uintptr_t)function;
  VirtualProtect(slot, sizeof *slot, before, &before);
  return true;
}

swcl_status swcl_library_rebind(void *library, swcl_rebinder *choose, const void *context,
                                swcl_error *error) {
  char *base = library;
  const IMAGE_NT_HEADERS *header = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
  DWORD start = header->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (const IMAGE_IMPORT_DESCRIPTOR *from = (void *)(base + start); start && from->Name; from++) {
    if (!from->OriginalFirstThunk) continue; // the names have been overwritten by the addresses
    const IMAGE_THUNK_DATA *wanted = (void *)(base + from->OriginalFirstThunk);
    IMAGE_THUNK_DATA *slot = (void *)(base + from->FirstThunk);
    for (; wanted->u1.AddressOfData; wanted++, slot++) {
      if (IMAGE_SNAP_BY_ORDINAL(wanted->u1.Ordinal)) continue;
      const IMAGE_IMPORT_BY_NAME *import = (void *)(base + wanted->u1.AddressOfData);
      void *function = choose((const char *)import->Name, context);
      if (function && !overwrite(slot, function))
        return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                         "the library's imports cannot be made writable (Windows error %lu)",
                         GetLastError());
    }
  }
  return SWCL_OK;
}
