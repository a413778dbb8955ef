// The events of the public interface. One stands for the kernels between two points of a queue, for
// a transfer, or for a marker.
#include "device/event.h"

#include <stdlib.h>
#include <string.h>

// Seconds that work gets once polling has found it overdue. Only a wait can stop a driver.
#define LAST_CHANCE 0.01

struct swcl_event {
  swcl_resource resource;
  swcl_queue *queue;
  swcl_stretch commands;
  double began, ended; // by the host's clock
  unsigned epoch;
  bool open;
  bool uses_host; // memory of its caller's

  // Its result, which outlasts the device.
  atomic_bool settled;
  swcl_status status;
  swcl_error *failure; // NULL if there was no memory for it
};

static void drop(swcl_resource *resource) {
  swcl_event *event = (swcl_event *)resource;
  swcl_stretch_close(event->queue, &event->commands);
  if (event->commands.first) event->queue->cl->clReleaseEvent(event->commands.first);
  if (event->commands.last) event->queue->cl->clReleaseEvent(event->commands.last);
}

static swcl_status read_host_clock(const swcl_device *device, swcl_queue *queue, double *time,
                                   swcl_error *error) {
  if (!device->about.info.has_timer) SWCL_TRY(swcl_queue_finish(queue, error));
  *time = swcl_now();
  return SWCL_OK;
}

static swcl_status create(swcl_device *device, swcl_event **result, swcl_error *error) {
  swcl_event *event = calloc(1, sizeof *event);
  if (!event) return SWCL_NO_MEMORY(error);
  event->queue = device->queue;
  event->began = event->ended = swcl_now();
  event->epoch = device->runtime->epoch;
  swcl_resource_attach(&event->resource, device, drop);
  *result = event;
  return SWCL_OK;
}

// ---- Timing

static swcl_status begin(swcl_device *device, swcl_event **result, swcl_error *error) {
  double began = 0;
  SWCL_TRY(read_host_clock(device, device->queue, &began, error));
  SWCL_TRY(create(device, result, error));
  (*result)->began = began;
  (*result)->open = true;
  swcl_stretch_open(device->queue, &(*result)->commands);
  return SWCL_OK;
}

swcl_status swcl_event_begin(swcl_device *device, swcl_event **event, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(device, error, begin(device, event, error));
}

static swcl_status end(swcl_event *event, swcl_error *error) {
  if (!event->open) return SWCL_OK;
  event->open = false;
  swcl_stretch_close(event->queue, &event->commands);
  return read_host_clock(event->resource.device, event->queue, &event->ended, error);
}

swcl_status swcl_event_end(swcl_event *event, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(event->resource.device, error, end(event, error));
}

static swcl_status measure(swcl_event *event, double *seconds, swcl_error *error) {
  const swcl_device *device = event->resource.device;
  const swcl_stretch *kernels = &event->commands;
  SWCL_TRY(end(event, error));
  *seconds = kernels->first ? event->ended - event->began : 0;
  if (!kernels->first || !device->about.info.has_timer) return SWCL_OK;
  cl_ulong start = 0, stop = 0;
  swcl_status waited =
      SWCL_CALL(swcl_tap_table(&event->queue->tap), error, clWaitForEvents, 1, &kernels->last);
  SWCL_TRY(swcl_queue_check(event->queue, error));
  SWCL_TRY(waited);
  SWCL_TRY(SWCL_CALL(device->cl, error, clGetEventProfilingInfo, kernels->first,
                     CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
  SWCL_TRY(SWCL_CALL(device->cl, error, clGetEventProfilingInfo, kernels->last,
                     CL_PROFILING_COMMAND_END, sizeof stop, &stop, NULL));
  *seconds = stop > start ? 1e-9 * (double)(stop - start) : 0;
  return SWCL_OK;
}

swcl_status swcl_event_seconds(swcl_event *event, double *seconds, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(event->resource.device, error, measure(event, seconds, error));
}

// ---- Markers and transfers

static swcl_status mark(swcl_device *device, swcl_event **result, swcl_error *error) {
  swcl_event *event = NULL;
  SWCL_TRY(create(device, &event, error));
  swcl_status status = swcl_queue_mark(device->queue, &event->commands.last, error);
  if (status == SWCL_OK)
    *result = event;
  else
    swcl_event_release(event);
  return status;
}

swcl_status swcl_device_mark(swcl_device *device, swcl_event **event, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(device, error, mark(device, event, error));
}

static swcl_status follow(swcl_device *device, swcl_event *event, swcl_error *error) {
  SWCL_TRY(swcl_device_owns(device, event->resource.device, "the event", error));
  SWCL_TRY(end(event, error));
  bool over = event->settled || event->epoch != device->runtime->epoch;
  if (over || !event->commands.last || event->queue == device->queue) return SWCL_OK;
  return swcl_queue_follow(device->queue, event->commands.last, error);
}

swcl_status swcl_device_after(swcl_device *device, swcl_event *event, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(device, error, follow(device, event, error));
}

swcl_status swcl_event_of_transfer(swcl_device *device, const swcl_transfer *transfer,
                                   swcl_event **result, swcl_error *error) {
  SWCL_TRY(create(device, result, error));
  (*result)->uses_host = true;
  return transfer->size ? swcl_queue_start(device->queue, transfer, &(*result)->commands, error)
                        : SWCL_OK;
}

// ---- Waiting

static swcl_error *copy_of(const swcl_error *error) {
  swcl_error *copy = malloc(sizeof *copy);
  if (copy) *copy = *error;
  return copy;
}

// A driver reports a failed command once, and stops once.
static bool is_told_once(swcl_status status) {
  return status == SWCL_DEVICE || status == SWCL_CRASH || status == SWCL_TIMEOUT;
}

// Nobody may ever ask this event, so the queue keeps such a failure too, until one of them has
// reported it.
static void settle(swcl_event *event, swcl_status status, const swcl_error *error) {
  event->status = status;
  if (status != SWCL_OK) event->failure = copy_of(error);
  if (is_told_once(status)) swcl_queue_keep_failure(event->queue, error);
  event->settled = true;
}

static swcl_status ask(const swcl_event *event, bool *running, swcl_error *error) {
  cl_int state = CL_COMPLETE;
  SWCL_TRY(SWCL_CALL(event->queue->cl, error, clGetEventInfo, event->commands.last,
                     CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
  *running = state > CL_COMPLETE;
  return SWCL_OK;
}

static bool is_lost(const swcl_event *event) {
  return event->epoch != event->resource.device->runtime->epoch;
}

// Even a failure must not be reported while a transfer still uses the host's memory.
static void let_transfer_end(const swcl_event *event) {
  swcl_error ignored;
  bool running = true;
  if (!event->uses_host || is_lost(event)) return;
  ask(event, &running, &ignored);
  if (running && !is_lost(event)) event->queue->cl->clFinish(event->queue->id);
  swcl_fault_clear();
}

static swcl_status await(swcl_event *event, swcl_error *error) {
  if (!event->commands.last) return SWCL_OK;
  if (is_lost(event)) {
    SWCL_TRY(swcl_queue_check(event->queue, error));
    return SWCL_FAIL(error, SWCL_LOST, "the work was lost when the driver of %s stopped",
                     event->resource.device->about.label);
  }
  swcl_status waited = SWCL_CALL(swcl_tap_table(&event->queue->tap), error, clWaitForEvents, 1,
                                 &event->commands.last);
  if (waited != SWCL_OK) let_transfer_end(event);
  SWCL_TRY(swcl_queue_check(event->queue, error));
  return swcl_after_writing(waited, error);
}

static swcl_status await_overdue(swcl_event *event, swcl_error *error) {
  swcl_device *device = event->resource.device;
  double patience = swcl_device_set_patience(device, LAST_CHANCE);
  swcl_status status = await(event, error);
  swcl_device_set_patience(device, patience);
  char seconds[32];
  swcl_format_real(patience, seconds);
  if (status == SWCL_TIMEOUT)
    swcl_error_prefix(error, "the work outlasted the timeout of %s s, and in one last wait ",
                      seconds);
  return status;
}

static void poll_once(swcl_event *event) {
  swcl_error error;
  bool running = false;
  if (event->settled) return;
  swcl_status status = end(event, &error);
  if (status == SWCL_OK && event->commands.last && !is_lost(event))
    status = ask(event, &running, &error);
  double patience = event->resource.device->runtime->patience;
  // A command that a worker's driver refused has no event to ask, and a wait tells the reason.
  if (status != SWCL_OK && status != SWCL_DEVICE) {
    let_transfer_end(event);
    settle(event, swcl_after_writing(status, &error), &error);
  } else if (!running) {
    settle(event, await(event, &error), &error);
  } else if (patience > 0 && swcl_now() - event->ended > patience) {
    settle(event, await_overdue(event, &error), &error);
  }
}

bool swcl_event_done(swcl_event *event) {
  swcl_error ignored;
  if (event->settled || swcl_device_enter(event->resource.device, &ignored) != SWCL_OK) return true;
  poll_once(event);
  swcl_device_leave(event->resource.device, SWCL_OK);
  return event->settled;
}

static swcl_status conclude(swcl_event *event, bool reports, swcl_error *error) {
  SWCL_TRY(end(event, error));
  if (!event->settled) settle(event, await(event, error), error);
  // The queue may by now be keeping a later failure instead.
  const swcl_error *kept = event->queue->unheard;
  if (reports && kept && event->failure && strcmp(kept->message, event->failure->message) == 0) {
    free(event->queue->unheard);
    event->queue->unheard = NULL;
  }
  return SWCL_OK;
}

swcl_status swcl_event_wait(swcl_event *event, swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_status status = SWCL_WITH(event->resource.device, error, conclude(event, true, error));
  if (!event->settled) return status;
  if (event->failure)
    *error = *event->failure;
  else if (event->status != SWCL_OK)
    swcl_error_set(error, event->status, "the work failed, and the host is out of memory");
  return event->status;
}

void swcl_event_release(swcl_event *event) {
  if (!event) return;
  swcl_error ignored;
  if (event->uses_host && !event->settled)
    (void)SWCL_WITH(event->resource.device, &ignored, conclude(event, false, &ignored));
  swcl_resource_detach(&event->resource);
  free(event->failure);
  free(event);
}
