// profiles CASE: the profiler's C interface. It prints nothing unless something is wrong.
#include "must.h"

#include <pthread.h>
#include <switchcl/profile.h>

#define CHECK(condition)                                                                           \
  ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

enum { THREADS = 3, ROUNDS = 10 };

static swcl_device *open_device(void) {
  swcl_device *device = NULL;
  MUST(swcl_device_open("oclgrind", 0, NULL, &device, &error));
  return device;
}

static uint64_t calls_of(const swcl_profile *profile, const char *kind, int line) {
  const swcl_profile_row *row;
  uint64_t calls = 0;
  for (size_t i = 0; (row = swcl_profile_row_at(profile, i)); i++)
    if (strcmp(row->kind, kind) == 0 && row->line == line) calls += row->calls;
  return calls;
}

static void *work(void *number) {
  int line = (int)(intptr_t)number;
  for (int round = 0; round < ROUNDS; round++) {
    swcl_profile *own = NULL;
    swcl_array *x = NULL;
    MUST(swcl_profile_begin(&own, &error));
    swcl_device *device = open_device();
    swcl_profile_label("step", true, "host.c", line);
    MUST(swcl_array_create(device, SWCL_I32, 0, NULL, &x, &error));
    MUST(swcl_array_fill(x, &(swcl_scalar){0}, &error));
    MUST(swcl_array_fill(x, &(swcl_scalar){0}, &error));
    swcl_profile_unlabel();
    swcl_array_release(x);
    swcl_device_release(device);
    CHECK(!swcl_profile_row_at(own, 0));
    if (round % 2) MUST(swcl_profile_end(own, &error));
    if (round % 2) CHECK(calls_of(own, "operation", line) == 1 && calls_of(own, "fill", line) == 2);
    swcl_profile_release(own);
  }
  return NULL;
}

static void threads(swcl_profile *profile) {
  pthread_t started[THREADS];
  for (intptr_t i = 0; i < THREADS; i++)
    CHECK(pthread_create(&started[i], NULL, work, (void *)(i + 1)) == 0);
  for (int i = 0; i < THREADS; i++) pthread_join(started[i], NULL);
  MUST(swcl_profile_end(profile, &error));
  MUST(swcl_profile_end(profile, &error));
  for (int line = 1; line <= THREADS; line++) CHECK(calls_of(profile, "fill", line) == 2 * ROUNDS);
  CHECK(swcl_profile_describe(profile)->untimed == 0);
}

// A wait is the cheapest record. Under a name that finds no room, its operation is dropped too.
static void limits(swcl_profile *profile) {
  enum { NAMES = 1 << 16, MORE = 100 };
  swcl_device *device = open_device();
  MUST(swcl_device_finish(device, &error)); // which takes one name
  for (int i = 1; i < NAMES + MORE; i++) {
    char name[16];
    snprintf(name, sizeof name, "%d", i);
    swcl_profile_label(name, true, NULL, 1);
    MUST(swcl_device_finish(device, &error));
  }
  swcl_profile_unlabel();
  for (int kept = 2 * NAMES - 1; kept < SWCL_PROFILE_MAX_RECORDS + MORE; kept++)
    MUST(swcl_device_finish(device, &error));
  MUST(swcl_profile_end(profile, &error));
  CHECK(calls_of(profile, "operation", 1) == NAMES - 1);
  CHECK(swcl_profile_describe(profile)->dropped == 3 * MORE);
  CHECK(strstr(swcl_profile_table(profile), "dropped for lack of room: 300."));
  swcl_device_release(device);
}

int main(int count, char **words) {
  swcl_profile *profile = NULL;
  CHECK(count == 2 && !swcl_profile_is_recording());
  MUST(swcl_profile_begin(&profile, &error));
  CHECK(swcl_profile_is_recording());
  (strcmp(words[1], "threads") == 0 ? threads : limits)(profile);
  CHECK(!swcl_profile_is_recording());
  swcl_profile_release(profile);
  return 0;
}
