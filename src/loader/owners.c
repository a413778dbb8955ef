#include "loader/owners.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

_Atomic(const swcl_route *) swcl_shortcuts[SWCL_SHORTCUTS];
atomic_uint swcl_detours;
const char swcl_isolated_mark;

// Both lists only grow, at their heads, and so are read without a lock.
static _Atomic(swcl_route *) routes;
static _Atomic(struct opaque_table *) opaque_tables;
struct opaque_table {
  const swcl_table *table;
  struct opaque_table *next;
};

// A note outlives its handle: OpenCL keeps a released object alive for as long as others need it,
// and does not say when that ends. It is replaced when the same number is given out again.
typedef struct {
  const void *handle;
  const swcl_table *table;
} note;

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static void *notes;

static int compare(const void *a, const void *b) {
  uintptr_t x = (uintptr_t)((const note *)a)->handle, y = (uintptr_t)((const note *)b)->handle;
  return (x > y) - (x < y);
}

static note *find_note(const void *handle) {
  note **found = tfind(&(note){.handle = handle}, &notes, compare);
  return found ? *found : NULL;
}

static bool is_opaque(const swcl_table *table) {
  const struct opaque_table *known = opaque_tables;
  while (known && known->table != table) known = known->next;
  return known != NULL;
}

void swcl_owners_note(const void *handle, const swcl_table *table) {
  if (!handle || !opaque_tables) return;
  if (!is_opaque(table)) table = NULL;
  pthread_rwlock_wrlock(&lock);
  note *known = find_note(handle);
  if (known) {
    known->table = table;
  } else if (table && (known = malloc(sizeof *known))) {
    *known = (note){handle, table};
    if (!tsearch(known, &notes, compare)) free(known);
  }
  pthread_rwlock_unlock(&lock);
}

static bool add_opaque(const swcl_platform *platform) {
  struct opaque_table *added = malloc(sizeof *added);
  if (!added) return false;
  *added = (struct opaque_table){platform->cl, opaque_tables};
  swcl_detours++;
  opaque_tables = added;
  return true;
}

static bool add_route(const swcl_platform *platform) {
  const cl_icd_dispatch *dispatch = *(const cl_icd_dispatch *const *)platform->id;
  if (swcl_dispatch_is_tagged(dispatch)) return true;
  swcl_route *added = malloc(sizeof *added);
  if (!added) return false;
  *added = (swcl_route){dispatch, *platform->cl, routes};
  routes = added;
  if (!swcl_shortcuts[swcl_shortcut_slot(dispatch)])
    swcl_shortcuts[swcl_shortcut_slot(dispatch)] = added;
  return true;
}

bool swcl_owners_add(const swcl_runtime *runtime, bool opaque) {
  for (size_t i = 0; i < runtime->platform_count; i++) {
    const swcl_platform *platform = &runtime->platforms[i];
    if (!(opaque ? add_opaque : add_route)(platform)) return false;
    swcl_owners_note(platform->id, platform->cl);
  }
  for (size_t i = 0; i < runtime->device_count; i++)
    swcl_owners_note(runtime->devices[i].id, runtime->devices[i].platform->cl);
  return true;
}

static const swcl_table *noted_table(const void *handle) {
  if (!opaque_tables) return NULL;
  pthread_rwlock_rdlock(&lock);
  const note *known = find_note(handle);
  const swcl_table *table = known ? known->table : NULL;
  pthread_rwlock_unlock(&lock);
  return table;
}

static bool may_be_pointer(const void *word) {
  return (uintptr_t)word >= 4096 && (uintptr_t)word % sizeof word == 0;
}

swcl_owner swcl_owner_of(const void *handle) {
  const swcl_table *noted = noted_table(handle);
  if (noted || !may_be_pointer(handle)) return (swcl_owner){.table = noted};
  const void *const *words = handle;
  for (const swcl_route *route = routes; route; route = route->next)
    if (route->dispatch == words[0]) return (swcl_owner){.table = &route->table};
  if (!may_be_pointer(words[0])) return (swcl_owner){0};
  if (*(const void *const *)words[0] == &swcl_isolated_mark)
    return (swcl_owner){.table = ((const swcl_runtime *)words[0])->platforms[0].cl};
  return (swcl_owner){.dispatch = words[swcl_dispatch_is_tagged(words[0]) ? 1 : 0]};
}
