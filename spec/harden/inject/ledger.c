#include "ledger.h"

#include <execinfo.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

ledger *inject_ledger;

__attribute__((constructor)) static void map_ledger(void) {
  const char *path = getenv("INJECT_LEDGER");
  if (!path) return;
  int file = open(path, O_RDWR | O_CREAT, 0600);
  if (file < 0 || ftruncate(file, sizeof(ledger)) != 0) abort();
  inject_ledger = mmap(NULL, sizeof(ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (inject_ledger == MAP_FAILED) abort();
  close(file);
}

// Only an address's place in its page is the same in every process.
static uint64_t hash_stack(void) {
  enum { OWN_FRAMES = 6 }; // the sanitizer's backtrace, four of this file, and the wrapper
  void *frames[OWN_FRAMES + MAX_DEPTH];
  uint64_t hash = 1;
  for (int i = backtrace(frames, OWN_FRAMES + inject_ledger->depth); i-- > 0;)
    hash = hash * 4099 + (uintptr_t)frames[i] % 4096;
  return hash ? hash : 1;
}

static bool has_its_turn(ledger *self) {
  uint64_t stack = hash_stack();
  size_t at = stack % (SITES - 15); // a prime
  for (uint64_t found = 0;
       !atomic_compare_exchange_strong(&self->sites[at].stack, &found, stack) && found != stack;
       found = 0)
    at = (at + 1) % SITES;
  if (atomic_exchange(&self->sites[at].run, self->run) != self->run) self->sites[at].calls = 0;
  int failed = self->sites[at].failed;
  if (++self->sites[at].calls <= failed || failed >= self->repeats) return false;
  if (!atomic_compare_exchange_strong(&self->failures, &(int){0}, 1)) return false;
  self->sites[at].failed++;
  return true;
}

static bool choose(call_kind kind, const char *function) {
  ledger *self = inject_ledger;
  if (!self || self->armed != kind) return false;
  if (self->failures) return self->failures++ < self->burst;
  if (!has_its_turn(self)) return false;
  snprintf(self->victim, sizeof self->victim, "%s", function);
  return true;
}

static atomic_int last_failed_run;

bool inject_should_fail(call_kind kind, const char *function) {
  if (!choose(kind, function)) return false;
  last_failed_run = inject_ledger->run;
  return true;
}

bool inject_has_failed_here(void) {
  return inject_ledger->armed && last_failed_run == inject_ledger->run;
}
