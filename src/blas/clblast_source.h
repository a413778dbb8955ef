// CLBlast's GEMM program holds a dozen kernels, of which a product launches one to four, and it
// changes with any parameter of any of them. So each kernel is built apart, with only its own
// parameters: a first GEMM compiles less, and a tuner compiles only the kernel that it varies.
//
// The bridge's lock guards these functions. What they allocate lives for good, as programs do.
#pragma once

#include "blas/family.h"

enum { SWCL_CLBLAST_DEFINES = 1024 };

typedef struct {
  const char *text;                // without the lines that define parameters
  int values[SWCL_MAX_PARAMETERS]; // what those lines said; negative if there was none
} swcl_clblast_source;

// False when out of memory.
bool swcl_clblast_source_read(swcl_clblast_source *source, const char *text, size_t length);

// The source of one kernel, and its defines. Equal texts have one address. NULL when out of memory.
const char *swcl_clblast_source_for(const swcl_clblast_source *source, const char *kernel,
                                    char defines[SWCL_CLBLAST_DEFINES]);
