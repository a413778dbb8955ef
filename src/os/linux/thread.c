#include "os/thread.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(swcl_mutex), "a mutex needs more room");
_Static_assert(sizeof(pthread_rwlock_t) <= sizeof(swcl_rwlock), "a lock needs more room");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(swcl_condition), "a condition needs more room");
_Static_assert(sizeof(pthread_t) <= sizeof(swcl_thread), "a thread needs more room");

void swcl_mutex_init(swcl_mutex *mutex, bool recursive) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  if (recursive) pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init((pthread_mutex_t *)mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
}

void swcl_mutex_destroy(swcl_mutex *mutex) { pthread_mutex_destroy((pthread_mutex_t *)mutex); }
void swcl_mutex_lock(swcl_mutex *mutex) { pthread_mutex_lock((pthread_mutex_t *)mutex); }
bool swcl_mutex_try(swcl_mutex *mutex) { return !pthread_mutex_trylock((pthread_mutex_t *)mutex); }
void swcl_mutex_unlock(swcl_mutex *mutex) { pthread_mutex_unlock((pthread_mutex_t *)mutex); }

// PTHREAD_COND_INITIALIZER is all zeros in glibc, musl and bionic.
void swcl_condition_wait(swcl_condition *condition, swcl_mutex *mutex, int milliseconds) {
  if (milliseconds < 0) {
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
    return;
  }
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  int64_t nanoseconds = end.tv_nsec + (int64_t)milliseconds * 1000000;
  end.tv_sec += nanoseconds / 1000000000;
  end.tv_nsec = nanoseconds % 1000000000;
  pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, &end);
}

void swcl_condition_signal(swcl_condition *condition) {
  pthread_cond_broadcast((pthread_cond_t *)condition);
}

// A fault's signal stays unblocked, or no handler would see it.
bool swcl_thread_start(swcl_thread *thread, void *(*body)(void *), void *argument) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  int problem = pthread_create((pthread_t *)thread, NULL, body, argument);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return problem == 0;
}

void swcl_thread_join(swcl_thread *thread) { pthread_join(*(pthread_t *)thread, NULL); }
void swcl_thread_detach(swcl_thread *thread) { pthread_detach(*(pthread_t *)thread); }

// So is PTHREAD_RWLOCK_INITIALIZER.
void swcl_rwlock_lock(swcl_rwlock *lock, swcl_rwlock_role role) {
  if (role == SWCL_WRITER)
    pthread_rwlock_wrlock((pthread_rwlock_t *)lock);
  else
    pthread_rwlock_rdlock((pthread_rwlock_t *)lock);
}

void swcl_rwlock_unlock(swcl_rwlock *lock, swcl_rwlock_role role) {
  (void)role;
  pthread_rwlock_unlock((pthread_rwlock_t *)lock);
}

bool swcl_rwlock_reset(swcl_rwlock *lock) {
  bool written = pthread_rwlock_tryrdlock((pthread_rwlock_t *)lock) != 0;
  if (!written) pthread_rwlock_unlock((pthread_rwlock_t *)lock);
  pthread_rwlock_init((pthread_rwlock_t *)lock, NULL);
  return written;
}

int swcl_processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void swcl_yield(void) { sched_yield(); }

static void (*exit_hook)(void);

static void run_with_thread(void *unused) { (void)unused, exit_hook(); }

// Exit handlers run newest first, and LLVM registers more whenever it first runs a pass; so ours
// may come too late. The destructors of the exiting thread run before any of them.
static bool hook_main_thread(void) {
  typedef int registrar(void (*destructor)(void *), void *object, void *address_in_library);
  if (syscall(SYS_gettid) != getpid()) return false;
  registrar *add = (registrar *)dlsym(RTLD_DEFAULT, "__cxa_thread_atexit_impl");
  return add && add(run_with_thread, NULL, (void *)&exit_hook) == 0;
}

void swcl_before_exit(void (*hook)(void)) {
  static bool has_handler, has_destructor;
  if (!exit_hook) exit_hook = hook;
  if (!has_handler) has_handler = atexit(hook) == 0;
  if (!has_destructor) has_destructor = hook_main_thread();
}
