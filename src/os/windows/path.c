#include "os/environment.h"
#include "os/file.h"
#include "os/windows/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_slash(char letter) { return letter == '/' || letter == '\\'; }
static bool has_drive(const char *path) { return path[0] && path[1] == ':'; }

const char *swcl_base_name(const char *path) {
  const char *start = has_drive(path) ? path + 2 : path, *name = start + strlen(start);
  while (name > start && !is_slash(name[-1])) name--;
  return name;
}

// Also \folder and C:folder, which can no more be put after another path.
bool swcl_is_absolute(const char *path) { return is_slash(path[0]) || has_drive(path); }

// Some file systems, such as a RAM disk's, cannot tell a final path.
char *swcl_real_path(const char *path) {
  HANDLE file = swcl_handle_open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (!file) return errno = swcl_last_problem(), NULL;
  DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0);
  wchar_t *wide = size ? calloc(size + 1, sizeof *wide) : swcl_utf16_path(path);
  if (wide && size) GetFinalPathNameByHandleW(file, wide, size + 1, 0);
  char *real = wide ? swcl_utf8_path(wide) : NULL;
  free(wide);
  CloseHandle(file);
  if (!real) errno = ENOMEM;
  return real;
}

static HMODULE own_module;

// Hosts unload their modules, but drivers keep threads and callbacks that lead back here.
__attribute__((constructor)) static void stay_loaded(void) {
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     (const wchar_t *)&own_module, &own_module);
}

char *swcl_private_file(const char *name) {
  char *own = swcl_module_path(own_module);
  char *path = own ? swcl_format("%.*s%s", (int)(swcl_base_name(own) - own), own, name) : NULL;
  free(own);
  if (!path) errno = ENOMEM;
  return path;
}

// A path below the folder that a variable names.
static char *below(const char *variable, const char *rest, const char *name) {
  const char *base = swcl_variable(variable);
  if (!base || !swcl_is_absolute(base)) return errno = ENOENT, NULL;
  char *path = swcl_format("%s/%s%s", base, rest, name);
  for (char *slash = path; slash && (slash = strchr(slash, '\\'));) *slash = '/';
  return path;
}

// Records describe this machine's devices, so they do not roam either.
char *swcl_cache_folder(const char *name) { return below("LOCALAPPDATA", "switchcl/cache/", name); }
char *swcl_data_folder(const char *name) { return below("LOCALAPPDATA", "switchcl/data/", name); }

void swcl_spare_folders(swcl_strings *paths) {
  char *path = below("TEMP", "switchcl", "");
  if (path) swcl_strings_add(paths, "%s", path);
  free(path);
}
