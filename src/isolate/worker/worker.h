// The worker program. It holds a driver in its own process, and runs its host's commands on it.
#pragma once

#include "isolate/protocol/messages.h"
#include "isolate/protocol/signature.h"
#include "loader/fault.h"
#include "loader/watch.h"
#include "os/thread.h"

typedef struct {
  void *handle; // NULL if it could not be made
  // These pass from a platform to all that is made on it.
  const swcl_table *cl;
  bool watched; // see loader/watch.h
  bool serial;  // the driver cannot be used by two threads at once
  bool locks;   // see regions.c
  cl_context context;
  swcl_object_type type;
  uint32_t bad_argument;        // of a kernel: one more than the index of one that could not be set
  char name[SWCL_WATCHED_NAME]; // of a kernel
  // Of a queue; see twin.c.
  void *twin;               // whichever of the two is not in use, or NULL
  bool is_untimed;          // `handle` is the one without a timer
  uint64_t commands, ended; // so far, and when it was last known to be empty
} swcl_object;

// One thread at a time has the lock, and with it all the rest; see turns.h.
typedef struct {
  swcl_runtime *runtime;
  swcl_shared *shared;
  swcl_mutex lock;
  uint64_t tail;
  unsigned idle;              // threads that could take commands, and do not
  _Atomic unsigned returning; // threads whose waits have ended, and that want the lock
  swcl_object *objects;
  size_t capacity;
  swcl_text appended;
  swcl_text regions;  // see regions.c
  swcl_text tracked;  // see event.c
  uint32_t unflushed; // a queue
  // The first failure among the commands that got no reply, for the next wait; its kind is SWCL_OK
  // if none.
  swcl_error deferred;
  uint32_t deferred_operation;
  char last_cause[256]; // the latest such failure that came from the driver
  bool abandoning;      // one of them has left a kernel missing; see ABANDON
  swcl_watch watch;
  bool lacks_buffer; // one that the host believes in, and would hand out again and again
  // For COMPILE. It uses no object of the host's.
  cl_context context;
  swcl_object context_device;
} swcl_worker;

// A command as it runs. Each thread has one.
typedef struct {
  swcl_worker *worker;
  swcl_command command;
  swcl_text payload;
  uint64_t *words;     // in the payload, with pointers and handles in place
  swcl_object subject; // the first object that it names
  uint32_t kernel;     // the number of the one that it names, or 0
  uint32_t queue;      // the number of the one that it goes to, if that may have a twin; or 0
  uint64_t place;      // among that queue's `commands`
  uint64_t allocation;
  bool blocking;
  cl_event *event; // `new_event` if the driver is to make one
  cl_event new_event;
  void *made; // the handle of the object that it makes

  cl_int code;      // for the reply, where a failure needs no message
  swcl_text answer; // for the reply
  uint64_t credit;
} swcl_job;

// The commands that are written by hand.
#define SWCL_INTERNAL(name) swcl_status swcl_worker_##name(swcl_job *job, swcl_error *error);
#include "isolate/protocol/commands.def"

// Returns an exit status if the driver does not load; see serve.c.
int swcl_serve(const char *library);
// Turns the job's payload into the driver's arguments; see decode.c.
swcl_status swcl_decode(swcl_job *job, swcl_error *error);
// Runs the job on the driver; see execute.c.
swcl_status swcl_execute(swcl_job *job, swcl_error *error);
// Any thread may call these, with or without the lock; see reply.c.
void swcl_reply_send(swcl_reply header, const void *bytes, size_t length);
void swcl_replies_send(const swcl_reply *headers, size_t count);
// Sends the flush that was put off, if there is one, and the replies to TRACK that are due; see
// event.c.
void swcl_flush_pending(swcl_worker *worker);
void swcl_settle(swcl_worker *worker);
// See regions.c. The second does nothing for an address that is in no region.
void swcl_regions_begin(swcl_worker *worker);
void swcl_region_lock(swcl_worker *worker, const swcl_object *queue, uint64_t address);
void swcl_regions_unlock(swcl_worker *worker, cl_context context);
// See twin.c. The first comes before a job is decoded, and the second after its wait has ended
// well.
swcl_status swcl_twin_choose(swcl_job *job, swcl_error *error);
void swcl_twin_note_wait(const swcl_job *job);
// See failure.c.
void swcl_defer_failure(swcl_worker *worker, uint32_t operation, const swcl_error *error);
bool swcl_driver_still_works(const swcl_worker *worker, cl_int code);
// Runs the command line of a crash report; see repeat.c.
int swcl_repeat(char **arguments);
