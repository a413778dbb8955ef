// A parser's target takes any bytes, and says whether they were accepted. It aborts if a promise is
// broken, and the sanitizers abort it for the rest.
#pragma once

#include "os/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <switchcl/compute.h>

// `input` has a NUL after its `length` bytes, and no room after that.
typedef bool fuzz_target(const char *input, size_t length);

fuzz_target fuzz_icd, fuzz_cache, fuzz_probe, fuzz_records, fuzz_npy;           // files.c
fuzz_target fuzz_archive, fuzz_trace;                                           // files.c
fuzz_target fuzz_options, fuzz_source, fuzz_plan, fuzz_expression, fuzz_struct; // texts.c
fuzz_target fuzz_pixels;                                                        // texts.c
fuzz_target fuzz_pocl_header, fuzz_pocl_binary, fuzz_clblast;                   // libraries.c
fuzz_target fuzz_address;                                                       // address.c
fuzz_target fuzz_binary, fuzz_spirv;                                            // programs.c
fuzz_target fuzz_replies, fuzz_table, fuzz_svm;                                 // replies.c

// What a real worker says, as a seed. It depends on the build, so none is kept.
void fuzz_record_replies(swcl_text *replies);
void fuzz_record_table(swcl_text *replies);
void fuzz_record_svm(swcl_text *replies);
// Makes the calls of the target `table`, and says whether all succeeded; see table.c.
bool fuzz_plain_job(void);

// Chooses the target, and makes the scratch folder that it works and stores its files in.
void fuzz_begin(const char *parser);
// False if the target is not one of those three.
bool fuzz_record(swcl_text *seed);
bool fuzz_run(const void *input, size_t length);

// On Oclgrind, which compiles fastest.
swcl_device *fuzz_device(void);
void fuzz_write(const char *path, const void *bytes, size_t length);
void fuzz_read_signatures(const swcl_text *signatures);

#define PROMISE(condition)                                                                         \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition), abort()))

// Whether a call succeeded. If not, it must have been refused in words, for the input's sake.
bool fuzz_accepted(swcl_status status, const swcl_error *error);
