// Windows has no fork.
#include "os/fork.h"

#include "os/thread.h"

static swcl_mutex locks[SWCL_LOCK_COUNT];

// Before all other constructors, which may take the locks.
__attribute__((constructor(101))) static void make_locks(void) {
  for (int i = 0; i < SWCL_LOCK_COUNT; i++) swcl_mutex_init(&locks[i], true);
}

unsigned swcl_fork_generation(void) { return 0; }
void swcl_after_fork(void (*hook)(void)) { (void)hook; }
void swcl_lock(swcl_lock_name name) { swcl_mutex_lock(&locks[name]); }
void swcl_unlock(swcl_lock_name name) { swcl_mutex_unlock(&locks[name]); }
bool swcl_lock_was_abandoned(swcl_lock_name name) { return (void)name, false; }
