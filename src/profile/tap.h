// A queue as the profiler sees it: its track, and the events whose times have yet to be read.
//
// Reading one costs an isolated driver two round trips, so that is put off. But a crash loses the
// times that have not been read, so it is done whenever it is cheap beside the time that has
// passed.
#pragma once

#include "loader/table.h"
#include "profile/recording.h"

typedef struct swcl_tap {
  // Its owner sets these, and zeroes the rest.
  const swcl_table *cl;
  cl_command_queue id;
  void *device;        // switchcl's, or for another program's queue OpenCL's
  const char *label;   // of the device
  uint32_t number;     // among the device's queues, from 1; 0 for another program's
  bool has_timer;      // without one, each command is waited for and timed by the host
  bool breaks_at_exit; // an exit handler must not call its driver; see device/exit.h
  const char *kernel;  // the name of the next to be launched, if its owner knows it

  // The recording's lock guards these.
  struct swcl_tap *next;
  uint64_t age; // greater in a later tap; 0 until it is in the list
  unsigned recording;
  uint32_t track;
  swcl_text pending;
  size_t unfinished;   // of those, at the last reading
  int64_t last_read;   // when that was
  unsigned waits_seen; // as of its last command
} swcl_tap;

// Judges the code of a call that only the profiler wanted. A driver's death is told only once, so
// its fault is left for the user. Any other is cleared.
bool swcl_driver_died(cl_int code);

// Call these after a wait that has succeeded, and before a command. Both may read times, and return
// a code only if the driver died meanwhile. `tap` is NULL for another program's wait for events.
// `after_wait` tells whether the queue may be idle.
cl_int swcl_tap_waited(swcl_tap *tap);
cl_int swcl_tap_prepare(swcl_tap *tap, bool *after_wait);
// Records a command. It takes over the reference to `event`, which is NULL if the record has its
// times or can get none.
void swcl_tap_add(swcl_tap *tap, swcl_activity record, const char *name, cl_event event,
                  bool after_wait);

// Reads the times of the commands that have ended. Returns as swcl_tap_prepare does.
cl_int swcl_tap_read(swcl_tap *tap);
// The same, from an exit handler.
void swcl_tap_read_at_exit(swcl_tap *tap);
// Reads them too, and lets go of the other commands. The tap may then be freed, or used again.
void swcl_tap_close(swcl_tap *tap);

// The next tap that `take` accepts, from the latest to the first; or NULL. `age` starts as
// UINT64_MAX. `take` has the recording's lock, and so the tap cannot be closed meanwhile.
swcl_tap *swcl_taps_next(uint64_t *age, bool (*take)(swcl_tap *));
