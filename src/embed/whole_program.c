// `switchcl run --profile`: a profile that begins as the library loads, and is added to a trace as
// the process exits. Every process of the program adds to the same file.
#include "device/profiling.h"
#include "os/environment.h"
#include "os/file.h"
#include "os/hold.h"
#include "os/replace.h"
#include "os/thread.h"
#include "profile/trace.h"

#include <inttypes.h>
#include <stdlib.h>

// The time that the trace counts from, a blank, and the trace's absolute path.
#define SETTING "SWITCHCL_RUN_PROFILE"

static swcl_profile *profile;
static char *path;
static int64_t origin;

swcl_status swcl_profile_children(const char *file, swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_TRY(swcl_profile_save(&(swcl_profile){0}, file, error));
  char *absolute = swcl_real_path(file);
  if (!absolute) return swcl_write_failure(error);
  char *setting = swcl_format("%" PRId64 " %s", swcl_nanoseconds(), absolute);
  bool set = setting && swcl_variable_set(SETTING, setting);
  free(setting);
  free(absolute);
  return set ? SWCL_OK : SWCL_NO_MEMORY(error);
}

// Processes take turns. But the lock may be the user's own, or unknown to the file system, and
// neither must keep a program from ending.
static swcl_hold await_turn(void) {
  enum { TRIES = 500, MILLISECONDS = 20 };
  char *folder = swcl_copy(path, (size_t)(swcl_base_name(path) - path));
  swcl_hold hold = SWCL_NO_HOLD;
  swcl_condition never = {0};
  swcl_mutex mutex;
  swcl_mutex_init(&mutex, false);
  swcl_mutex_lock(&mutex);
  for (int i = 0; folder && i < TRIES && swcl_is_folder(folder); i++) {
    if ((hold = swcl_folder_try_lock(folder, true)) != SWCL_NO_HOLD) break;
    swcl_condition_wait(&never, &mutex, MILLISECONDS);
  }
  swcl_mutex_unlock(&mutex);
  swcl_mutex_destroy(&mutex);
  free(folder);
  return hold;
}

// A command that has not ended may wait for an event that nobody will now set.
static void save(void) {
  swcl_error error;
  swcl_status status = swcl_profile_end_at_exit(profile, &error);
  if (status == SWCL_OK && swcl_profile_row_at(profile, 0)) {
    swcl_hold turn = await_turn();
    status = swcl_trace_save(profile, path, origin, true, &error);
    swcl_hold_release(turn);
  }
  if (status != SWCL_OK)
    fprintf(stderr, "switchcl: %s: %s\n", swcl_status_name(status), error.message);
  if (profile->totals.dropped)
    fprintf(stderr,
            "switchcl: warning: the trace holds at most %d records, and lacks %" PRIu64 "\n",
            SWCL_PROFILE_MAX_RECORDS, profile->totals.dropped);
}

// Exit handlers run newest first, and this one must come before those of the driver.
static void save_at_exit(void) { atexit(save); }

__attribute__((constructor)) static void begin(void) {
  const char *setting = swcl_variable(SETTING);
  char *rest = NULL;
  if (setting) origin = strtoll(setting, &rest, 10);
  if (!rest || *rest != ' ' || !(path = strdup(rest + 1))) return;
  if (swcl_profile_begin(&profile, NULL) == SWCL_OK) swcl_at_first_record(save_at_exit);
}
