// Commands to a worker and replies from it. A link that breaks stops its worker and keeps the
// reason; every later call on it fails at once, until it is opened again.
//
// Its user's lock guards it. Replies come in any order, and whichever thread reads one files it
// with its request.
#pragma once

#include "isolate/process.h"
#include "isolate/protocol/signature.h"
#include "os/thread.h"

typedef enum {
  SWCL_INTACT,
  SWCL_DIED,
  SWCL_TOO_SLOW,
  SWCL_INTERRUPTED,
  SWCL_GARBLED,  // it broke the protocol
  SWCL_STARVED,  // the host had no memory for a reply or a command
  SWCL_DISABLED, // it says that its driver is of no more use; `reason` says why
} swcl_breakage;

// A reply that is expected. It starts zeroed, and must stay in place while it is open. Its owner
// frees the answer.
typedef struct swcl_request {
  struct swcl_request *older, *newer;
  enum { SWCL_UNASKED, SWCL_OPEN, SWCL_ANSWERED, SWCL_ABANDONED } state;
  uint32_t sequence;
  unsigned opening; // of the link
  swcl_reply reply;
  swcl_text answer;
} swcl_request;

typedef struct {
  swcl_process process;
  unsigned openings;
  uint64_t head, tail; // our own copies: the worker could overwrite the shared tail
  uint32_t asked;
  swcl_request greeting, *oldest, *newest;
  // The reply that is being read, how much of it has come, and its request once that is known.
  swcl_reply incoming;
  size_t received;
  swcl_request *filling;

  // While a thread sleeps on the channel without the user's lock, it holds `ear`, and others that
  // wait sleep on `heard`.
  bool listening;
  swcl_mutex ear;
  swcl_condition heard;

  uint64_t credit; // for allocations; see os/reserve.h
  double patience; // seconds that each wait may take; 0 for ever
  bool serves_gpu; // so a wait starts by spinning
  double opened;   // by swcl_waited; the wait for the greeting counts from then
  // While the worker does nothing but load a binary, a death is blamed on that; and if the binary
  // is PoCL's, also on the cache that it is unpacked into.
  bool unpacking, into_cache;
  swcl_breakage broken;
  uint32_t doing; // the worker's operation when it broke
  char reason[400];
  swcl_error incident; // the last, for the threads that were waiting when another reported it
} swcl_link;

static inline bool swcl_link_is_open(const swcl_link *link) { return link->process.shared; }

// For a zeroed link.
void swcl_link_init(swcl_link *link);
void swcl_link_destroy(swcl_link *link);

// The worker will answer `link->greeting`.
swcl_status swcl_link_open(swcl_link *link, const char *library, const swcl_strings *env,
                           bool compiles, swcl_error *error);
void swcl_link_close(swcl_link *link);
// Abandons every open request. Returns false, for its caller to return.
bool swcl_link_break(swcl_link *link, swcl_breakage why);

// Queues a command, and opens `request` unless it is NULL. A busy worker takes the command
// unprompted; a sleeping one needs swcl_link_wake. False if the link is broken.
bool swcl_link_post(swcl_link *link, swcl_command command, const void *payload, size_t length,
                    swcl_request *request);
void swcl_link_wake(swcl_link *link);
// Opens a request for a command that is to be posted later, and gives that command's `sequence`.
uint32_t swcl_link_expect(swcl_link *link, swcl_request *request);

// Waits for the answer. `lock` is given up meanwhile, unless it is NULL. False if the link has
// broken, even after the answer; it may then have been opened again.
bool swcl_link_receive(swcl_link *link, swcl_request *request, swcl_mutex *lock);
// Reads a reply, or waits a moment for one, with no deadline. Some request must be open.
void swcl_link_listen(swcl_link *link, swcl_mutex *lock);
// For a link that no other thread uses, and that may be closed. The first reads what has come,
// without waiting. The second waits at most that long for more.
void swcl_link_poll(swcl_link *link);
void swcl_link_pause(swcl_link *link, int milliseconds);
