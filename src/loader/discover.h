// Finds the libraries that may be runtimes. Loads none of them.
#pragma once

#include "base/error.h"

typedef struct {
  char *name;    // unique in its list
  char *path;    // the library; or the file or folder at fault
  char *origin;  // the .icd file or the variable that named it, or "well-known library"
  char *problem; // why it cannot be a runtime, or NULL
} swcl_candidate;

typedef struct {
  swcl_candidate *items;
  size_t count;
  bool failed;
} swcl_candidates;

// Both fill a zeroed list, which the caller frees whether or not they succeed.
swcl_status swcl_discover(swcl_candidates *list, swcl_error *error);
// `wanted` is a discovered name, an .icd file or a library. Points `found` into the list.
swcl_status swcl_discover_one(const char *wanted, swcl_candidates *list,
                              const swcl_candidate **found, swcl_error *error);
void swcl_candidates_free(swcl_candidates *list);
