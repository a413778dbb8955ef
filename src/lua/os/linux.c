#include "lua/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool system_lock_file(FILE *file) {
  int descriptor = fileno(file);
  fcntl(descriptor, F_SETFD, FD_CLOEXEC); // or a child would keep the lock
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool system_may_write(FILE *file, size_t length) {
  struct stat info = {.st_mode = S_IFREG};
  struct rlimit limit;
  if (file) fstat(fileno(file), &info);
  return !S_ISREG(info.st_mode) || getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
         (uint64_t)info.st_size + length <= limit.rlim_cur;
}

bool system_is_terminal(FILE *file) { return isatty(fileno(file)); }

const char *const system_blank_file = NULL;

int system_redirect(FILE *file, const char *path, const char *mode) {
  return (void)file, (void)path, (void)mode, ENOSYS;
}

bool system_thread_start(system_thread *thread, void *(*body)(void *), void *argument) {
  pthread_t started;
  if (pthread_create(&started, NULL, body, argument) != 0) return false;
  *thread = (system_thread)started;
  return true;
}

bool system_thread_has_ended(system_thread thread) {
  return pthread_tryjoin_np((pthread_t)thread, NULL) == 0;
}

void system_sleep(int milliseconds) {
  nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000L}, NULL);
}

int system_processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

int system_set_variable(const char *name, const char *value) {
  return (value ? setenv(name, value, 1) : unsetenv(name)) == 0 ? 0 : errno;
}

int system_exec(const char *const *words) {
  execvp(words[0], (char *const *)words);
  return errno;
}
