// What a host and its worker share, besides the memory that their callers asked for. Windows has no
// pipe that is both nameless and able to wait with a limit, so the channel is a ring in memory.
#pragma once

#include "os/child.h"
#include "os/windows/system.h"

// Holds the handle of a swcl_channel, in hexadecimal.
#define SWCL_CHANNEL_VARIABLE "SWITCHCL_CHANNEL"

enum { SWCL_BELLS = 4, SWCL_CHANNEL_SIZE = 1 << 20 };

// The worker inherits these, and so they have the same values in both processes.
typedef struct {
  HANDLE channel, memory;
  HANDLE filled, emptied; // events: the ring has more bytes, or more room
  HANDLE bells[SWCL_BELLS];
} swcl_shared_handles;

// A kernel may damage this, so the host reads only `written` and the ring, and checks the first.
typedef struct {
  swcl_shared_handles handles;
  _Atomic(HANDLE) offer;           // of more memory, as a handle of the worker's; or NULL
  _Atomic uint64_t written, taken; // bytes from the start, without wrapping
  _Atomic bool host_waits, worker_waits;
  char ring[SWCL_CHANNEL_SIZE];
} swcl_channel;

// Waiting on an address works only within one process, so each bell has a semaphore. A belfry tells
// which, for the bells in some memory. It must stay in place between these two calls.
typedef struct swcl_belfry {
  const char *memory;
  size_t size;
  const HANDLE *bells;
  struct swcl_belfry *next;
} swcl_belfry;

void swcl_belfry_add(swcl_belfry *belfry);
void swcl_belfry_remove(const swcl_belfry *belfry);
