// many_threads ISOLATE RUNTIME...: each runtime gets three threads, which all open it at once and
// run kernels, on their own device and on one that all of them share. Prints how many were right.
#include "must.h"

#include <pthread.h>
#include <stdatomic.h>

enum { EACH = 3, MOST = 24, ROUNDS = 3 };

static const char source[] = "kernel void k(global int *x) { *x += 42; }";
static swcl_runtime_options options;
static pthread_barrier_t barrier;
static swcl_device *_Atomic shared;
static atomic_int right;

static void *work(void *runtime) {
  swcl_device *own = NULL;
  pthread_barrier_wait(&barrier);
  MUST(swcl_device_open(runtime, 0, &options, &own, &error));
  shared = own;
  pthread_barrier_wait(&barrier);
  for (int i = 0; i < ROUNDS; i++)
    right += (must_run(own, source) == 42) + (must_run(shared, source) == 42);
  pthread_barrier_wait(&barrier);
  swcl_device_release(own);
  return NULL;
}

int main(int count, char **words) {
  pthread_t threads[MOST];
  int total = EACH * (count - 2);
  if (total < 1 || total > MOST) return 2;
  options.isolate = strcmp(words[1], "true") == 0;
  pthread_barrier_init(&barrier, NULL, (unsigned)total);
  for (int i = 0; i < total; i++) pthread_create(&threads[i], NULL, work, words[2 + i / EACH]);
  for (int i = 0; i < total; i++) pthread_join(threads[i], NULL);
  printf("%d of %d right\n", right, 2 * ROUNDS * total);
}
