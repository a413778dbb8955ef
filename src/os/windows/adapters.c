// A GPU's driver names its OpenCL library in the adapter's own key of the registry, or else in that
// of a software component below the adapter. The rules are those of Khronos's ICD loader.
#include "os/windows/adapters.h"

#include "os/windows/system.h"

#include <cfgmgr32.h>
#include <stdlib.h>

#define DISPLAY_CLASS L"{4d36e968-e325-11ce-bfc1-08002be10318}"
#define SOFTWARE_COMPONENT_CLASS L"{5c4c3332-344d-483c-8739-259e934c9cc8}"

// Until a restart, a driver that has been updated may not match the part of it in the kernel.
static bool is_ready(DEVINST device) {
  ULONG status = 0, problem = 0;
  return CM_Get_DevNode_Status(&status, &problem, device, 0) == CR_SUCCESS &&
         !(status & DN_NEED_RESTART) &&
         !(status & DN_HAS_PROBLEM && problem == CM_PROB_NEED_RESTART);
}

// Of a value that has several strings, the first counts.
static bool add_driver(DEVINST device, swcl_strings *paths) {
  HKEY key = NULL;
  if (CM_Open_DevNode_Key(device, KEY_QUERY_VALUE, 0, RegDisposition_OpenExisting, &key,
                          CM_REGISTRY_SOFTWARE) != CR_SUCCESS)
    return false;
  wchar_t wide[4096];
  bool found = RegGetValueW(key, NULL, L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ,
                            NULL, wide, &(DWORD){sizeof wide}) == ERROR_SUCCESS;
  RegCloseKey(key);
  if (found) swcl_path_add(paths, wide);
  return found;
}

static bool is_software_component(DEVINST device) {
  wchar_t class[MAX_GUID_STRING_LEN] = L"";
  return CM_Get_DevNode_Registry_PropertyW(device, CM_DRP_CLASSGUID, NULL, class,
                                           &(ULONG){sizeof class}, 0) == CR_SUCCESS &&
         _wcsicmp(class, SOFTWARE_COMPONENT_CLASS) == 0;
}

static void add_adapter(wchar_t *name, swcl_strings *paths) {
  DEVINST adapter = 0, part = 0;
  if (CM_Locate_DevNodeW(&adapter, name, CM_LOCATE_DEVNODE_NORMAL) != CR_SUCCESS ||
      !is_ready(adapter) || add_driver(adapter, paths))
    return;
  for (CONFIGRET next = CM_Get_Child(&part, adapter, 0); next == CR_SUCCESS;
       next = CM_Get_Sibling(&part, part, 0))
    if (is_software_component(part) && is_ready(part) && add_driver(part, paths)) return;
}

// An adapter may be plugged in between the question about the size and the listing.
void swcl_adapters_list(swcl_strings *paths) {
  const ULONG filter = CM_GETIDLIST_FILTER_CLASS | CM_GETIDLIST_FILTER_PRESENT;
  CONFIGRET result = CR_BUFFER_SMALL;
  for (ULONG size = 0; result == CR_BUFFER_SMALL &&
                       CM_Get_Device_ID_List_SizeW(&size, DISPLAY_CLASS, filter) == CR_SUCCESS;) {
    wchar_t *names = calloc((size_t)size + 2, sizeof *names);
    paths->failed |= !names;
    if (!names) return;
    result = CM_Get_Device_ID_ListW(DISPLAY_CLASS, names, size, filter);
    for (wchar_t *name = names; result == CR_SUCCESS && *name; name += wcslen(name) + 1)
      add_adapter(name, paths);
    free(names);
  }
}
