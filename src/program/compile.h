// From prepared source to a built cl_program, by way of the program cache.
#pragma once

#include "device/device.h"
#include "program/source.h"

// Reads what a user's program says of its kernels. The text is cached beside the binary.
typedef struct {
  int format; // of the text; part of the cache's key
  swcl_status (*read)(swcl_device *device, const swcl_source *source, cl_program program,
                      swcl_text *signatures, swcl_error *error);
  bool (*is_complete)(const char *signatures); // if not, the cached program is compiled again
} swcl_signature_reader;

typedef struct {
  const swcl_source *source;
  double deadline;
  const swcl_signature_reader *signatures; // may be NULL
  // If not NULL, rewrites the compiler's binary, and the program is built again from the result.
  swcl_status (*patch)(swcl_text *binary, swcl_error *error);
  const char *purpose; // for messages; NULL for the source's own name
  bool promise;        // it need not be built yet when this returns; see isolate/ahead.h
} swcl_compile_request;

typedef struct {
  cl_program program;
  swcl_text log, signatures; // the log as the compiler wrote it
} swcl_compiled;

// Fills a zeroed result, which the caller frees whether or not this succeeds.
swcl_status swcl_compile(swcl_device *device, const swcl_compile_request *request,
                         swcl_compiled *result, swcl_error *error);
// Frees the texts, and the program unless `device` is NULL.
void swcl_compiled_free(swcl_device *device, swcl_compiled *compiled);
