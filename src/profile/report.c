#include "profile/report.h"

#include "profile/busy.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  swcl_profile_row about; // first, so that a pointer to it is one to the row
  size_t head;            // the place of its operation's row, or its own, before they are sorted
  bool is_part;
  double rank; // of that row
} row;

const char *swcl_activity_kind_name(swcl_activity_kind kind) {
  static const char *const names[] = {"operation",   "compile", "wait",     "profiler",
                                      "kernel",      "upload",  "download", "copy",
                                      "hidden copy", "fill",    "map"};
  return names[kind];
}

static swcl_name own_name(const swcl_activity *record) {
  bool has_one = record->kind == SWCL_OPERATION_RECORD || record->kind == SWCL_KERNEL_RECORD;
  return has_one ? record->name : 0;
}

const char *swcl_activity_title(const swcl_recording *recording, const swcl_activity *record) {
  swcl_name name = own_name(record);
  return name ? swcl_name_text(recording, name) : swcl_activity_kind_name(record->kind);
}

// ---- Text

// The length of the character that `text` starts with, or 0 if RFC 3629 does not allow it.
static size_t character_length(const unsigned char *text) {
  unsigned char first = text[0];
  if (first < 0xC2 || first > 0xF4) return first < 0x80;
  size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  unsigned char least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  unsigned char most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  for (size_t i = 1; i < length; i++, least = 0x80, most = 0xBF)
    if (text[i] < least || text[i] > most) return 0;
  return length;
}

// Perfetto 52 shows an escape of the form \uXXXX as it is written, so that is the last resort.
void swcl_put_readable(swcl_text *text, const char *string, bool for_json) {
  static const char brief[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
  for (const unsigned char *at = (const unsigned char *)string; *at;) {
    size_t length = character_length(at);
    bool controls = *at < 0x20 || *at == 0x7F || (length == 2 && *at == 0xC2 && at[1] < 0xA0);
    const char *escaped = for_json ? strchr(brief, *at) : NULL;
    if (escaped)
      swcl_text_format(text, "\\%c", letters[escaped - brief]);
    else if (for_json && controls)
      swcl_text_format(text, "\\u%04x", at[length - 1]);
    else if (controls || !length)
      swcl_text_put(text, "\xEF\xBF\xBD");
    else
      swcl_text_add(text, at, length);
    at += length ? length : 1;
  }
}

// ---- Rows

#define ORDER_BY(a, b)                                                                             \
  if ((a) != (b)) return (a) < (b) ? -1 : 1

static int compare_callers(const swcl_activity *a, const swcl_activity *b) {
  ORDER_BY(a->file, b->file);
  ORDER_BY(a->line, b->line);
  ORDER_BY(a->operation, b->operation);
  return 0;
}

static int compare_work(const void *first, const void *second) {
  const swcl_activity *a = first, *b = second;
  ORDER_BY(compare_callers(a, b), 0);
  ORDER_BY(a->kind, b->kind);
  ORDER_BY(own_name(a), own_name(b));
  return 0;
}

static int compare_times(const void *first, const void *second) {
  const swcl_activity *a = first, *b = second;
  ORDER_BY(a->track, b->track);
  ORDER_BY(a->start, b->start);
  ORDER_BY(b->end, a->end);
  ORDER_BY(a->kind, b->kind);
  return 0;
}

static int compare_rows(const void *first, const void *second) {
  const row *a = first, *b = second;
  ORDER_BY(b->rank, a->rank);
  ORDER_BY(a->head, b->head);
  ORDER_BY(a->is_part, b->is_part);
  ORDER_BY(b->about.seconds, a->about.seconds);
  return 0;
}

static row *rows_of(const swcl_profile *profile, size_t *count) {
  *count = profile->rows.length / sizeof(row);
  return (row *)(void *)profile->rows.data;
}

// With `head` SIZE_MAX, it is no part of another. Returns its place.
static size_t add_row(swcl_profile *profile, const swcl_activity *record, size_t head) {
  const swcl_recording *recording = &profile->recording;
  size_t place = profile->rows.length / sizeof(row);
  row added = {{.kind = swcl_activity_kind_name(record->kind),
                .name = swcl_activity_title(recording, record),
                .operation = swcl_name_text(recording, record->operation),
                .file = swcl_name_text(recording, record->file),
                .line = record->line},
               .head = head == SIZE_MAX ? place : head,
               .is_part = head != SIZE_MAX};
  swcl_text_add(&profile->rows, &added, sizeof added);
  return place;
}

static void count_in(swcl_profile *profile, size_t place, const swcl_activity *record,
                     const swcl_text *busy) {
  size_t count;
  row *rows = rows_of(profile, &count), *own = &rows[place];
  swcl_profile_totals *totals = &profile->totals;
  double seconds = 1e-9 * (double)(record->end - record->start);
  bool on_device = swcl_is_command(record->kind);
  bool waits = record->kind == SWCL_WAIT_RECORD;
  double excused = record->kind == SWCL_PROFILER_RECORD ? seconds : 0;
  if (waits) excused = 1e-9 * (double)swcl_busy_between(busy, record->start, record->end);
  own->about.seconds += seconds - excused;
  if (own->is_part) rows[own->head].about.seconds += on_device ? seconds : -excused;
  own->about.calls++;
  own->about.bytes += record->bytes;
  *(on_device ? &own->about.device_seconds : &own->about.host_seconds) += seconds;
  if (on_device && own->is_part) rows[own->head].about.device_seconds += seconds;
  if (on_device) totals->device_seconds += seconds;
  if (record->kind == SWCL_COMPILE_RECORD) totals->compile_seconds += seconds;
  if (waits) totals->wait_seconds += seconds;
  if (record->kind == SWCL_UPLOAD_RECORD) totals->uploaded += record->bytes;
  if (record->kind == SWCL_DOWNLOAD_RECORD) totals->downloaded += record->bytes;
  totals->untimed += !record->timed;
}

// The records are in the order of compare_work. An operation's own may be from before the profile.
static bool add_rows(swcl_profile *profile, const swcl_activity *records, size_t count,
                     const swcl_text *busy) {
  size_t head = SIZE_MAX, place = 0;
  for (size_t i = 0; i < count; i++) {
    const swcl_activity *record = &records[i];
    if (!i || compare_callers(record, record - 1)) {
      swcl_activity call = *record;
      call.kind = SWCL_OPERATION_RECORD;
      call.name = call.operation;
      place = head = call.operation ? add_row(profile, &call, SIZE_MAX) : SIZE_MAX;
    }
    if (record->kind != SWCL_OPERATION_RECORD && (!i || compare_work(record, record - 1)))
      place = add_row(profile, record, head);
    if (profile->rows.failed) return false;
    count_in(profile, place, record, busy);
  }
  return true;
}

// An operation that has no arrays to count, such as a transfer, has the bytes of its largest part.
static void rank_rows(swcl_profile *profile) {
  size_t count;
  row *rows = rows_of(profile, &count);
  bool counted = false;
  for (size_t i = 0; i < count; i++) {
    row *head = &rows[rows[i].head];
    if (!rows[i].is_part) counted = head->about.bytes > 0;
    if (!counted && rows[i].about.bytes > head->about.bytes)
      head->about.bytes = rows[i].about.bytes;
    if (rows[i].about.seconds < 0) rows[i].about.seconds = 0;
    rows[i].rank = head->about.seconds;
  }
  if (count) qsort(rows, count, sizeof *rows, compare_rows);
}

// Returns when the last of them ended. A build in the background may be older than the profile.
static int64_t align_clocks(const swcl_profile *profile, swcl_activity *records, size_t count) {
  const swcl_track *tracks = swcl_tracks(&profile->recording, NULL);
  int64_t began = profile->began.time, last = began;
  for (swcl_activity *record = records; record < records + count; record++) {
    int64_t offset = record->by_device ? tracks[tracks[record->track].leader].offset : 0;
    record->start = record->start + offset > began ? record->start + offset : began;
    record->end = record->end + offset > record->start ? record->end + offset : record->start;
    if (record->end > last) last = record->end;
  }
  return last;
}

bool swcl_report_make(swcl_profile *profile, int64_t ended) {
  swcl_recording *recording = &profile->recording;
  swcl_recording_stop(&profile->began, recording);
  profile->ended = true;
  if (recording->records.failed || recording->tracks.failed || recording->names.failed)
    return false;
  size_t count;
  swcl_activity *records = swcl_activities(recording, &count);
  int64_t last = align_clocks(profile, records, count);
  profile->totals.seconds = 1e-9 * (double)((last > ended ? last : ended) - profile->began.time);
  profile->totals.dropped = recording->dropped;
  qsort(records, count, sizeof *records, compare_work);
  swcl_text busy = {0};
  bool added = swcl_busy_find(records, count, &busy) && add_rows(profile, records, count, &busy);
  swcl_text_free(&busy);
  if (!added) return false;
  rank_rows(profile);
  qsort(records, count, sizeof *records, compare_times);
  return true;
}

void swcl_report_clear(swcl_profile *profile) {
  swcl_recording_free(&profile->recording);
  swcl_text_free(&profile->rows);
  swcl_text_free(&profile->table);
  profile->totals = (swcl_profile_totals){0};
}

const swcl_profile_row *swcl_profile_row_at(const swcl_profile *profile, size_t index) {
  size_t count;
  const row *rows = rows_of(profile, &count);
  return index < count ? &rows[index].about : NULL;
}

const swcl_profile_totals *swcl_profile_describe(const swcl_profile *profile) {
  return &profile->totals;
}

const char *swcl_profile_table(const swcl_profile *profile) {
  return swcl_text_string(&profile->table);
}
