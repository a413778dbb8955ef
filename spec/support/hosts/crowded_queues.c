// crowded_queues RUNTIME: threads add to one number on an isolated device, each through a queue of
// its own, with new kernels of ours and with programs that they build in the background. They do so
// twice, the second time in a profile. It prints the number, and the profile's count of launches.
#include "must.h"

#include <pthread.h>
#include <switchcl/array.h>
#include <switchcl/profile.h>
#include <switchcl/queue.h>

enum { THREADS = 3, ROUNDS = 5 };

static swcl_device *device;
static swcl_array *total;

static void add_by_expression(int amount) {
  char text[32];
  swcl_expression *expression = NULL;
  snprintf(text, sizeof text, "x = x + %d", amount);
  MUST(swcl_expression_parse(text, strlen(text), &expression, &error));
  MUST(swcl_expression_run(expression, &(swcl_operand){.array = total}, 1, &(swcl_array *){0},
                           &error));
  swcl_expression_release(expression);
}

static void add_by_program(swcl_pending_build *build) {
  swcl_program *program = NULL;
  swcl_kernel *kernel = NULL;
  MUST(swcl_pending_build_wait(build, &program, &error));
  MUST(swcl_kernel_create(program, "k", &kernel, &error));
  MUST(swcl_kernel_launch(kernel, &(swcl_range){.rank = 1, .global = {1}},
                          &(swcl_argument){.kind = SWCL_ARG_ARRAY, .array = total}, 1, NULL,
                          &error));
  swcl_kernel_release(kernel);
  swcl_program_release(program);
}

static void work(void *amount) {
  static const char source[] = "kernel void k(global int *x) { *x += 1000; }";
  swcl_pending_build *build = NULL;
  MUST(swcl_program_build_later(device, source, strlen(source), NULL, &build, &error));
  for (int round = 0; round < ROUNDS; round++) {
    int32_t seen = 0;
    swcl_event *read = NULL;
    add_by_expression(*(int *)amount);
    MUST(swcl_array_read_later(total, &seen, sizeof seen, &read, &error));
    MUST(swcl_event_wait(read, &error));
    swcl_event_release(read);
    if (seen < (round + 1) * *(int *)amount) printf("only %d in round %d\n", seen, round);
  }
  add_by_program(build);
  swcl_pending_build_release(build);
}

static void *work_on_new_queue(void *amount) {
  swcl_queue *queue = NULL;
  MUST(swcl_queue_create(device, &queue, &error));
  swcl_queue_run(queue, work, amount);
  swcl_queue_release(queue);
  return NULL;
}

static void run_threads(void) {
  static int amounts[THREADS] = {1, 2, 3};
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], NULL, work_on_new_queue, &amounts[i]) != 0) exit(2);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

int main(int count, char **words) {
  int32_t sum = 0;
  uint64_t launches = 0;
  swcl_profile *profile = NULL;
  if (count != 2) return 2;
  MUST(swcl_device_open(words[1], 0, &(swcl_runtime_options){.isolate = true}, &device, &error));
  MUST(swcl_array_create(device, SWCL_I32, 0, NULL, &total, &error));
  MUST(swcl_array_write(total, &sum, sizeof sum, &error));
  run_threads();
  MUST(swcl_profile_begin(&profile, &error));
  run_threads();
  MUST(swcl_array_read(total, &sum, sizeof sum, &error));
  MUST(swcl_profile_end(profile, &error));
  const swcl_profile_row *row;
  for (size_t i = 0; (row = swcl_profile_row_at(profile, i)); i++)
    if (strcmp(row->kind, "kernel") == 0) launches += row->calls;
  printf("%d after %d launches\n", sum, (int)launches);
  swcl_profile_release(profile);
  swcl_array_release(total);
  swcl_device_release(device);
}
