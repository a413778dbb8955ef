// Work that overlaps: queues, events, transfers and builds that end later, and pinned memory. See
// docs/queues.md. base.h explains ownership and thread safety.
//
// A device starts with one queue. Each queue runs its commands in order, and different queues may
// run at the same time. Commands that use the same array run in the order of the calls that made
// them, whatever their queues, unless both only read it.
#ifndef SWITCHCL_QUEUE_H
#define SWITCHCL_QUEUE_H

#include <switchcl/compute.h>

typedef struct swcl_queue swcl_queue;
typedef struct swcl_pinned swcl_pinned;
typedef struct swcl_pending_build swcl_pending_build;

// ---- Queues

enum { SWCL_MAX_QUEUES = 32 }; // on one device at a time, with its first

// Adds a queue to the device. The caller releases `*queue`. Fails with SWCL_MEMORY if the device
// has SWCL_MAX_QUEUES already. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_queue_create(swcl_device *device, swcl_queue **queue, swcl_error *error);

// Calls `body(context)`, which must return. Until then, `queue` is the calling thread's current
// queue on its device: it takes all the work that this thread gives the device. Calls may nest.
// Outside them, the current queue is the device's first. Thread-safe. Since 0.2.0.
SWCL_API void swcl_queue_run(swcl_queue *queue, void (*body)(void *), void *context);

// Waits until the queue has run all its work, and reports any failure of the device's work so far.
// Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_queue_wait(swcl_queue *queue, swcl_error *error);

// Releases a queue without waiting. Its work still runs. Thread-safe. Since 0.2.0.
SWCL_API void swcl_queue_release(swcl_queue *queue);

// ---- Events

// Creates an event that is done when the current queue has run the work that it has now. The caller
// releases `*event`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_device_mark(swcl_device *device, swcl_event **event, swcl_error *error);

// Makes the current queue's later work wait for an event of the same device. The caller does not
// wait. This and the next two end an event that is still open. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_device_after(swcl_device *device, swcl_event *event, swcl_error *error);

// Returns whether the event's work has run or failed, so that swcl_event_wait would return at once.
// If the device has a timeout and the event is older than that, the work is stopped, and has
// failed. Thread-safe. Since 0.2.0.
SWCL_API bool swcl_event_done(swcl_event *event);

// Waits for the event's work, and reports a failure of it or of earlier work. Every later call
// gives the same result. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_event_wait(swcl_event *event, swcl_error *error);

// ---- Transfers that end later
//
// These are swcl_array_read and swcl_array_write, but return once the transfer is queued. The
// caller releases `*event`. The transfer uses `bytes` until the event is done, waited for or
// released, or the device is closed. So releasing the event waits if it is not done.

// Reads the elements as the calls before this one leave them. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_array_read_later(const swcl_array *array, void *bytes, size_t length,
                                           swcl_event **event, swcl_error *error);

// Writes the elements, for the calls after this one to see. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_array_write_later(swcl_array *array, const void *bytes, size_t length,
                                            swcl_event **event, swcl_error *error);

// ---- Pinned memory

// Creates `size` bytes of zeroed host memory that the device's transfers take at full speed. The
// caller releases `*pinned`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_pinned_create(swcl_device *device, size_t size, swcl_pinned **pinned,
                                        swcl_error *error);

// Returns its bytes. They stay valid until it is released, even if the device is closed or its
// driver crashes. Thread-safe. Since 0.2.0.
SWCL_API void *swcl_pinned_bytes(const swcl_pinned *pinned);

// Releases pinned memory, which no transfer may still be using. A closed device keeps its worker
// process until this has been called for all of its pinned memory. Thread-safe. Since 0.2.0.
SWCL_API void swcl_pinned_release(swcl_pinned *pinned);

// ---- Builds in the background

// Starts what swcl_program_build does, on another thread. The source, the options and the included
// files are read before it returns. The caller releases `*build`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_program_build_later(swcl_device *device, const char *source,
                                              size_t length, const swcl_build_options *options,
                                              swcl_pending_build **build, swcl_error *error);

// Returns whether the build has ended, with or without success. Thread-safe. Since 0.2.0.
SWCL_API bool swcl_pending_build_done(swcl_pending_build *build);

// Waits for the build, and gives what swcl_program_build would. Each call that succeeds gives a
// reference to the same program, which the caller releases. If the wait is interrupted, the build
// goes on. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_pending_build_wait(swcl_pending_build *build, swcl_program **program,
                                             swcl_error *error);

// Releases a build without waiting. One that has not started yet never does.
// Thread-safe. Since 0.2.0.
SWCL_API void swcl_pending_build_release(swcl_pending_build *build);

#endif
