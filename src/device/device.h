// A device: one context, its queues, and everything made on them.
//
// A public function brackets its work with swcl_device_enter and swcl_device_leave. Internal
// functions that take a device expect that it has been entered.
#pragma once

#include "base/hash.h"
#include "device/attachment.h"
#include "device/background.h"
#include "device/queue.h"
#include "os/thread.h"
#include "runtime/describe.h"

#include <stdatomic.h>
#include <switchcl/compute.h>

// The part that buffers, programs, kernels and events begin with. It lets a device that is closed
// take their OpenCL objects away, whoever still holds them.
typedef struct swcl_resource {
  swcl_device *device;
  struct swcl_resource *previous, *next;
  void (*drop)(struct swcl_resource *); // releases the OpenCL objects; called once
} swcl_resource;

// See buffer.c.
typedef struct {
  uint64_t in_use; // bytes
  uint64_t credit; // for a driver in this process; see os/reserve.h
  size_t buffers;  // in use
  size_t unfreed;  // at least as many as the driver has: also the pooled and the released
  bool scarce;     // a call ran out of memory, and no buffer has been asked for since
} swcl_device_memory;

struct swcl_device {
  swcl_device_description about;
  swcl_traits traits;
  double rate;               // see runtime/merit.h
  swcl_strings strings, env; // what `about` points into
  swcl_hash identity;        // of the device and its driver's version

  swcl_runtime *runtime; // closed with the device, or else with its last pinned memory
  const swcl_table *cl;
  cl_device_id id;
  cl_context context;
  swcl_queue *queues;
  swcl_queue *queue;  // the current one of the thread that has entered
  size_t queue_count; // without the spare ones

  // See order.h.
  uint64_t turn;
  swcl_queue *turn_of; // NULL between turns
  swcl_usage aliased;  // of all memory that commands can reach without naming its own buffer

  swcl_mutex *lock, own_lock; // recursive; see choose_lock
  atomic_size_t references;
  atomic_bool closed;
  unsigned fork_generation;
  swcl_device *next_watched; // see exit.c
  bool prints;               // queued work may print, so it is waited for when the device closes

  bool runs_ahead;   // of its compiler; see first_run.h
  bool has_promised; // a program, since it was last made to catch up

  swcl_background background;
  swcl_resource *resources;
  swcl_attachment *attachments;
  swcl_device_memory memory;
  size_t pinned_count;
  unsigned epoch;        // of what the queues and the attachments hold
  swcl_strings verdicts; // those read so far; see verdict.c
};

typedef struct {
  cl_context context;
  cl_command_queue queue;
  cl_command_queue_properties properties;
} swcl_host_queue;

// The calls of swcl_queue_run that this thread is in, from the innermost.
typedef struct swcl_choice {
  swcl_queue *queue;
  const struct swcl_choice *outer;
} swcl_choice;
extern _Thread_local const swcl_choice *swcl_choices;

// With `given` NULL, it makes a context and a queue of its own.
swcl_status swcl_device_create(swcl_runtime *runtime, size_t number,
                               const swcl_runtime_options *options, const swcl_host_queue *given,
                               swcl_device **device, swcl_error *error);

// Whether it belongs to the process that this one was forked from.
bool swcl_device_is_inherited(const swcl_device *device);
swcl_status swcl_device_enter(swcl_device *device, swcl_error *error);
void swcl_memory_ran_out(swcl_device *device);
static inline swcl_status swcl_device_leave(swcl_device *device, swcl_status status) {
  if (status == SWCL_MEMORY) swcl_memory_ran_out(device);
  swcl_mutex_unlock(device->lock);
  return status;
}

// Runs an expression that yields a status with the device entered, and yields that status.
#define SWCL_WITH(device, error, expression)                                                       \
  (swcl_device_enter(device, error) ? swcl_failure(error) : swcl_device_leave(device, expression))

// Adds a queue, which lasts as long as the device. `given` is the host's, or NULL for a new one.
swcl_status swcl_device_add_queue(swcl_device *device, cl_command_queue given, swcl_queue **queue,
                                  swcl_error *error);
// These two act on every queue.
swcl_status swcl_device_drain(swcl_device *device, swcl_error *error);
void swcl_device_empty_pools(swcl_device *device);

static inline swcl_status swcl_device_reclaim(swcl_device *device, swcl_urgency urgency,
                                              swcl_error *error) {
  return swcl_attachments_reclaim(device->attachments, device, urgency, error);
}

// Sets the runtime's `patience`. Returns it as it was, to be set again afterwards.
double swcl_device_set_patience(const swcl_device *device, double seconds);

// Whether it is a CPU that wants loops to vectorise, not many work-items.
bool swcl_is_vector_cpu(const swcl_device *device);

// Holds a verdict for this device alone, without storing it. False when out of memory.
bool swcl_device_keep_verdict(swcl_device *device, const char *probe, swcl_verdict verdict);

// Refuses an object of another device. `what` names it.
swcl_status swcl_device_owns(const swcl_device *device, const swcl_device *owner, const char *what,
                             swcl_error *error);

void swcl_resource_attach(swcl_resource *resource, swcl_device *device,
                          void (*drop)(swcl_resource *));
// Enters the device by itself.
void swcl_resource_detach(swcl_resource *resource);
