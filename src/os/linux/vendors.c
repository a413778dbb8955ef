#include "os/vendors.h"

#include "os/file.h"
#include "os/library.h"

#include <stdlib.h>

const swcl_system_names swcl_names = {
    .vendors = "/etc/OpenCL/vendors",
    .vendors_origin = "vendor folder",
    .conda_vendors = "etc/OpenCL/vendors",
    .conda_libraries = "lib",
    .separator = ":",
    .opencl = "libOpenCL.so.1",
    .clblast = "libclblast.so.1",
    .worker = "worker",
    .jansson = {"libjansson.so.4"},
    .libzip = {"libzip.so.5", "libzip.so.4"},
    .lapack = {"liblapack.so.3", "libflexiblas.so.3", "libopenblas.so.0"}};

// Of those on one line, the first counts.
static const char *const well_known[] = {
    "libnvidia-opencl.so.1:/usr/local/nvidia/lib64/libnvidia-opencl.so.1",
    "liboclgrind-rt-icd.so:/usr/lib/oclgrind/liboclgrind-rt-icd.so",
    "liboclgrind-rt.so:/usr/lib/oclgrind/liboclgrind-rt.so",
    "/vendor/lib64/libOpenCL.so:/system/vendor/lib64/libOpenCL.so:/vendor/lib/libOpenCL.so",
    "/vendor/lib64/egl/libGLES_mali.so:/vendor/lib/egl/libGLES_mali.so",
    "/vendor/lib64/libPVROCL.so:/vendor/lib/libPVROCL.so",
};

static const struct {
  const char *file, *name;
} familiar_names[] = {
    {"libpocl.", "pocl"},
    {"libRusticlOpenCL.", "rusticl"},
    {"libMesaOpenCL.", "clover"},
    {"libnvidia-opencl.", "nvidia"},
    {"liboclgrind-rt-icd.", "oclgrind"},
    {"liboclgrind-rt.", "oclgrind-rt"},
    {"libintelocl.", "intel"},
    {"libigdrcl.", "intel-gpu"},
    {"libamdocl", "amd"},
    {"libGLES_mali.", "mali"},
    {"libPVROCL.", "powervr"},
    {"libOpenCL.", "system"},
};

// Only the lower case counts, as for the ICD loaders, so that switchcl loads no driver that they
// would pass over.
int swcl_vendors_list(const char *place, swcl_strings *paths) {
  return swcl_folder_list(place, ".icd", paths);
}

static void add_first_present(swcl_strings *paths, const char *choices) {
  swcl_strings libraries = {0};
  swcl_strings_split(&libraries, choices, ":");
  char *path = NULL;
  for (size_t i = 0; i < libraries.count && !path; i++)
    path = swcl_library_search(libraries.items[i]);
  if (path) swcl_strings_add(paths, "%s", path);
  paths->failed |= libraries.failed;
  free(path);
  swcl_strings_free(&libraries);
}

void swcl_well_known_list(swcl_strings *paths) {
  for (size_t i = 0; i < SWCL_COUNT(well_known); i++) add_first_present(paths, well_known[i]);
}

const char *swcl_familiar_name(const char *file) {
  for (size_t i = 0; i < SWCL_COUNT(familiar_names); i++)
    if (swcl_starts_with(file, familiar_names[i].file)) return familiar_names[i].name;
  return NULL;
}
