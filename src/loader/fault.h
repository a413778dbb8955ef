// From an OpenCL code to an error. An entry point can return only a number, so a table that knows
// more (which entry is missing, how a worker died) leaves a fault for the calling thread, and
// swcl_check picks it up.
#pragma once

#include "base/error.h"
#include "loader/opencl.h"

// Leaves a fault, and returns `code` for the entry point to return.
cl_int swcl_fault(swcl_status kind, cl_int code, const char *routine, const char *format, ...)
    SWCL_PRINTF(4);
cl_int swcl_fault_from(const swcl_error *error, cl_int code);

// Moves the calling thread's fault, if it has one, to `error`.
bool swcl_fault_take(swcl_error *error);
void swcl_fault_clear(void);

void swcl_explain(cl_int code, const char *routine, swcl_error *error);

static inline swcl_status swcl_check(cl_int code, const char *routine, swcl_error *error) {
  if (code == CL_SUCCESS) return SWCL_OK;
  swcl_explain(code, routine, error);
  return swcl_failure(error);
}

// Calls an entry that returns a code, and yields a status.
#define SWCL_CALL(table, error, name, ...) swcl_check((table)->name(__VA_ARGS__), #name, error)
