#include "profile/trace.h"

#include "os/environment.h"
#include "os/file.h"
#include "os/replace.h"

#include <inttypes.h>

static const char opening[] = "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", closing[] = "\n]}\n";

enum { PIECE = 1 << 20, MOST_EARLIER = 1 << 30, MOST_LANES = 64 };

typedef struct {
  const swcl_recording *recording;
  int64_t origin;
  long process;
  swcl_replacement output;
  swcl_text text; // that has yet to be written
  uint64_t written;
  bool has_events;

  // A viewer drops slices of one thread that overlap without nesting, as the commands of a queue
  // that is out of order do. So a track is made of lanes, each of which is a thread to the viewer.
  size_t first_lane, lane_count;
  int64_t lane_ends[MOST_LANES];
} writer;

static swcl_status flush(writer *self, swcl_error *error) {
  swcl_text *text = &self->text;
  if (text->failed) return SWCL_NO_MEMORY(error);
  self->written += text->length;
  errno = EFBIG;
  if (!swcl_file_size_is_allowed(self->written) ||
      fwrite(text->data, 1, text->length, self->output.file) != text->length)
    return swcl_write_failure(error);
  swcl_text_truncate(text, 0);
  return SWCL_OK;
}

static void open_event(writer *self, char phase, size_t lane) {
  swcl_text_format(&self->text, "%s\n{\"ph\":\"%c\",\"pid\":%ld,\"tid\":%zu",
                   self->has_events ? "," : "", phase, self->process, lane + 1);
  self->has_events = true;
}

// `before` ends with the colon after a key.
static void put_string(writer *self, const char *before, const char *string) {
  swcl_text_format(&self->text, "%s\"", before);
  swcl_put_readable(&self->text, string, true);
  swcl_text_put(&self->text, "\"");
}

static void put_microseconds(writer *self, const char *key, int64_t nanoseconds) {
  if (nanoseconds < 0) nanoseconds = 0;
  swcl_text_format(&self->text, ",\"%s\":%" PRId64 ".%03d", key, nanoseconds / 1000,
                   (int)(nanoseconds % 1000));
}

static void add_lane(writer *self, const swcl_track *track) {
  swcl_text *text = &self->text;
  self->lane_ends[self->lane_count] = INT64_MIN;
  open_event(self, 'M', self->first_lane + self->lane_count++);
  swcl_text_format(text, ",\"name\":\"thread_name\",\"args\":{\"name\":\"%s %" PRIu32,
                   track->device ? "queue" : "host thread", track->number);
  if (self->lane_count > 1) swcl_text_format(text, ", lane %zu,", self->lane_count);
  if (track->device) swcl_text_put(text, " on ");
  swcl_put_readable(text, swcl_name_text(self->recording, track->owner), true);
  swcl_text_put(text, "\"}}");
}

// The first lane that is free, or failing that the last.
static size_t choose_lane(writer *self, const swcl_track *track, const swcl_activity *record) {
  size_t lane = 0;
  bool takes_room = track->device && record->timed;
  while (takes_room && lane < self->lane_count && lane + 1 < MOST_LANES &&
         self->lane_ends[lane] > record->start)
    lane++;
  if (lane == self->lane_count) add_lane(self, track);
  if (takes_room) self->lane_ends[lane] = record->end;
  return self->first_lane + lane;
}

static void put_record(writer *self, const swcl_activity *record) {
  const swcl_recording *recording = self->recording;
  swcl_text *text = &self->text;
  const swcl_track *track = &swcl_tracks(recording, NULL)[record->track];
  open_event(self, record->timed ? 'X' : 'i', choose_lane(self, track, record));
  put_microseconds(self, "ts", record->start - self->origin);
  if (record->timed) put_microseconds(self, "dur", record->end - record->start);
  put_string(self, ",\"cat\":", swcl_activity_kind_name(record->kind));
  const char *title = swcl_activity_title(recording, record);
  const char *name = swcl_name_text(recording, record->name);
  put_string(self, ",\"name\":", title);
  swcl_text_format(text, ",\"args\":{\"bytes\":%" PRIu64, record->bytes);
  if (*name && name != title) put_string(self, ",\"call\":", name);
  if (record->operation)
    put_string(self, ",\"operation\":", swcl_name_text(recording, record->operation));
  if (record->file) put_string(self, ",\"file\":", swcl_name_text(recording, record->file));
  if (record->line) swcl_text_format(text, ",\"line\":%" PRId32, record->line);
  swcl_text_put(text, "}}");
}

// Starts with the trace that is there, less its closing, if it is ours.
static swcl_status begin(writer *self, const char *path, bool adds, swcl_error *error) {
  swcl_text *text = &self->text;
  errno = adds ? swcl_file_read(path, MOST_EARLIER, text) : 0;
  if (errno && errno != ENOENT) return swcl_write_failure(error);
  const char *earlier = swcl_text_string(text);
  if (text->length && !(swcl_starts_with(earlier, opening) && swcl_ends_with(earlier, closing) &&
                        strlen(earlier) == text->length))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "something other than a trace has been written there");
  if (text->length)
    swcl_text_truncate(text, text->length - strlen(closing));
  else
    swcl_text_put(text, opening);
  self->has_events = text->length > strlen(opening);
  return swcl_replacement_begin(&self->output, path, ".json", error);
}

static swcl_status write_events(writer *self, swcl_error *error) {
  size_t count;
  const swcl_activity *records = swcl_activities(self->recording, &count);
  if (count) {
    open_event(self, 'M', 0);
    swcl_text_format(&self->text, ",\"name\":\"process_name\",\"args\":{\"name\":\"switchcl%s\"}}",
                     self->recording->dropped ? " (incomplete: the profile was full)" : "");
  }
  for (size_t i = 0; i < count; i++) {
    if (i && records[i].track != records[i - 1].track) {
      self->first_lane += self->lane_count;
      self->lane_count = 0;
    }
    put_record(self, &records[i]);
    if (self->text.length > PIECE) SWCL_TRY(flush(self, error));
  }
  swcl_text_put(&self->text, closing);
  SWCL_TRY(flush(self, error));
  return swcl_replacement_commit(&self->output, error);
}

swcl_status swcl_trace_save(const swcl_profile *profile, const char *path, int64_t origin,
                            bool adds, swcl_error *error) {
  writer self = {&profile->recording, origin, .process = swcl_process_id()};
  swcl_status status = begin(&self, path, adds, error);
  if (status == SWCL_OK) status = write_events(&self, error);
  swcl_replacement_end(&self.output);
  swcl_text_free(&self.text);
  if (status != SWCL_OK) swcl_error_prefix(error, "cannot save %s: ", path);
  return status;
}

swcl_status swcl_profile_save(const swcl_profile *profile, const char *path, swcl_error *error) {
  SWCL_OPTIONAL(error);
  if (!path) return SWCL_FAIL(error, SWCL_ARGUMENT, "no file was named");
  return swcl_trace_save(profile, path, profile->began.time, false, error);
}
