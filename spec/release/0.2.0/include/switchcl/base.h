// What every part of switchcl shares: errors, the clock, and interrupting a wait. docs/c.md
// introduces the library.
//
// Ownership, in all headers: a function does not free its arguments or keep pointers to them,
// unless its comment says so. The caller releases each object that it is given exactly once, with
// the release function of its type. Releasing, closing or freeing NULL does nothing. A result that
// is "borrowed" from another object, or that another object owns, must not be released, and is
// valid as long as that object is. An `index` counts from 0.
//
// Each function's comment ends with one of these, and then "Since" and the release that added it:
//   Thread-safe.      Threads may call it at the same time, even on the same objects. Calls that
//                     use one device take turns. No thread may use an object during or after its
//                     release, and each thread needs its own swcl_error and output buffers.
//   Not thread-safe.  It changes a struct value, a tuning record, an archive or a profile, which
//                     has no lock. No other thread may use that argument during the call.
#ifndef SWITCHCL_BASE_H
#define SWITCHCL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SWCL_VERSION "0.2.0"

#ifdef __cplusplus
#define SWCL_API extern "C" __attribute__((visibility("default")))
#else
#define SWCL_API extern __attribute__((visibility("default")))
#endif

typedef enum {
  SWCL_OK,
  SWCL_ARGUMENT,    // an argument is invalid
  SWCL_RUNTIME,     // a runtime or library is missing or will not start
  SWCL_BUILD,       // the compiler refused the source
  SWCL_DEVICE,      // the driver returned an error
  SWCL_MEMORY,      // the host or the device has no room
  SWCL_UNSUPPORTED, // the device or runtime lacks the feature
  SWCL_CRASH,       // an isolated driver died
  SWCL_TIMEOUT,     // an isolated driver passed its deadline, or the wait was interrupted
  SWCL_LOST,        // the object was lost with its driver, or inherited through fork
  SWCL_CLOSED       // the object or its device was closed
} swcl_status;

// The details of a failure. The caller owns it, and it holds nothing to free. A call that fails
// fills it in. A caller that needs only the status may pass NULL instead.
typedef struct {
  swcl_status kind;
  int32_t code;       // the OpenCL error code, or 0
  char routine[64];   // the OpenCL function that failed, or ""
  char message[8192]; // what was wrong and what to do; ends in "..." if truncated
} swcl_error;

// Returns the name of a status as a static string, such as "argument" for SWCL_ARGUMENT.
// Thread-safe. Since 0.1.0.
SWCL_API const char *swcl_status_name(swcl_status status);

// Returns the name of an OpenCL error code as a static string, such as "CL_OUT_OF_RESOURCES" for
// -5. Thread-safe. Since 0.1.0.
SWCL_API const char *swcl_code_name(int32_t code);

// Returns the time of a monotonic clock, in seconds. Thread-safe. Since 0.1.0.
SWCL_API double swcl_now(void);

// Writes `value` to `text` in a short form that reads back as the same double. The decimal
// separator is "." in every locale. Thread-safe. Since 0.1.0.
SWCL_API void swcl_format_real(double value, char text[32]);

// Sets the callback that can interrupt the calling thread's waits for an isolated driver. During a
// wait, it is called with `context` after each signal and every 50 ms. If it returns true, the wait
// ends with SWCL_TIMEOUT. NULL removes the callback. The caller owns `context`, and must keep it
// valid while the callback is set. Other threads are not affected. Thread-safe. Since 0.1.0.
SWCL_API void swcl_set_interrupt(bool (*interrupted)(void *), void *context);

#endif
