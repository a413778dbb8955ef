#include "device/exit.h"

#include "os/fork.h"
#include "os/thread.h"

static swcl_mutex lock;
static swcl_device *watched;

static void forget_parents(void) {
  swcl_mutex_init(&lock, false);
  watched = NULL;
}

__attribute__((constructor)) static void watch_forks(void) {
  swcl_mutex_init(&lock, false);
  swcl_after_fork(forget_parents);
}

// Waits for no lock: its holder may be a thread that is stuck.
static void finish_all(void) {
  swcl_background_stop_all();
  if (!swcl_mutex_try(&lock)) return;
  for (swcl_device *device = watched; device; device = device->next_watched) {
    if (!swcl_mutex_try(device->lock)) continue;
    for (swcl_queue *queue = device->queues; queue; queue = queue->next) {
      device->cl->clFinish(queue->id);
      swcl_tap_read(&queue->tap);
    }
    swcl_mutex_unlock(device->lock);
  }
  swcl_mutex_unlock(&lock);
}

void swcl_exit_prepare(void) {
  swcl_mutex_lock(&lock);
  swcl_before_exit(finish_all);
  swcl_mutex_unlock(&lock);
}

void swcl_exit_watch(swcl_device *device) {
  swcl_exit_prepare();
  swcl_mutex_lock(&lock);
  device->next_watched = watched;
  watched = device;
  swcl_mutex_unlock(&lock);
}

void swcl_exit_forget(swcl_device *device) {
  swcl_mutex_lock(&lock);
  swcl_device **link = &watched;
  while (*link && *link != device) link = &(*link)->next_watched;
  if (*link) *link = device->next_watched;
  swcl_mutex_unlock(&lock);
}
