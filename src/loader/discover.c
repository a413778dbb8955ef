#include "loader/discover.h"

#include "loader/trace.h"
#include "os/environment.h"
#include "os/file.h"
#include "os/library.h"
#include "os/vendors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ICD_SIZE = 64 << 10 };

static bool names_icd_file(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && (strcmp(extension, ".icd") == 0 || strcmp(extension, ".ICD") == 0);
}

// A driver that we know has one name wherever it is found; any other is named after its file.
static char *plain_name(const char *path, const char *origin) {
  const char *file = swcl_base_name(path);
  const char *familiar = swcl_familiar_name(file);
  if (familiar) return strdup(familiar);
  if (names_icd_file(origin)) {
    file = swcl_base_name(origin);
    return swcl_copy(file, strlen(file) - strlen(".icd"));
  }
  if (swcl_starts_with(file, "lib")) file += strlen("lib");
  size_t length = strcspn(file, ".");
  return length ? swcl_copy(file, length) : strdup("unnamed");
}

static const swcl_candidate *find_name(const swcl_candidates *list, const char *name) {
  for (size_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i].name, name) == 0) return &list->items[i];
  return NULL;
}

static char *unique_name(const swcl_candidates *list, const char *path, const char *origin) {
  char *plain = plain_name(path, origin), *name = plain ? strdup(plain) : NULL;
  for (int number = 2; name && find_name(list, name); number++) {
    free(name);
    name = swcl_format("%s-%d", plain, number);
  }
  free(plain);
  return name;
}

static bool same_file(const char *a, const char *b) {
  if (strcmp(a, b) == 0) return true;
  swcl_file_facts first = swcl_file_about(a), second = swcl_file_about(b);
  return first.kind != SWCL_NO_FILE && first.volume == second.volume &&
         first.number == second.number;
}

static void free_candidate(swcl_candidate *candidate) {
  free(candidate->name);
  free(candidate->path);
  free(candidate->origin);
  free(candidate->problem);
}

static void add(swcl_candidates *list, const char *path, const char *origin, const char *problem) {
  for (size_t i = 0; i < list->count; i++)
    if (same_file(list->items[i].path, path)) return;
  swcl_candidate added = {unique_name(list, path, origin), strdup(path), strdup(origin),
                          problem ? strdup(problem) : NULL};
  bool whole = added.name && added.path && added.origin && (added.problem || !problem);
  swcl_candidate *items = whole ? realloc(list->items, (list->count + 1) * sizeof *items) : NULL;
  if (!items) {
    free_candidate(&added);
    list->failed = true;
    return;
  }
  list->items = items;
  items[list->count++] = added;
  swcl_trace("found %s at %s, from %s%s%s", added.name, path, origin, problem ? ": " : "",
             problem ? problem : "");
}

// `prefix`, if not NULL, is a conda prefix, whose own libraries come first.
static void add_library(swcl_candidates *list, const char *library, const char *origin,
                        const char *prefix) {
  bool bare = swcl_is_bare_name(library);
  char *local =
      prefix && bare ? swcl_format("%s/%s/%s", prefix, swcl_names.conda_libraries, library) : NULL;
  char *path = local ? swcl_library_search(local) : NULL;
  if (!path) path = swcl_library_search(library);
  // The dynamic linker has the last word on a bare name: it may know places that we don't.
  const char *problem = path || bare ? NULL : "the library does not exist";
  add(list, path ? path : library, origin, problem);
  free(path);
  free(local);
}

// The first line that is neither blank nor a comment, or NULL.
static const char *library_line(swcl_text *text) {
  char *rest = text->data + swcl_bom_length(text->data, text->length);
  while (*rest) {
    char *line = rest;
    rest += strcspn(rest, "\r\n");
    if (*rest) *rest++ = '\0';
    line = swcl_trim(line);
    if (line[0] && line[0] != '#') return line;
  }
  return NULL;
}

static void add_icd_file(swcl_candidates *list, const char *file, const char *prefix) {
  swcl_text text = {0};
  int problem = swcl_file_read(file, MAX_ICD_SIZE, &text);
  const char *library;
  if (problem)
    add(list, file, file,
        problem == EFBIG    ? "the .icd file is larger than 64 KiB"
        : problem == EINVAL ? "the .icd file is not a regular file"
                            : strerror(problem));
  else if (strlen(text.data) + 1 < text.length) // one NUL may end the name
    add(list, file, file, "the .icd file is not UTF-8 text; save it as UTF-8, not UTF-16");
  else if (!(library = library_line(&text)))
    add(list, file, file, "the .icd file names no library");
  else
    add_library(list, library, file, prefix);
  swcl_text_free(&text);
}

static void add_file(swcl_candidates *list, const char *file, const char *origin,
                     const char *prefix) {
  if (names_icd_file(file))
    add_icd_file(list, file, prefix);
  else
    add_library(list, file, origin, prefix);
}

// A folder that a variable names must exist; a default one need not.
static void add_folder(swcl_candidates *list, const char *folder, const char *variable,
                       const char *prefix) {
  swcl_strings files = {0};
  int problem = swcl_vendors_list(folder, &files);
  const char *origin = variable ? variable : prefix ? "vendor folder" : swcl_names.vendors_origin;
  if (problem && (variable || problem != ENOENT)) add(list, folder, origin, strerror(problem));
  for (size_t i = 0; i < files.count; i++) add_file(list, files.items[i], origin, prefix);
  swcl_strings_free(&files);
}

static const char *variable(const char *name) {
  const char *value = swcl_variable(name);
  return value && value[0] ? value : NULL;
}

// `switchcl run` points other loaders at our libOpenCL.so.1, and keeps what the variables were.
static const char *loader_variable(const char *name, const char *kept) {
  const char *vendors = variable("OCL_ICD_VENDORS"), *ours = variable("SWITCHCL_RUN_FOLDER");
  return variable(vendors && ours && strcmp(vendors, ours) == 0 ? kept : name);
}
#define LOADER_VARIABLE(name) loader_variable("OCL_ICD_" name, "SWITCHCL_RUN_" name)

// OCL_ICD_VENDORS replaces the vendor folder. As for ocl-icd, it may also be a library, or an .icd
// file, which is first looked for in that folder.
static void add_vendors(swcl_candidates *list) {
  const char *vendors = LOADER_VARIABLE("VENDORS"), *moved = variable("OPENCL_VENDOR_PATH");
  const char *folder = moved ? moved : swcl_names.vendors;
  if (!vendors) {
    add_folder(list, folder, moved ? "OPENCL_VENDOR_PATH" : NULL, NULL);
  } else if (swcl_is_folder(vendors)) {
    add_folder(list, vendors, "OCL_ICD_VENDORS", NULL);
  } else if (names_icd_file(vendors)) {
    char *inside = swcl_is_bare_name(vendors) ? swcl_format("%s/%s", folder, vendors) : NULL;
    add_icd_file(list, inside && swcl_exists(inside) ? inside : vendors, NULL);
    free(inside);
  } else {
    add_library(list, vendors, "OCL_ICD_VENDORS", NULL);
  }
}

static void add_file_names(swcl_candidates *list) {
  swcl_strings libraries = {0};
  swcl_strings_split(&libraries, LOADER_VARIABLE("FILENAMES"), swcl_names.separator);
  for (size_t i = 0; i < libraries.count; i++)
    add_library(list, libraries.items[i], "OCL_ICD_FILENAMES", NULL);
  list->failed |= libraries.failed;
  swcl_strings_free(&libraries);
}

static void add_conda(swcl_candidates *list) {
  const char *prefix = variable("CONDA_PREFIX");
  if (!prefix) return;
  char *folder = swcl_format("%s/%s", prefix, swcl_names.conda_vendors);
  if (folder) add_folder(list, folder, NULL, prefix);
  list->failed |= !folder;
  free(folder);
}

static void add_well_known(swcl_candidates *list) {
  swcl_strings paths = {0};
  swcl_well_known_list(&paths);
  for (size_t i = 0; i < paths.count; i++) add(list, paths.items[i], "well-known library", NULL);
  list->failed |= paths.failed;
  swcl_strings_free(&paths);
}

swcl_status swcl_discover(swcl_candidates *list, swcl_error *error) {
  add_file_names(list);
  add_vendors(list);
  add_conda(list);
  const char *wanted = variable("SWITCHCL_WELL_KNOWN");
  if (!wanted || strcmp(wanted, "0") != 0) add_well_known(list);
  return list->failed ? SWCL_NO_MEMORY(error) : SWCL_OK;
}

swcl_status swcl_discover_one(const char *wanted, swcl_candidates *list,
                              const swcl_candidate **found, swcl_error *error) {
  if (names_icd_file(wanted) || swcl_names_library(wanted)) {
    add_file(list, wanted, "the caller", NULL);
    *found = list->items;
    return list->failed ? SWCL_NO_MEMORY(error) : SWCL_OK;
  }
  SWCL_TRY(swcl_discover(list, error));
  if ((*found = find_name(list, wanted))) return SWCL_OK;
  swcl_error_set(error, SWCL_RUNTIME, "no runtime is called '%s'; found:", wanted);
  for (size_t i = 0; i < list->count; i++)
    swcl_error_append(error, "%s %s", i ? "," : "", list->items[i].name);
  swcl_error_append(error, "%s. The path of an .icd file or a library works too",
                    list->count ? "" : " none");
  return SWCL_RUNTIME;
}

void swcl_candidates_free(swcl_candidates *list) {
  for (size_t i = 0; i < list->count; i++) free_candidate(&list->items[i]);
  free(list->items);
  *list = (swcl_candidates){0};
}
