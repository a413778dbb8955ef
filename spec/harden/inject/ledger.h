// Decides which call is to fail. The ledger is a file that INJECT_LEDGER names, mapped by the host
// and by its workers, so that one sweep covers the calls of them all.
//
// A call is known by its stack, and by how often that stack has come up in the present run. Each
// run fails the first call that has not failed yet. Unlike counting calls, this misses none when an
// earlier run has filled a cache, or when two processes take turns in another order.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { NO_CALLS, LIBC_CALLS, DRIVER_CALLS, LUA_ALLOCATIONS } call_kind;
typedef enum { CONTEXTS, QUEUES, BUFFERS, PROGRAMS, KERNELS, EVENTS, OBJECT_KINDS } object_kind;
enum { MAX_DEPTH = 64, SITES = 1 << 16, PROCESSES = 1 << 12 };

typedef struct {
  _Atomic call_kind armed;
  int code;    // that a driver fails with
  int burst;   // how many calls fail, from the chosen one on
  int depth;   // frames that tell two stacks apart
  int repeats; // how many calls with one stack get a turn

  atomic_int run, failures;
  char victim[64]; // the function that failed first in this run
  struct {
    _Atomic uint64_t stack;
    atomic_int run, calls, failed;
  } sites[SITES];

  atomic_int leak_checks; // workers check themselves when it changes
  atomic_int process_count;
  struct {
    int id;
    atomic_int objects[OBJECT_KINDS]; // references that the driver has given out
  } processes[PROCESSES];
} ledger;

extern ledger *inject_ledger; // NULL without the variable

bool inject_should_fail(call_kind kind, const char *function);
// Whether one of this process's own calls has been failed in the present run.
bool inject_has_failed_here(void);
