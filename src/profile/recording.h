// The records of the process. Every open profile shares one recording, and remembers only where in
// it it began. The recording is freed when the last of them stops.
#pragma once

#include "base/text.h"

#include <stdatomic.h>
#include <switchcl/profile.h>

typedef enum {
  SWCL_OPERATION_RECORD,
  SWCL_COMPILE_RECORD,
  SWCL_WAIT_RECORD,
  SWCL_PROFILER_RECORD, // its own reading of times
  SWCL_KERNEL_RECORD,   // the first of those that are on a device
  SWCL_UPLOAD_RECORD,
  SWCL_DOWNLOAD_RECORD,
  SWCL_COPY_RECORD,
  SWCL_HIDDEN_COPY_RECORD,
  SWCL_FILL_RECORD,
  SWCL_MAP_RECORD,
} swcl_activity_kind;

static inline bool swcl_is_command(swcl_activity_kind kind) { return kind >= SWCL_KERNEL_RECORD; }

// An offset into a recording's names, where 0 is "". Equal names have equal offsets.
typedef uint32_t swcl_name;

typedef struct {
  int64_t start, end; // nanoseconds
  uint64_t bytes;
  swcl_name name, operation, file;
  int32_t line;
  uint32_t track;
  uint8_t kind;
  bool timed;     // else both times are that of the host's call
  bool by_device; // they are by its clock, not the host's
} swcl_activity;

// A thread or a queue.
typedef struct {
  const void *device; // only compared; NULL for a thread
  swcl_name owner;    // the device's label
  uint32_t number;    // among the threads, or the device's queues, from 1
  // The first track of its device, which keeps the two below for them all.
  uint32_t leader, followers;
  int64_t offset; // from the device's clock to the host's; INT64_MIN while unknown
} swcl_track;

typedef struct {
  swcl_text records, tracks, names;
  uint64_t dropped;
} swcl_recording;

static inline swcl_activity *swcl_activities(const swcl_recording *recording, size_t *count) {
  if (count) *count = recording->records.length / sizeof(swcl_activity);
  return (swcl_activity *)(void *)recording->records.data;
}
static inline swcl_track *swcl_tracks(const swcl_recording *recording, size_t *count) {
  if (count) *count = recording->tracks.length / sizeof(swcl_track);
  return (swcl_track *)(void *)recording->tracks.data;
}
static inline const char *swcl_name_text(const swcl_recording *recording, swcl_name name) {
  return swcl_text_string(&recording->names) + name;
}
void swcl_recording_free(swcl_recording *recording);

// The number of the present recording, or 0. What was noted under another number is out of date.
extern atomic_uint swcl_recording_number;
static inline bool swcl_profiling(void) {
  return __builtin_expect(atomic_load_explicit(&swcl_recording_number, memory_order_relaxed), 0);
}

static inline int64_t swcl_nanoseconds(void) { return (int64_t)(1e9 * swcl_now()); }

// Where a profile began.
typedef struct {
  unsigned number;
  size_t record;
  uint64_t dropped;
  int64_t time;
} swcl_bookmark;

void swcl_recording_start(swcl_bookmark *bookmark);
// Copies what has been recorded since into a zeroed `copy`, unless that is NULL.
void swcl_recording_stop(const swcl_bookmark *bookmark, swcl_recording *copy);

// Has `hook` called once, when the first record is made. It must not call a driver.
void swcl_at_first_record(void (*hook)(void));

// ---- With the lock, which no call into a driver may hold

// Returns the present recording, or NULL. The lock is taken either way.
swcl_recording *swcl_recording_lock(void);
void swcl_recording_unlock(void);

enum { SWCL_NO_ROOM = INT32_MAX };
// These three return SWCL_NO_ROOM past a limit, or out of memory. A track whose `number` is 0 gets
// the next one. A record that has SWCL_NO_ROOM in a field is counted as dropped.
swcl_name swcl_recording_name(const char *text);
uint32_t swcl_recording_track(const void *device, const char *owner, uint32_t number);
uint32_t swcl_recording_add(const swcl_activity *record);
