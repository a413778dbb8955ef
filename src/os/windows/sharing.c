// The parts of child.h that concern memory alone.
#include "os/windows/channel.h"

static SRWLOCK lock;
static swcl_belfry *belfries;

void swcl_belfry_add(swcl_belfry *belfry) {
  AcquireSRWLockExclusive(&lock);
  belfry->next = belfries;
  belfries = belfry;
  ReleaseSRWLockExclusive(&lock);
}

void swcl_belfry_remove(const swcl_belfry *belfry) {
  AcquireSRWLockExclusive(&lock);
  swcl_belfry **link = &belfries;
  while (*link && *link != belfry) link = &(*link)->next;
  if (*link) *link = belfry->next;
  ReleaseSRWLockExclusive(&lock);
}

static HANDLE semaphore_of(const swcl_bell *bell) {
  HANDLE found = NULL;
  AcquireSRWLockShared(&lock);
  for (const swcl_belfry *belfry = belfries; belfry; belfry = belfry->next) {
    uintptr_t offset = (uintptr_t)bell - (uintptr_t)belfry->memory;
    if (offset < belfry->size) found = belfry->bells[offset / sizeof *bell % SWCL_BELLS];
  }
  ReleaseSRWLockShared(&lock);
  return found;
}

// A ring that nobody waits for ends a later sleep early, which the callers allow for.
void swcl_bell_ring(swcl_bell *bell) {
  ++*bell;
  ReleaseSemaphore(semaphore_of(bell), 1, NULL);
}

void swcl_bell_await(swcl_bell *bell, uint32_t read) {
  if (*bell == read) WaitForSingleObject(semaphore_of(bell), INFINITE);
}

void swcl_shared_memory_free(void *memory, size_t size) { (void)size, UnmapViewOfFile(memory); }

// An address that is no multiple of 64 KiB would be rounded down.
bool swcl_address_claim(uint64_t address, size_t size) {
  void *got = VirtualAlloc((void *)address, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (got && (uintptr_t)got != address) VirtualFree(got, 0, MEM_RELEASE);
  return got && (uintptr_t)got == address;
}

void swcl_address_release(uint64_t address, size_t size) {
  (void)size, VirtualFree((void *)address, 0, MEM_RELEASE);
}
