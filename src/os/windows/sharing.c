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

// Windows releases only whole allocations, and starts each at a multiple of this.
enum { GRANULE = 64 << 10 };

bool swcl_address_claim(uint64_t address, size_t size) {
  if (address % GRANULE || !address) return false;
  size_t done = 0;
  while (done < size &&
         VirtualAlloc((void *)(address + done), GRANULE, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE))
    done += GRANULE;
  if (done < size) swcl_address_release(address, done);
  return done >= size;
}

void swcl_address_release(uint64_t address, size_t size) {
  for (size_t done = 0; done < size; done += GRANULE)
    VirtualFree((void *)(address + done), 0, MEM_RELEASE);
}
