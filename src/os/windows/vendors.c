#include "os/vendors.h"

#include "os/file.h"
#include "os/windows/adapters.h"
#include "os/windows/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define VENDORS_KEY "SOFTWARE\\Khronos\\OpenCL\\Vendors"

// search.c also tries each of these names with "lib" before it.
const swcl_system_names swcl_names = {.vendors = "HKEY_LOCAL_MACHINE\\" VENDORS_KEY,
                                      .vendors_origin = "a value in the registry",
                                      .conda_vendors = "Library/etc/OpenCL/vendors",
                                      .conda_libraries = "Library/bin",
                                      .separator = ";",
                                      .opencl = "OpenCL.dll",
                                      .clblast = "clblast.dll",
                                      .worker = "switchcl-worker.exe",
                                      .jansson = {"jansson.dll", "libjansson-4.dll"},
                                      .libzip = {"zip.dll"},
                                      .lapack = {"lapack.dll", "openblas.dll"}};

static const struct {
  const char *file, *name;
} familiar_names[] = {
    {"nvopencl", "nvidia"},  {"amdocl", "amd"},
    {"igdrcl", "intel-gpu"}, {"IntelOpenCL", "intel-gpu"},
    {"intelocl", "intel"},   {"OpenCLOn12.", "direct3d"},
    {"pocl.", "pocl"},       {"oclgrind-rt-icd.", "oclgrind"},
    {"OpenCL.", "system"},   {"oclgrind-rt.", "oclgrind-rt"},
};

// A value's name is a library, which is in use if the value is the number 0.
static void add_registered(swcl_strings *paths) {
  HKEY key = NULL;
  if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, VENDORS_KEY, 0, KEY_READ, &key) != ERROR_SUCCESS) return;
  LSTATUS result = ERROR_SUCCESS;
  for (DWORD i = 0; result == ERROR_SUCCESS || result == ERROR_MORE_DATA; i++) {
    wchar_t name[4096];
    DWORD type = REG_NONE, value = 0;
    result = RegEnumValueW(key, i, name, &(DWORD){SWCL_COUNT(name)}, NULL, &type, (BYTE *)&value,
                           &(DWORD){sizeof value});
    if (result == ERROR_SUCCESS && type == REG_DWORD && value == 0) swcl_path_add(paths, name);
  }
  RegCloseKey(key);
}

int swcl_vendors_list(const char *place, swcl_strings *paths) {
  if (strcmp(place, swcl_names.vendors) != 0) return swcl_folder_list(place, ".icd", paths);
  swcl_adapters_list(paths);
  add_registered(paths);
  return paths->failed ? ENOMEM : 0;
}

// The system's loader also reaches drivers that are in no key: those of the Microsoft Store, and a
// virtual machine's share of its host's GPU.
void swcl_well_known_list(swcl_strings *paths) {
  char *loader = swcl_system_file(swcl_names.opencl);
  if (loader && swcl_exists(loader)) swcl_strings_add(paths, "%s", loader);
  paths->failed |= !loader;
  free(loader);
}

const char *swcl_familiar_name(const char *file) {
  for (size_t i = 0; i < SWCL_COUNT(familiar_names); i++)
    if (_strnicmp(file, familiar_names[i].file, strlen(familiar_names[i].file)) == 0)
      return familiar_names[i].name;
  return NULL;
}
