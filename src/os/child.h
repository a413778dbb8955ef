// The host's side of a worker process; host.h has the other. The two share some memory, and a
// channel that carries bytes to the host and more such memory to the worker.
//
// A worker ends with its host, however that dies, and takes with it whatever it has started. It has
// the host's standard output, but does not get the terminal's Ctrl-C.
#pragma once

#include "base/text.h"

#include <stdatomic.h>

// What is known of a worker. It starts zeroed.
typedef struct {
  int32_t ended, status; // the second in the system's own terms
  char output[4096];     // the end of the worker's stderr
} swcl_bulletin;

// Adds a piece of at most this size to its output, of which the end is kept.
enum { SWCL_OUTPUT_PIECE = 2048 };
void swcl_bulletin_add(swcl_bulletin *bulletin, const char *piece, size_t length);

typedef struct {
  void *memory; // NULL while there is no worker
  size_t size;
  intptr_t supervisor, channel, lifeline; // the system's handles
} swcl_child;

// Runs the program `arguments[0]`, with `settings` as all its variables and `size` zeroed bytes of
// shared memory. Both lists end in NULL. Returns 0 or an errno value.
int swcl_child_start(swcl_child *child, char *const *arguments, char *const *settings, size_t size);

// Takes up to `length` bytes from the channel, without waiting. Returns how many, which may be 0;
// or -1 once the worker has gone.
ptrdiff_t swcl_child_read(swcl_child *child, void *bytes, size_t length);
// Returns when there is something to read, on a signal, or after that long. False if the worker has
// gone and there is nothing to read.
bool swcl_child_wait(swcl_child *child, int milliseconds);

// A counter in the shared memory. A thread of the worker reads it, looks for work, and sleeps until
// it differs from what was read, or less. Either process may ring it, which wakes one thread. A
// worker has up to four, side by side.
typedef _Atomic uint32_t swcl_bell;
void swcl_bell_ring(swcl_bell *bell);
void swcl_bell_await(swcl_bell *bell, uint32_t read);

// More zeroed memory, for the worker to take with swcl_host_more_memory; or NULL. It outlives the
// worker. Each process lets go of its own side with the second function.
void *swcl_child_share(swcl_child *child, size_t size);
void swcl_shared_memory_free(void *memory, size_t size);

// Makes zeroed memory at exactly that address, which is a multiple of the system's page, so that a
// pointer of the worker's works here too. False if the place is taken.
bool swcl_address_claim(uint64_t address, size_t size);
void swcl_address_release(uint64_t address, size_t size);

// Brings the bulletin up to date. With `forget`, later ones leave out the output that this one has.
void swcl_child_ask(swcl_child *child, bool forget, swcl_bulletin *bulletin);

// Kills the worker if it still runs, frees all that it had, and leaves the last bulletin.
void swcl_child_stop(swcl_child *child, swcl_bulletin *bulletin);

// Appends how it ended to a message, as "died of SIGSEGV", "exited with status 1" or "vanished".
void swcl_ending_describe(const swcl_bulletin *bulletin, swcl_error *error);
// Whether it was ended from outside, and not by a fault of its own.
bool swcl_ending_is_kill(const swcl_bulletin *bulletin);
