#include "profile/tap.h"

#include "loader/fault.h"
#include "os/fork.h"
#include "profile/label.h"

enum {
  MOST_PENDING = 16384,   // each holds memory of the driver's
  TIME_FOR_ONE = 1000000, // nanoseconds that must have passed for each command that is read early
  LEAST_SHOWN = 1000000,  // nanoseconds of reading that get a record
  MOST_UNFINISHED = 16,   // that a reading looks past, for a queue that runs out of order
};

typedef struct {
  cl_event event;
  unsigned recording;
  uint32_t record;
  bool after_wait; // the driver got it at once, so it is worth asking when
} pending;

static swcl_tap *taps;
static atomic_uint waits;

static void forget_parents(void) { taps = NULL; }
__attribute__((constructor)) static void watch_forks(void) { swcl_after_fork(forget_parents); }

static size_t count_in(const swcl_text *list) { return list->length / sizeof(pending); }

bool swcl_driver_died(cl_int code) {
  swcl_error fault;
  if (code == CL_SUCCESS || !swcl_fault_take(&fault)) return false;
  if (fault.kind != SWCL_CRASH && fault.kind != SWCL_TIMEOUT) return false;
  swcl_fault_from(&fault, code);
  return true;
}

static cl_int ask(const swcl_tap *tap, cl_event event, cl_profiling_info when, int64_t *time) {
  return tap->cl->clGetEventProfilingInfo(event, when, sizeof *time, time, NULL);
}

// The host's call came before the driver queued the command, so each such pair bounds the offset
// between their clocks from below. The greatest bound is the nearest.
static void store(const pending *command, int64_t queued, int64_t start, int64_t end) {
  swcl_recording *recording = swcl_recording_lock();
  if (recording && command->recording == swcl_recording_number && start > 0 && end >= start) {
    swcl_activity *record = &swcl_activities(recording, NULL)[command->record];
    swcl_track *tracks = swcl_tracks(recording, NULL);
    int64_t *offset = &tracks[tracks[record->track].leader].offset;
    int64_t bound = record->start - (queued > 0 && queued < start ? queued : start);
    if (bound > *offset) *offset = bound;
    record->start = start;
    record->end = end;
    record->timed = record->by_device = true;
  }
  swcl_recording_unlock();
}

// Sets `running` if it has not ended.
static cl_int read_one(const swcl_tap *tap, const pending *command, bool *running) {
  int64_t queued = 0, start = 0, end = 0;
  cl_int code = ask(tap, command->event, CL_PROFILING_COMMAND_END, &end);
  if (code == CL_PROFILING_INFO_NOT_AVAILABLE) {
    cl_int state = CL_COMPLETE;
    code = tap->cl->clGetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                                   &state, NULL);
    *running = state > CL_COMPLETE;
    if (code != CL_SUCCESS || state != CL_COMPLETE) return code;
    code = ask(tap, command->event, CL_PROFILING_COMMAND_END, &end); // it may just have ended
  }
  if (code == CL_SUCCESS) code = ask(tap, command->event, CL_PROFILING_COMMAND_START, &start);
  if (code == CL_SUCCESS && command->after_wait)
    code = ask(tap, command->event, CL_PROFILING_COMMAND_QUEUED, &queued);
  if (code == CL_SUCCESS) store(command, queued, start, end);
  return code;
}

typedef enum { RELEASE_ENDED, RELEASE_ALL, RELEASE_NONE } releasing;

// The list leaves the tap meanwhile, because other threads may queue more.
static cl_int read_times(swcl_tap *tap, releasing events) {
  swcl_recording_lock();
  swcl_text list = tap->pending;
  tap->pending = (swcl_text){0};
  swcl_recording_unlock();
  pending *commands = (pending *)(void *)list.data;
  size_t kept = 0, unfinished = 0;
  cl_int death = CL_SUCCESS;
  for (size_t i = 0; i < count_in(&list); i++) {
    bool wanted = commands[i].recording == swcl_recording_number && !death;
    bool running = wanted && unfinished >= MOST_UNFINISHED;
    cl_int code = wanted && !running ? read_one(tap, &commands[i], &running) : CL_SUCCESS;
    if (swcl_driver_died(code)) death = code;
    unfinished += running;
    if (events == RELEASE_NONE || (running && events == RELEASE_ENDED))
      commands[kept++] = commands[i];
    else
      tap->cl->clReleaseEvent(commands[i].event);
  }
  swcl_recording_lock();
  swcl_text added = tap->pending;
  swcl_text_truncate(&list, kept * sizeof *commands);
  list.failed = false;
  if (added.length) swcl_text_add(&list, added.data, added.length);
  bool holds_added = !list.failed;
  if (!list.length) swcl_text_free(&list);
  tap->pending = list;
  tap->unfinished = kept;
  tap->last_read = swcl_nanoseconds();
  swcl_recording_unlock();
  for (size_t i = 0; !holds_added && i < count_in(&added); i++)
    tap->cl->clReleaseEvent(((pending *)(void *)added.data)[i].event);
  swcl_text_free(&added);
  return death;
}

cl_int swcl_tap_read(swcl_tap *tap) { return read_times(tap, RELEASE_ENDED); }

// A release could take a context with it, after parts of its driver's compiler have gone.
void swcl_tap_read_at_exit(swcl_tap *tap) {
  if (!tap->breaks_at_exit) read_times(tap, RELEASE_NONE);
}

// A long pause gets a record, or users would take it for their own.
static cl_int read_in_passing(swcl_tap *tap) {
  int64_t start = swcl_nanoseconds();
  cl_int code = swcl_tap_read(tap);
  if (swcl_nanoseconds() - start > LEAST_SHOWN) swcl_label_span(SWCL_PROFILER_RECORD, "", start);
  return code;
}

static bool is_foreign_and_pending(swcl_tap *tap) { return !tap->number && tap->pending.length; }

// Such a program may close its driver or exit at any time, so its times are not left for later. It
// hears of a crash from each queue that had work.
static void read_foreign(void) {
  uint64_t age = UINT64_MAX;
  for (swcl_tap *tap; (tap = swcl_taps_next(&age, is_foreign_and_pending));)
    if (read_in_passing(tap) != CL_SUCCESS) swcl_fault_clear();
}

cl_int swcl_tap_waited(swcl_tap *tap) {
  waits++;
  if (!tap || !tap->number) return read_foreign(), CL_SUCCESS;
  swcl_recording_lock();
  int64_t count = (int64_t)count_in(&tap->pending);
  bool cheap = swcl_nanoseconds() - tap->last_read > count * TIME_FOR_ONE;
  swcl_recording_unlock();
  return count && (cheap || tap->breaks_at_exit) ? read_in_passing(tap) : CL_SUCCESS;
}

cl_int swcl_tap_prepare(swcl_tap *tap, bool *after_wait) {
  swcl_recording_lock();
  *after_wait = tap->waits_seen != waits || tap->recording != swcl_recording_number;
  tap->waits_seen = waits;
  bool full = count_in(&tap->pending) >= tap->unfinished + MOST_PENDING;
  swcl_recording_unlock();
  return full ? read_in_passing(tap) : CL_SUCCESS;
}

static uint32_t track_of(swcl_tap *tap) {
  static uint64_t ages;
  if (!tap->age) {
    tap->age = ++ages;
    tap->next = taps;
    taps = tap;
  }
  if (tap->recording == swcl_recording_number) return tap->track;
  tap->recording = swcl_recording_number;
  tap->last_read = swcl_nanoseconds();
  tap->track = swcl_recording_track(tap->device, tap->label, tap->number);
  return tap->track;
}

void swcl_tap_add(swcl_tap *tap, swcl_activity record, const char *name, cl_event event,
                  bool after_wait) {
  swcl_recording *recording = swcl_recording_lock();
  if (recording) {
    record.track = track_of(tap);
    pending command = {event, tap->recording, swcl_label_record(recording, record, name),
                       after_wait};
    if (event && command.record != SWCL_NO_ROOM) {
      swcl_text_add(&tap->pending, &command, sizeof command);
      if (!tap->pending.failed) event = NULL;
    }
  }
  swcl_recording_unlock();
  if (event) tap->cl->clReleaseEvent(event);
}

void swcl_tap_close(swcl_tap *tap) {
  if (read_times(tap, RELEASE_ALL) != CL_SUCCESS) swcl_fault_clear();
  swcl_recording_lock();
  swcl_tap **link = &taps;
  while (*link && *link != tap) link = &(*link)->next;
  if (*link) *link = tap->next;
  tap->age = 0;
  swcl_recording_unlock();
}

swcl_tap *swcl_taps_next(uint64_t *age, bool (*take)(swcl_tap *)) {
  swcl_recording_lock();
  swcl_tap *tap = taps;
  while (tap && (tap->age >= *age || !take(tap))) tap = tap->next;
  if (tap) *age = tap->age;
  swcl_recording_unlock();
  return tap;
}
