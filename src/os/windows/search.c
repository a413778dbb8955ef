// Finds a DLL without loading it: beside switchcl, beside the program, in the system's folder and
// on the PATH. Unlike Windows, it never looks in the current folder, which anybody may have filled.
#include "os/environment.h"
#include "os/file.h"
#include "os/library.h"
#include "os/windows/system.h"

#include <stdlib.h>
#include <string.h>

bool swcl_names_library(const char *word) {
  const char *extension = strrchr(word, '.');
  return !swcl_is_bare_name(word) || (extension && _stricmp(extension, ".dll") == 0);
}

// The PATH often leads to a DLL of the same name for 32 bits.
static bool is_native(const char *path) {
  const IMAGE_DOS_HEADER *program = (const IMAGE_DOS_HEADER *)GetModuleHandleW(NULL);
  const IMAGE_NT_HEADERS *own = (const void *)((const char *)program + program->e_lfanew);
  IMAGE_DOS_HEADER start;
  IMAGE_NT_HEADERS header;
  FILE *file = NULL;
  if (swcl_file_open(path, &file, &(int64_t){0}) != 0) return false;
  bool native = fread(&start, sizeof start, 1, file) == 1 && start.e_magic == IMAGE_DOS_SIGNATURE &&
                swcl_file_seek(file, start.e_lfanew) == 0 &&
                fread(&header, sizeof header, 1, file) == 1 &&
                header.Signature == IMAGE_NT_SIGNATURE &&
                header.FileHeader.Machine == own->FileHeader.Machine;
  fclose(file);
  return native;
}

bool swcl_library_soname(const char *path, char *name, size_t size) {
  return is_native(path) && (size_t)snprintf(name, size, "%s", swcl_base_name(path)) < size;
}

static void add_folder_of(swcl_strings *folders, char *path) {
  if (path) swcl_strings_add(folders, "%.*s", (int)(swcl_base_name(path) - path), path);
  free(path);
}

// MinGW names a library libNAME.dll where Microsoft's tools name it NAME.dll.
char *swcl_library_search(const char *name) {
  if (!swcl_is_bare_name(name)) return swcl_real_path(name);
  swcl_strings folders = {0};
  add_folder_of(&folders, swcl_private_file(""));
  add_folder_of(&folders, swcl_module_path(NULL));
  add_folder_of(&folders, swcl_system_file(""));
  swcl_strings_split(&folders, swcl_variable("PATH"), ";\"");
  char *found = NULL;
  for (size_t i = 0; i < 2 * folders.count && !found; i++) {
    const char *folder = folders.items[i / 2];
    char *path = swcl_format("%s/%s%s", folder, i % 2 ? "lib" : "", name);
    if (path && swcl_is_absolute(folder) && is_native(path)) found = swcl_real_path(path);
    free(path);
  }
  swcl_strings_free(&folders);
  return found;
}
