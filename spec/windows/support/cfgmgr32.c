// Windows's tree of devices, of which Wine has only stubs. Each device's own key is the one that
// its name has under HKEY_CURRENT_USER\Devices.
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#undef DECLSPEC_IMPORT // these are definitions
#define DECLSPEC_IMPORT
#include <cfgmgr32.h>
#include <stdio.h>
#include <string.h>

#define DISPLAY L"{4D36E968-E325-11CE-BFC1-08002BE10318}"
#define COMPONENT L"{5C4C3332-344D-483C-8739-259E934C9CC8}"
#define MONITOR L"{4D36E96E-E325-11CE-BFC1-08002BE10318}"

static const struct {
  const wchar_t *name, *class;
  DEVINST child, sibling;
  ULONG status, problem;
} devices[] = {
    {.name = L"plain", DISPLAY, .child = 7},
    {.name = L"updated", DISPLAY, .status = DN_NEED_RESTART},
    {.name = L"stopped", DISPLAY, .status = DN_HAS_PROBLEM, CM_PROB_NEED_RESTART},
    {.name = L"modular", DISPLAY, .child = 4},
    {.name = L"monitor", MONITOR, .sibling = 5},
    {.name = L"panel", COMPONENT, .sibling = 6},
    {.name = L"compute", COMPONENT, .sibling = 7},
    {.name = L"spare", COMPONENT},
};

static const wchar_t adapters[] = L"plain\0updated\0stopped\0modular\0";

// The first answer is too small, as if an adapter were about to be plugged in.
CONFIGRET WINAPI CM_Get_Device_ID_List_SizeW(ULONG *size, const wchar_t *class, ULONG flags) {
  static int calls;
  *size = calls++ ? ARRAYSIZE(adapters) : 2;
  return _wcsicmp(class, DISPLAY) == 0 && flags == 0x300 ? CR_SUCCESS : CR_FAILURE;
}

CONFIGRET WINAPI CM_Get_Device_ID_ListW(const wchar_t *class, wchar_t *names, ULONG size,
                                        ULONG flags) {
  (void)class, (void)flags;
  if (size < ARRAYSIZE(adapters)) return CR_BUFFER_SMALL;
  memcpy(names, adapters, sizeof adapters);
  return CR_SUCCESS;
}

CONFIGRET WINAPI CM_Locate_DevNodeW(DEVINST *device, wchar_t *name, ULONG flags) {
  (void)flags;
  for (*device = 0; *device < ARRAYSIZE(devices); ++*device)
    if (wcscmp(devices[*device].name, name) == 0) return CR_SUCCESS;
  return CR_NO_SUCH_DEVNODE;
}

CONFIGRET WINAPI CM_Get_DevNode_Status(ULONG *status, ULONG *problem, DEVINST device, ULONG flags) {
  (void)flags;
  *status = devices[device].status, *problem = devices[device].problem;
  return CR_SUCCESS;
}

CONFIGRET WINAPI CM_Get_Child(DEVINST *child, DEVINST device, ULONG flags) {
  return (void)flags, (*child = devices[device].child) ? CR_SUCCESS : CR_NO_SUCH_DEVNODE;
}

CONFIGRET WINAPI CM_Get_Sibling(DEVINST *sibling, DEVINST device, ULONG flags) {
  return (void)flags, (*sibling = devices[device].sibling) ? CR_SUCCESS : CR_NO_SUCH_DEVNODE;
}

CONFIGRET WINAPI CM_Get_DevNode_Registry_PropertyW(DEVINST device, ULONG property, ULONG *type,
                                                   void *value, ULONG *size, ULONG flags) {
  (void)type, (void)flags;
  if (property != CM_DRP_CLASSGUID || *size < sizeof DISPLAY) return CR_FAILURE;
  memcpy(value, devices[device].class, *size = sizeof DISPLAY);
  return CR_SUCCESS;
}

CONFIGRET WINAPI CM_Open_DevNode_Key(DEVINST device, REGSAM access, ULONG profile,
                                     REGDISPOSITION disposition, HKEY *key, ULONG flags) {
  (void)profile, (void)disposition;
  char path[64];
  snprintf(path, sizeof path, "Devices\\%ls", devices[device].name);
  return flags == CM_REGISTRY_SOFTWARE && !RegOpenKeyExA(HKEY_CURRENT_USER, path, 0, access, key)
             ? CR_SUCCESS
             : CR_NO_SUCH_REGISTRY_KEY;
}
