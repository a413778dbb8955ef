// An in-order command queue, with the events that it keeps and its share of the device's pool.
// Every kernel and transfer goes through here. The caller holds the device's lock.
#pragma once

#include "device/pool.h"
#include "loader/fault.h"
#include "loader/watch.h"
#include "profile/entries.h"

#include <switchcl/queue.h>

// The first and the last of the kernels that were queued while it was open.
typedef struct swcl_stretch {
  cl_event first, last;
  struct swcl_stretch *outer;
} swcl_stretch;

// See order.h.
enum { SWCL_KEPT_TURNS = 64 };
typedef struct {
  uint64_t number;
  cl_event marker;
} swcl_turn;

struct swcl_queue {
  const swcl_table *cl;
  cl_command_queue id;
  swcl_device *device;
  swcl_queue *first, *next; // of the device's
  uint32_t number;          // among them, from 0
  bool spare;               // its user has released it
  bool has_wait_lists;      // for markers and barriers, which came with OpenCL 1.2

  swcl_turn turns[SWCL_KEPT_TURNS]; // the latest since it was last empty, in a ring
  size_t turn_count;
  uint64_t unfollowed[SWCL_MAX_QUEUES]; // it has waited for each queue's turns before this one

  // The queue runs in order, so its next array may take one of these at once, even while earlier
  // kernels still use it.
  swcl_pool idle;
  uint64_t released; // bytes given back to the driver since the queue was last empty

  swcl_stretch *stretches; // those that are open
  swcl_watch watch;
  bool watches;               // an isolated driver's worker does so itself
  cl_event pace, transfer;    // the last is SWCL_TRANSFER's
  size_t launches, transfers; // since the queue was last empty
  swcl_error *unheard;        // a failure that an event has found, and nobody has been told of

  swcl_tap tap; // commands and waits go through swcl_tap_table, so that a profile sees them
};

// Lets go of the events and the buffers that it keeps, as after its driver has stopped.
void swcl_queue_reset(swcl_queue *queue);

// `event` may be NULL; otherwise it gets an OpenCL event for the caller to release.
swcl_status swcl_queue_kernel(swcl_queue *queue, cl_kernel kernel, const char *name,
                              const swcl_range *range, cl_event *event, swcl_error *error);
// Call before queueing a fill or a copy. It waits if too many may be queued already.
swcl_status swcl_queue_admit_transfer(swcl_queue *queue, swcl_error *error);
// Calls an entry that queues a transfer, given its arguments between the queue and the wait list.
#define SWCL_TRANSFER(queue, error, routine, ...)                                                  \
  swcl_queue_transferred(queue,                                                                    \
                         swcl_tap_table(&(queue)->tap)                                             \
                             ->routine((queue)->id, __VA_ARGS__, 0, NULL,                          \
                                       (queue)->watches ? &(queue)->transfer : NULL),              \
                         #routine, error)
swcl_status swcl_queue_transferred(swcl_queue *queue, cl_int code, const char *routine,
                                   swcl_error *error);

// Either `into` or `from` is NULL.
typedef struct {
  cl_mem memory;
  size_t offset, size;
  void *into;
  const void *from;
} swcl_transfer;

// Queues it without waiting, and makes it both ends of a stretch that is not open.
swcl_status swcl_queue_start(swcl_queue *queue, const swcl_transfer *transfer,
                             swcl_stretch *stretch, swcl_error *error);

// Gives an event, for the caller to release, that follows all that the queue has now.
swcl_status swcl_queue_mark(swcl_queue *queue, cl_event *marker, swcl_error *error);
// Makes the queue's later commands wait for an event, whose own queue must have been flushed.
swcl_status swcl_queue_follow(swcl_queue *queue, cl_event event, swcl_error *error);

// Leaves a failure that nobody has been told of to the next swcl_queue_check.
void swcl_queue_keep_failure(swcl_queue *queue, const swcl_error *error);
// Call after a wait for the queue. It reports a command that has failed only in its event, on any
// of the device's queues, since this one may have used its result.
swcl_status swcl_queue_check(swcl_queue *queue, swcl_error *error);
swcl_status swcl_queue_finish(swcl_queue *queue, swcl_error *error);

void swcl_stretch_open(swcl_queue *queue, swcl_stretch *stretch);
// Does nothing if it is not open. Its events stay its owner's to release.
void swcl_stretch_close(swcl_queue *queue, swcl_stretch *stretch);

// Keeps a buffer in the pool, which then holds at most `limit` bytes; or else releases it. By
// OpenCL's rules, the driver keeps a released buffer until the kernels that use it have run.
void swcl_queue_recycle(swcl_queue *queue, swcl_pooled buffer, size_t size, uint64_t limit);
void swcl_queue_empty_pool(swcl_queue *queue);
