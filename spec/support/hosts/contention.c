// contention RUNTIME: threads use one isolated device while its worker is killed, runtimes are
// listed, and at last the device is closed. Every call must give the right result or say why not.
#include "must.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { USERS = 3, KILLS = 2, ROUNDS = 12 }; // that must succeed on each worker

static swcl_device *device;
static swcl_kernel *kernel;
static atomic_int right, wrong;

static swcl_status add_once(int32_t *value, swcl_error *error) {
  swcl_array *x = NULL;
  swcl_event *event = NULL;
  double seconds = 0;
  swcl_status status = swcl_array_create(device, SWCL_I32, 0, NULL, &x, error);
  swcl_argument argument = {.kind = SWCL_ARG_ARRAY, .array = x};
  swcl_range range = {.rank = 1, .global = {1}};
  if (!status) status = swcl_array_write(x, value, sizeof *value, error);
  if (!status) status = swcl_kernel_launch(kernel, &range, &argument, 1, &event, error);
  if (!status) status = swcl_event_seconds(event, &seconds, error);
  if (!status) status = swcl_array_read(x, value, sizeof *value, error);
  swcl_event_release(event);
  swcl_array_release(x);
  return status;
}

static void *use(void *unused) {
  swcl_error error;
  for (swcl_status status = SWCL_OK; status != SWCL_CLOSED;) {
    int32_t before = right, value = before;
    char output[64];
    status = add_once(&value, &error);
    swcl_device_output(device, output, sizeof output);
    if (status == SWCL_OK && value == before + 1) {
      right++;
    } else if (status != SWCL_CRASH && status != SWCL_LOST && status != SWCL_CLOSED) {
      wrong++;
      puts(status ? error.message : "a wrong sum");
    }
  }
  return unused;
}

static void *list(void *unused) {
  swcl_survey *survey = NULL;
  MUST(swcl_survey_take(NULL, &survey, &error));
  swcl_survey_free(survey);
  return unused;
}

static void await_progress(void) {
  for (int goal = right + ROUNDS; right < goal && !wrong;) usleep(1000);
}

int main(int count, char **words) {
  static const char source[] = "kernel void k(global int *x) { ++*x; }";
  swcl_program *program = NULL;
  pthread_t threads[USERS + 2];
  if (count != 2) return 2;
  MUST(swcl_device_open(words[1], 0, &(swcl_runtime_options){.isolate = true}, &device, &error));
  MUST(swcl_program_build(device, source, strlen(source), NULL, &program, &error));
  MUST(swcl_kernel_create(program, "k", &kernel, &error));
  for (int i = 0; i < USERS + 2; i++)
    pthread_create(&threads[i], NULL, i < USERS ? use : list, NULL);
  for (int i = 0; i < KILLS; i++) {
    await_progress();
    long worker = swcl_device_process(device);
    if (worker <= 0 || kill((pid_t)worker, SIGKILL) != 0) wrong++;
  }
  await_progress();
  swcl_device_close(device);
  for (int i = 0; i < USERS + 2; i++) pthread_join(threads[i], NULL);
  swcl_kernel_release(kernel);
  swcl_program_release(program);
  swcl_device_release(device);
  printf("%d wrong\n", wrong);
}
