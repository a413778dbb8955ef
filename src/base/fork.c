#include "base/fork.h"

#include <pthread.h>

static unsigned generation;

static void count_fork(void) { generation++; }

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, count_fork);
}

unsigned swcl_fork_generation(void) { return generation; }
