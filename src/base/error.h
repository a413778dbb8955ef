#pragma once

#include <switchcl/base.h>

#define SWCL_PRINTF(at) __attribute__((format(__printf__, at, (at) + 1)))
#define SWCL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define SWCL_TRY(call)                                                                             \
  do {                                                                                             \
    swcl_status tried = (call);                                                                    \
    if (tried != SWCL_OK) return tried;                                                            \
  } while (0)

// Starts each public function that takes an error. Its caller may pass NULL, and internal code,
// which reads errors as well as writing them, never gets that.
#define SWCL_OPTIONAL(error)                                                                       \
  swcl_error unwanted_error;                                                                       \
  (error) = (error) ? (error) : &unwanted_error

void swcl_error_set(swcl_error *error, swcl_status kind, const char *format, ...) SWCL_PRINTF(3);
void swcl_error_append(swcl_error *error, const char *format, ...) SWCL_PRINTF(2);
void swcl_error_prefix(swcl_error *error, const char *format, ...) SWCL_PRINTF(2);

// Fills `error` and yields `kind`. A macro, so that analysers see that it never yields SWCL_OK.
#define SWCL_FAIL(error, kind, ...) (swcl_error_set(error, kind, __VA_ARGS__), (kind))
#define SWCL_NO_MEMORY(error) SWCL_FAIL(error, SWCL_MEMORY, "the host is out of memory")

// SWCL_MEMORY promises that a call may be repeated, and hosts do repeat it. So once work that
// writes has been queued, it becomes SWCL_DEVICE.
swcl_status swcl_after_writing(swcl_status status, swcl_error *error);

// The kind of an error that has been filled.
static inline swcl_status swcl_failure(const swcl_error *error) {
  swcl_status kind = error->kind;
  return kind != SWCL_OK ? kind : SWCL_DEVICE;
}
