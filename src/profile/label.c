#include "profile/label.h"

#include <stdio.h>
#include <string.h>

// One call of an operation. It gets its record with its first work, so a view leaves none.
typedef struct {
  char name[SWCL_PROFILE_MAX_NAME + 1], file[SWCL_PROFILE_MAX_NAME + 1];
  int line;
  int64_t start;
  bool labelled, insists; // by a binding
  bool counted;           // it has been in SWCL_PROFILED, which gave `bytes`
  uint64_t bytes;
  unsigned recording; // that has its record, and the kernels below
  uint32_t record, kernels, last_kernel;
} operation;

static _Thread_local struct {
  operation call;
  bool in_library, copy_is_wanted, hides;
  uint64_t hidden_bytes;
  unsigned track_recording, last_recording;
  uint32_t track;
  uint32_t last_counted; // the record of the call before, if that was counted
} self;

_Thread_local bool swcl_waits_are_ours;

static void begin(const char *name, const char *file, int line) {
  size_t length = strlen(file);
  self.call = (operation){.line = line, .start = swcl_nanoseconds()};
  snprintf(self.call.name, sizeof self.call.name, "%s", name);
  if (length > SWCL_PROFILE_MAX_NAME) file += length - SWCL_PROFILE_MAX_NAME; // its end says more
  snprintf(self.call.file, sizeof self.call.file, "%s", file);
}

static void end(void) {
  operation *call = &self.call;
  swcl_recording *recording = swcl_recording_lock();
  if (recording && call->recording == swcl_recording_number && call->record != SWCL_NO_ROOM) {
    swcl_activity *records = swcl_activities(recording, NULL);
    records[call->record].end = swcl_nanoseconds();
    if (call->counted) records[call->record].bytes = call->bytes;
    if (call->kernels == 1) records[call->last_kernel].bytes = call->bytes;
    if (call->counted || call->record != self.last_counted)
      self.last_recording = call->counted ? call->recording : 0;
    self.last_counted = call->record;
  }
  swcl_recording_unlock();
  *call = (operation){0};
}

void swcl_profile_unlabel(void) {
  if (self.call.labelled) end();
}

void swcl_profile_label(const char *name, bool insist, const char *file, int line) {
  swcl_profile_unlabel();
  if (!swcl_profiling()) return;
  begin(name ? name : "", file ? file : "", line > 0 ? line : 0);
  self.call.labelled = true;
  self.call.insists = insist && name;
}

bool swcl_operation_enter(const char *name, bool renames) {
  operation *call = &self.call;
  if (self.in_library) return false;
  if (!call->labelled) begin("", "", 0);
  if (!call->recording && !call->insists && (renames || !*call->name))
    snprintf(call->name, sizeof call->name, "%s", name);
  self.copy_is_wanted = strcmp(name, "copy") == 0 || strcmp(name, "cast") == 0;
  return self.in_library = call->counted = true;
}

bool swcl_operation_count(uint64_t bytes) {
  self.call.bytes += bytes;
  return true;
}

void swcl_operation_leave(void) {
  self.in_library = self.copy_is_wanted = false;
  if (!self.call.labelled) end();
}

bool swcl_hidden_copy_enter(uint64_t bytes) {
  if (self.copy_is_wanted || self.hides) return false;
  self.hidden_bytes = bytes;
  return self.hides = true;
}

void swcl_hidden_copy_leave(void) { self.hides = false; }

static uint32_t track_of_thread(void) {
  if (self.track_recording != swcl_recording_number) self.track = swcl_recording_track(NULL, "", 0);
  self.track_recording = swcl_recording_number;
  return self.track;
}

// A binding that reads an operation's result, as a sum's, does so in a second call of the library.
static bool reads_last_result(const swcl_recording *recording, const swcl_activity *call) {
  if (self.call.counted || self.call.insists || self.last_recording != swcl_recording_number)
    return false;
  const swcl_activity *last = &swcl_activities(recording, NULL)[self.last_counted];
  return last->file == call->file && last->line == call->line &&
         swcl_ends_with(swcl_name_text(recording, last->name), self.call.name);
}

static swcl_name name_of_call(swcl_recording *recording, swcl_name file) {
  operation *call = &self.call;
  if (!*call->name) return 0;
  if (call->recording != swcl_recording_number) {
    swcl_name name = swcl_recording_name(call->name);
    swcl_activity record = {
        call->start,           call->start,  0, name, name, file, call->line, track_of_thread(),
        SWCL_OPERATION_RECORD, .timed = true};
    call->record =
        reads_last_result(recording, &record) ? self.last_counted : swcl_recording_add(&record);
    call->recording = swcl_recording_number;
    call->kernels = 0;
  }
  if (call->record == SWCL_NO_ROOM) return SWCL_NO_ROOM;
  swcl_activity *record = &swcl_activities(recording, NULL)[call->record];
  record->end = swcl_nanoseconds(); // in case a profile ends before the call does
  return record->name;
}

uint32_t swcl_label_record(swcl_recording *recording, swcl_activity record, const char *name) {
  if (self.hides && swcl_is_command(record.kind)) {
    record.kind = SWCL_HIDDEN_COPY_RECORD;
    record.bytes = self.hidden_bytes;
    self.hidden_bytes = 0;
  }
  record.name = swcl_recording_name(name);
  record.file = swcl_recording_name(self.call.file);
  record.line = self.call.line;
  record.operation = name_of_call(recording, record.file);
  uint32_t index = swcl_recording_add(&record);
  if (record.kind == SWCL_KERNEL_RECORD && index != SWCL_NO_ROOM) {
    self.call.kernels++;
    self.call.last_kernel = index;
  }
  return index;
}

void swcl_label_span(swcl_activity_kind kind, const char *name, int64_t since) {
  if (kind != SWCL_COMPILE_RECORD && swcl_waits_are_ours) return;
  swcl_activity record = {since, swcl_nanoseconds(), .kind = (uint8_t)kind, .timed = true};
  swcl_recording *recording = swcl_recording_lock();
  if (recording) {
    record.track = track_of_thread();
    swcl_label_record(recording, record, name);
  }
  swcl_recording_unlock();
}
