#include "os/reserve.h"

#include "os/windows/system.h"

enum { MIB = 1 << 20, LEAST = 32 * MIB, RESERVE = 64 * MIB, PLENTY = 256 * MIB };

// Windows never overcommits. These pages are not touched, so they count only against its limit.
swcl_status swcl_reserve_take(uint64_t size, swcl_reserve *reserve, swcl_error *error) {
  *reserve = (swcl_reserve){0};
  for (size_t room = PLENTY; room >= LEAST; room /= 2) {
    char *start = VirtualAlloc(NULL, room, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!start) continue;
    size_t spare = room > RESERVE ? room - RESERVE : 0;
    if (spare) VirtualFree(start + RESERVE, spare, MEM_DECOMMIT);
    // Other processes share the limit, and may grow before the credit is spent.
    *reserve = (swcl_reserve){.mapping = start, .credit = size < spare ? (spare - size) / 4 : 0};
    return SWCL_OK;
  }
  return SWCL_FAIL(error, SWCL_MEMORY,
                   "the system has too little memory left for another array; close some");
}

void swcl_reserve_release(const swcl_reserve *reserve) {
  if (reserve->mapping) VirtualFree(reserve->mapping, 0, MEM_RELEASE);
}
