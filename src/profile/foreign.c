#include "profile/foreign.h"

#include "loader/fault.h"
#include "os/fork.h"

#include <stdlib.h>
#include <string.h>

// OpenCL does not say when a queue ends, so this stays, for the next that has the same handle.
typedef struct known {
  swcl_tap tap;
  char label[SWCL_PROFILE_MAX_NAME + 1];
  unsigned described; // in that recording
  struct known *next;
} known;

static _Atomic(known *) queues;
static _Thread_local const swcl_table *beneath;
static _Thread_local swcl_tap *current;

static known *find(cl_command_queue id) {
  known *found = queues;
  while (found && found->tap.id != id) found = found->next;
  return found;
}

static void forget_parents(void) { queues = NULL; }

// Mesa 22's rusticl reports no resolution, and makes its times up.
static bool describe(const swcl_table *cl, cl_command_queue id, known *about) {
  cl_device_id device = NULL;
  cl_command_queue_properties properties = 0;
  size_t resolution = 0;
  char name[1024] = "";
  bool is_queue = !cl->clGetCommandQueueInfo(id, CL_QUEUE_DEVICE, sizeof(void *), &device, NULL);
  if (is_queue) {
    cl->clGetCommandQueueInfo(id, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof resolution,
                        &resolution, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
  }
  swcl_fault_clear();
  about->tap.device = device;
  about->tap.has_timer = resolution && properties & CL_QUEUE_PROFILING_ENABLE;
  about->tap.breaks_at_exit = strstr(name, "Oclgrind");
  memcpy(about->label, name, sizeof about->label - 1);
  return is_queue;
}

static swcl_tap *tap_of(const swcl_table *cl, cl_command_queue id) {
  swcl_recording_lock();
  known *queue = find(id);
  bool is_described = queue && queue->described == swcl_recording_number;
  swcl_recording_unlock();
  if (is_described) return &queue->tap;
  known about = {0};
  if (!describe(cl, id, &about)) return NULL;
  swcl_recording *recording = swcl_recording_lock();
  if (!(queue = find(id)) && (queue = malloc(sizeof *queue))) {
    *queue = (known){.tap = {cl, id, .label = queue->label}, .next = queues};
    queues = queue;
  }
  if (!queue && recording) recording->dropped++;
  if (queue && queue->described != swcl_recording_number) {
    queue->described = swcl_recording_number;
    queue->tap.recording = 0;
    queue->tap.device = about.tap.device;
    queue->tap.has_timer = about.tap.has_timer;
    queue->tap.breaks_at_exit = about.tap.breaks_at_exit;
    memcpy(queue->label, about.label, sizeof about.label);
  }
  swcl_recording_unlock();
  return queue ? &queue->tap : NULL;
}

static cl_command_queue renew(cl_command_queue made) {
  swcl_recording_lock();
  known *earlier = find(made);
  if (earlier) earlier->described = 0;
  swcl_recording_unlock();
  return made;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties,
                                                 cl_int *code) {
  return renew(
      beneath->clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, code));
}

static cl_command_queue CL_API_CALL create_queue_with(cl_context context, cl_device_id device,
                                                      const cl_queue_properties *given,
                                                      cl_int *code) {
  cl_queue_properties timed[64] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
  const cl_queue_properties *next = given;
  bool has_flags = false;
  for (size_t count = 2; next && *next && count + 2 < SWCL_COUNT(timed); next += 2) {
    if (next[0] == CL_QUEUE_PROPERTIES && !has_flags) {
      timed[1] |= next[1];
      has_flags = true;
    } else {
      timed[count++] = next[0];
      timed[count++] = next[1];
    }
  }
  bool leaves_alone = (next && *next) || timed[1] & CL_QUEUE_ON_DEVICE;
  return renew(beneath->clCreateCommandQueueWithProperties(context, device,
                                                           leaves_alone ? given : timed, code));
}

// Events keep their queue and its context alive.
static cl_int CL_API_CALL release_queue(cl_command_queue id) {
  const swcl_table *cl = beneath;
  if (current && swcl_tap_read(current) != CL_SUCCESS) swcl_fault_clear();
  return cl->clReleaseCommandQueue(id);
}

static swcl_table tapped;

__attribute__((constructor)) static void make_table(void) {
  tapped = *swcl_tapped(NULL, NULL);
  tapped.clCreateCommandQueue = create_queue;
  tapped.clCreateCommandQueueWithProperties = create_queue_with;
  tapped.clReleaseCommandQueue = release_queue;
  swcl_after_fork(forget_parents);
}

const swcl_table *swcl_foreign_tapped(const swcl_table *inner, cl_command_queue queue) {
  if (swcl_is_in_tapped_call()) return inner;
  current = queue ? tap_of(inner, queue) : NULL;
  beneath = inner;
  swcl_tapped(inner, current);
  return &tapped;
}

void swcl_foreign_let_go(void) {
  for (known *queue = queues; queue; queue = queue->next) swcl_tap_close(&queue->tap);
}
