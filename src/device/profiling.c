// Beginning and ending a profile, which takes the devices that it has seen.
#include "device/profiling.h"

#include "device/device.h"
#include "profile/label.h"
#include "profile/table.h"

#include <stdlib.h>

static swcl_device *device_of(const swcl_tap *tap) { return tap->number ? tap->device : NULL; }

// A device whose last reference has gone is about to close its taps.
static bool hold(swcl_tap *tap) {
  swcl_device *device = device_of(tap);
  if (!device) return true;
  size_t references = device->references;
  while (references &&
         !atomic_compare_exchange_weak(&device->references, &references, references + 1))
    ;
  return references > 0;
}

static bool hold_if_used(swcl_tap *tap) {
  return tap->recording == swcl_recording_number && hold(tap);
}

static swcl_status finish(swcl_device *device, swcl_tap *tap, swcl_error *error) {
  swcl_queue *queue = device->queues;
  while (&queue->tap != tap) queue = queue->next;
  swcl_waits_are_ours = true;
  swcl_status status = swcl_queue_finish(queue, error);
  swcl_waits_are_ours = false;
  swcl_error later;
  swcl_status reading =
      swcl_check(swcl_tap_read(tap), "clGetEventProfilingInfo", status ? &later : error);
  return status ? status : reading;
}

// Waits for neither the device nor its lock.
static void read_at_once(swcl_tap *tap, bool exits) {
  swcl_device *device = device_of(tap);
  if (device && !swcl_mutex_try(device->lock)) return;
  if (exits)
    swcl_tap_read_at_exit(tap);
  else if (swcl_tap_read(tap) != CL_SUCCESS)
    swcl_fault_clear();
  if (device) swcl_mutex_unlock(device->lock);
}

// Returns the first failure, and goes on past it.
static swcl_status read_all(bool exits, swcl_error *error) {
  swcl_status first = SWCL_OK;
  swcl_error later;
  uint64_t age = UINT64_MAX;
  for (swcl_tap *tap; (tap = swcl_taps_next(&age, hold_if_used));) {
    swcl_device *device = device_of(tap);
    swcl_error *next = first ? &later : error;
    swcl_status status = SWCL_OK;
    if (device && !exits)
      status = SWCL_WITH(device, next, finish(device, tap, next));
    else
      read_at_once(tap, exits);
    if (!first && status != SWCL_CLOSED) first = status;
    swcl_device_release(device);
  }
  return first;
}

// With no recording, reading a tap only releases its events.
static void let_go_if_last(void) {
  uint64_t age = UINT64_MAX;
  for (swcl_tap *tap; !swcl_profiling() && (tap = swcl_taps_next(&age, hold));) {
    read_at_once(tap, false);
    swcl_device_release(device_of(tap));
  }
}

swcl_status swcl_profile_begin(swcl_profile **profile, swcl_error *error) {
  SWCL_OPTIONAL(error);
  if (!(*profile = calloc(1, sizeof **profile))) return SWCL_NO_MEMORY(error);
  swcl_recording_start(&(*profile)->began);
  return SWCL_OK;
}

// A second call does nothing, so a lack of memory must not invite one.
static swcl_status end(swcl_profile *profile, bool exits, swcl_error *error) {
  if (profile->ended) return SWCL_OK;
  int64_t ended = swcl_nanoseconds();
  swcl_status status = read_all(exits, error);
  if (!swcl_report_make(profile, ended) || !swcl_report_tabulate(profile)) {
    swcl_report_clear(profile);
    if (status == SWCL_OK) status = SWCL_NO_MEMORY(error);
  }
  if (!exits) let_go_if_last();
  return swcl_after_writing(status, error);
}

swcl_status swcl_profile_end(swcl_profile *profile, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return end(profile, false, error);
}

swcl_status swcl_profile_end_at_exit(swcl_profile *profile, swcl_error *error) {
  return end(profile, true, error);
}

void swcl_profile_release(swcl_profile *profile) {
  if (!profile) return;
  if (!profile->ended) {
    swcl_recording_stop(&profile->began, NULL);
    let_go_if_last();
  }
  swcl_report_clear(profile);
  free(profile);
}
