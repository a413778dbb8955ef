// An array on its way through several steps, each of which may leave it in a new buffer.
#pragma once

#include "array/array.h"

typedef struct {
  swcl_array array;
  bool own; // the buffer is the stage's to overwrite and release; at first it is the user's
} swcl_stage;

// Moves on to an array that swcl_array_make has filled.
void swcl_stage_advance(swcl_stage *stage, swcl_array next);
// Makes it a dense array of that type at the start of a buffer, unless it is one. Each dimension is
// cut short or padded with zeros to fit `shape`, which may be NULL to keep them all.
swcl_status swcl_stage_conform(swcl_stage *stage, swcl_dtype dtype, const int64_t *shape,
                               swcl_error *error);
// If `status` is SWCL_OK, gives the caller a dense array that shares nothing with the user's.
swcl_status swcl_stage_finish(swcl_stage *stage, swcl_status status, swcl_array **result,
                              swcl_error *error);
void swcl_stage_release(swcl_stage *stage);
