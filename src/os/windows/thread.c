#include "os/thread.h"

#include "os/windows/system.h"

#include <process.h>
#include <stdatomic.h>
#include <stdlib.h>

// As on Linux. Drivers compile on the calling thread, and a host's own default may be 1 MiB.
enum { STACK_SIZE = 8 << 20 };

// A critical section would always be recursive.
typedef struct __attribute__((may_alias)) {
  SRWLOCK lock;
  _Atomic DWORD holder;
  unsigned depth;
  bool recursive;
} lock_state;

_Static_assert(sizeof(lock_state) <= sizeof(swcl_mutex), "a mutex needs more room");

void swcl_mutex_init(swcl_mutex *mutex, bool recursive) {
  *(lock_state *)mutex = (lock_state){.recursive = recursive};
}

void swcl_mutex_destroy(swcl_mutex *mutex) { (void)mutex; }

static void note_holder(lock_state *self, DWORD thread, unsigned depth) {
  atomic_store_explicit(&self->holder, thread, memory_order_relaxed);
  self->depth = depth;
}

static bool take(lock_state *self, bool wait) {
  DWORD thread = GetCurrentThreadId();
  if (self->recursive && self->holder == thread) return self->depth++, true;
  if (wait)
    AcquireSRWLockExclusive(&self->lock);
  else if (!TryAcquireSRWLockExclusive(&self->lock))
    return false;
  note_holder(self, thread, 1);
  return true;
}

void swcl_mutex_lock(swcl_mutex *mutex) { take((lock_state *)mutex, true); }
bool swcl_mutex_try(swcl_mutex *mutex) { return take((lock_state *)mutex, false); }

void swcl_mutex_unlock(swcl_mutex *mutex) {
  lock_state *self = (lock_state *)mutex;
  if (--self->depth) return;
  note_holder(self, 0, 0);
  ReleaseSRWLockExclusive(&self->lock);
}

void swcl_condition_wait(swcl_condition *condition, swcl_mutex *mutex, int milliseconds) {
  lock_state *self = (lock_state *)mutex;
  unsigned depth = self->depth;
  note_holder(self, 0, 0);
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, &self->lock,
                            milliseconds < 0 ? INFINITE : (DWORD)milliseconds, 0);
  note_holder(self, GetCurrentThreadId(), depth);
}

void swcl_condition_signal(swcl_condition *condition) {
  WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

typedef struct {
  void *(*body)(void *);
  void *argument;
} errand;

static unsigned __stdcall run(void *given) {
  errand own = *(errand *)given;
  free(given);
  own.body(own.argument);
  return 0;
}

bool swcl_thread_start(swcl_thread *thread, void *(*body)(void *), void *argument) {
  errand *given = malloc(sizeof *given);
  if (!given) return false;
  *given = (errand){body, argument};
  uintptr_t started =
      _beginthreadex(NULL, STACK_SIZE, run, given, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (!started) free(given);
  thread->room[0] = started;
  return started != 0;
}

void swcl_thread_join(swcl_thread *thread) {
  WaitForSingleObject((HANDLE)thread->room[0], INFINITE);
  swcl_thread_detach(thread);
}

void swcl_thread_detach(swcl_thread *thread) { CloseHandle((HANDLE)thread->room[0]); }

void swcl_rwlock_lock(swcl_rwlock *lock, swcl_rwlock_role role) {
  (role == SWCL_WRITER ? AcquireSRWLockExclusive : AcquireSRWLockShared)((SRWLOCK *)lock);
}

void swcl_rwlock_unlock(swcl_rwlock *lock, swcl_rwlock_role role) {
  (role == SWCL_WRITER ? ReleaseSRWLockExclusive : ReleaseSRWLockShared)((SRWLOCK *)lock);
}

bool swcl_rwlock_reset(swcl_rwlock *lock) { return (void)lock, false; }

// The mask is empty if the process has threads in several groups of 64 processors.
int swcl_processors(void) {
  DWORD_PTR allowed = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  return allowed ? __builtin_popcountll(allowed)
                 : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void swcl_yield(void) { SwitchToThread(); }

// Windows ends all other threads before it runs any library's exit handlers. So no driver's thread
// can be upset by those, and a hook that waited for one would wait for ever.
void swcl_before_exit(void (*hook)(void)) { (void)hook; }
