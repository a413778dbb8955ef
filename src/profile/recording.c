#include "profile/recording.h"

#include "base/hash.h"
#include "loader/shortcut.h"
#include "os/fork.h"
#include "os/thread.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAMES = 1 << 16, SLOTS = 2 * MAX_NAMES };

atomic_uint swcl_recording_number;

static swcl_mutex lock;
static swcl_recording present;
static swcl_name *slots; // a hash table of its names
static size_t name_count, profiles;
static unsigned last_number;
static void (*first_record_hook)(void);

// A child goes on recording, but not into what another thread of its parent may have been writing.
static void start_afresh(void) {
  swcl_mutex_init(&lock, false);
  present = (swcl_recording){0};
  slots = NULL;
  name_count = 0;
  if (profiles) swcl_recording_number = ++last_number;
}

// Before the constructor that may begin a profile of the whole program.
__attribute__((constructor(102))) static void make_lock(void) {
  swcl_mutex_init(&lock, false);
  swcl_after_fork(start_afresh);
}

swcl_recording *swcl_recording_lock(void) {
  swcl_mutex_lock(&lock);
  return profiles ? &present : NULL;
}

void swcl_recording_unlock(void) { swcl_mutex_unlock(&lock); }

bool swcl_profile_is_recording(void) { return swcl_profiling(); }

void swcl_at_first_record(void (*hook)(void)) { first_record_hook = hook; }

void swcl_recording_free(swcl_recording *recording) {
  swcl_text_free(&recording->records);
  swcl_text_free(&recording->tracks);
  swcl_text_free(&recording->names);
  recording->dropped = 0;
}

void swcl_recording_start(swcl_bookmark *bookmark) {
  swcl_shortcuts_block();
  swcl_mutex_lock(&lock);
  if (!profiles++) swcl_recording_number = ++last_number;
  *bookmark = (swcl_bookmark){last_number, 0, present.dropped, swcl_nanoseconds()};
  swcl_activities(&present, &bookmark->record);
  swcl_mutex_unlock(&lock);
}

static void copy_since(const swcl_bookmark *bookmark, swcl_recording *copy) {
  bool inherited = bookmark->number != last_number;
  size_t start = inherited ? 0 : bookmark->record * sizeof(swcl_activity);
  swcl_text_add(&copy->records, swcl_text_string(&present.records) + start,
                present.records.length - start);
  swcl_text_add(&copy->tracks, present.tracks.data, present.tracks.length);
  swcl_text_add(&copy->names, present.names.data, present.names.length);
  copy->dropped = present.dropped - (inherited ? 0 : bookmark->dropped);
}

void swcl_recording_stop(const swcl_bookmark *bookmark, swcl_recording *copy) {
  swcl_mutex_lock(&lock);
  if (copy) copy_since(bookmark, copy);
  if (!--profiles) {
    swcl_recording_number = 0;
    swcl_recording_free(&present);
    free(slots);
    slots = NULL;
    name_count = 0;
  }
  swcl_mutex_unlock(&lock);
  swcl_shortcuts_unblock();
}

swcl_name swcl_recording_name(const char *text) {
  size_t length = strnlen(text, SWCL_PROFILE_MAX_NAME);
  if (!length) return 0;
  if (!slots && !(slots = calloc(SLOTS, sizeof *slots))) return SWCL_NO_ROOM;
  swcl_hash hash = {0};
  swcl_hash_add(&hash, text, length);
  size_t at = hash.low % SLOTS;
  for (; slots[at]; at = (at + 1) % SLOTS) {
    const char *known = swcl_name_text(&present, slots[at]);
    if (strncmp(known, text, length) == 0 && !known[length]) return slots[at];
  }
  // Each name comes after the terminator of the one before, and the text keeps the last one's.
  char *added = name_count < MAX_NAMES ? swcl_text_extend(&present.names, 1 + length) : NULL;
  if (!added) return SWCL_NO_ROOM;
  added[0] = '\0';
  memcpy(added + 1, text, length);
  name_count++;
  return slots[at] = (swcl_name)(added + 1 - present.names.data);
}

uint32_t swcl_recording_track(const void *device, const char *owner, uint32_t number) {
  size_t count = present.tracks.length / sizeof(swcl_track);
  swcl_track track = {device, swcl_recording_name(owner), .offset = INT64_MIN};
  if (track.owner == SWCL_NO_ROOM || count == SWCL_PROFILE_MAX_RECORDS ||
      !swcl_text_extend(&present.tracks, sizeof track))
    return SWCL_NO_ROOM;
  swcl_track *tracks = swcl_tracks(&present, NULL), *leader = tracks;
  tracks[count] = track;
  while (leader->device != device || leader->owner != track.owner) leader++;
  leader->followers++;
  tracks[count].leader = (uint32_t)(leader - tracks);
  tracks[count].number = number ? number : leader->followers;
  return (uint32_t)count;
}

uint32_t swcl_recording_add(const swcl_activity *record) {
  if (first_record_hook) first_record_hook();
  first_record_hook = NULL;
  size_t count = present.records.length / sizeof *record;
  bool whole = record->name != SWCL_NO_ROOM && record->operation != SWCL_NO_ROOM &&
               record->file != SWCL_NO_ROOM && record->track != SWCL_NO_ROOM;
  if (whole && count < SWCL_PROFILE_MAX_RECORDS) {
    swcl_text_add(&present.records, record, sizeof *record);
    if (!present.records.failed) return (uint32_t)count;
  }
  present.dropped++;
  return SWCL_NO_ROOM;
}
