// Where a system keeps OpenCL drivers, and what it calls the files that we look for.
#pragma once

#include "base/text.h"

typedef struct {
  const char *vendors;                         // the place where drivers are registered
  const char *vendors_origin;                  // what a listing calls that place
  const char *conda_vendors, *conda_libraries; // folders below a conda prefix
  const char *separator;                       // between the paths in a variable
  const char *opencl, *clblast;                // the names of the ICD loader and of CLBlast
  const char *worker;                          // the name of our worker program
  const char *jansson[3], *libzip[3];          // the names that these may have, ending in NULL
  const char *lapack[4];                       // likewise; all have integers of 32 bits
} swcl_system_names;

extern const swcl_system_names swcl_names;

// Adds what a folder, or swcl_names.vendors, registers: the paths of .icd files or of libraries.
// Returns 0 or an errno value.
int swcl_vendors_list(const char *place, swcl_strings *paths);

// Adds the libraries that are present, of those that are often installed without being registered.
void swcl_well_known_list(swcl_strings *paths);

// Our name for the driver whose library has this base name, or NULL.
const char *swcl_familiar_name(const char *file);
