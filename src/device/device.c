#include "device/device.h"

#include "device/exit.h"
#include "device/first_run.h"
#include "loader/context.h"
#include "loader/route.h"
#include "loader/trace.h"
#include "os/fork.h"
#include "os/signals.h"
#include "runtime/merit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local const swcl_choice *swcl_choices;

static swcl_status describe(swcl_device *device, size_t number, const swcl_runtime_options *options,
                            swcl_error *error) {
  swcl_device_description *about = &device->about;
  const swcl_runtime *runtime = device->runtime;
  SWCL_TRY(swcl_device_info_read(&runtime->devices[number - 1], &about->info, error));
  SWCL_TRY(swcl_traits_read(&runtime->devices[number - 1], &about->info, &device->traits, error));
  // Without 64-bit integers, our kernels count elements in an int.
  if (!device->traits.int64 && about->info.max_allocation > 1 << 30)
    about->info.max_allocation = 1 << 30;
  device->rate = swcl_device_rate(&about->info);
  swcl_strings_add(&device->strings, "%s device %zu (%s)", runtime->name, number, about->info.name);
  swcl_strings_add(&device->strings, "%s", runtime->name);
  swcl_strings_add(&device->strings, "%s%s", runtime->path, runtime->server ? runtime->server : "");
  for (const char *const *env = options->env; env && *env; env++)
    swcl_strings_add(&device->env, "%s", *env);
  if (device->strings.failed || device->env.failed) return SWCL_NO_MEMORY(error);
  about->label = device->strings.items[0];
  about->runtime = device->strings.items[1];
  about->path = device->strings.items[2];
  about->number = number;
  about->options = *options;
  about->options.env = (const char *const *)device->env.items;
  swcl_hash_put(&device->identity, about->info.platform);
  swcl_hash_put(&device->identity, about->info.name);
  swcl_hash_put(&device->identity, about->info.version);
  swcl_hash_put(&device->identity, about->info.driver);
  return SWCL_OK;
}

static bool is_oclgrind_in_process(const swcl_device *device) {
  return !device->about.options.isolate && swcl_is_oclgrind(&device->about.info);
}

swcl_status swcl_device_add_queue(swcl_device *device, cl_command_queue given, swcl_queue **result,
                                  swcl_error *error) {
  const swcl_table *cl = device->cl;
  cl_int code = given ? cl->clRetainCommandQueue(given) : CL_SUCCESS;
  cl_command_queue id = given ? given
                              : cl->clCreateCommandQueue(device->context, device->id,
                                                         CL_QUEUE_PROFILING_ENABLE, &code);
  SWCL_TRY(swcl_check(code, given ? "clRetainCommandQueue" : "clCreateCommandQueue", error));
  swcl_queue *queue = calloc(1, sizeof *queue), **end = &device->queues;
  if (!queue) {
    cl->clReleaseCommandQueue(id);
    return SWCL_NO_MEMORY(error);
  }
  for (; *end; end = &(*end)->next) queue->number++;
  *result = *end = queue;
  queue->cl = cl;
  queue->id = id;
  queue->device = device;
  queue->first = device->queues;
  queue->tap = (swcl_tap){cl,
                          id,
                          device,
                          device->about.label,
                          queue->number + 1,
                          .has_timer = device->about.info.has_timer,
                          .breaks_at_exit = is_oclgrind_in_process(device)};
  queue->has_wait_lists = device->traits.fills; // both came with OpenCL 1.2
  queue->watches =
      !device->about.options.isolate && swcl_needs_watching(device->about.info.platform);
  return SWCL_OK;
}

static swcl_status add_first_queue(swcl_device *device, cl_command_queue given, swcl_error *error) {
  SWCL_TRY(swcl_device_add_queue(device, given, &device->queue, error));
  device->turn_of = device->queue;
  device->queue_count = 1;
  return SWCL_OK;
}

static swcl_status connect(swcl_device *device, cl_platform_id platform, swcl_error *error) {
  swcl_signals_save();
  swcl_status status =
      swcl_context_create(device->cl, platform, device->id, &device->context, error);
  swcl_signals_restore(false);
  SWCL_TRY(status);
  return add_first_queue(device, NULL, error);
}

static swcl_status join(swcl_device *device, const swcl_host_queue *given, swcl_error *error) {
  if (!(given->properties & CL_QUEUE_PROFILING_ENABLE)) device->about.info.has_timer = false;
  SWCL_TRY(SWCL_CALL(device->cl, error, clRetainContext, given->context));
  device->context = given->context;
  return add_first_queue(device, given->queue, error);
}

static swcl_mutex oclgrind_lock;
static void init_oclgrind_lock(void) { swcl_mutex_init(&oclgrind_lock, true); }

// A forked child does not have the thread that held it.
__attribute__((constructor)) static void make_oclgrind_lock(void) {
  init_oclgrind_lock();
  swcl_after_fork(init_oclgrind_lock);
}

// Oclgrind is not thread-safe even between contexts: kernels that run at once skip work-groups. So
// its devices in this process, from both of its libraries, take turns.
static void choose_lock(swcl_device *device) {
  swcl_mutex_init(&device->own_lock, true);
  device->lock = is_oclgrind_in_process(device) ? &oclgrind_lock : &device->own_lock;
}

swcl_status swcl_device_create(swcl_runtime *runtime, size_t number,
                               const swcl_runtime_options *options, const swcl_host_queue *given,
                               swcl_device **result, swcl_error *error) {
  swcl_device *device = calloc(1, sizeof *device);
  if (!device) {
    runtime->close(runtime);
    return SWCL_NO_MEMORY(error);
  }
  const swcl_device_ref *ref = &runtime->devices[number - 1];
  device->references = 1;
  device->fork_generation = swcl_fork_generation();
  device->runtime = runtime;
  if (options->isolate) runtime->prechecked = true;
  device->cl = swcl_tracing ? swcl_routed() : ref->platform->cl;
  device->id = ref->id;
  swcl_status status = describe(device, number, options, error);
  choose_lock(device);
  if (status == SWCL_OK) swcl_first_run_prepare(device);
  if (status == SWCL_OK)
    status =
        SWCL_WITH(device, error,
                  given ? join(device, given, error) : connect(device, ref->platform->id, error));
  if (status == SWCL_OK && !options->isolate && !is_oclgrind_in_process(device))
    swcl_exit_watch(device);
  if (status == SWCL_OK)
    *result = device;
  else
    swcl_device_release(device);
  return status;
}

bool swcl_device_is_inherited(const swcl_device *device) {
  return device->fork_generation != swcl_fork_generation();
}

static swcl_queue *current_queue(const swcl_device *device) {
  for (const swcl_choice *choice = swcl_choices; choice; choice = choice->outer)
    if (choice->queue->device == device) return choice->queue;
  return device->queues;
}

swcl_status swcl_device_enter(swcl_device *device, swcl_error *error) {
  if (swcl_device_is_inherited(device))
    return SWCL_FAIL(error, SWCL_LOST,
                     "%s belongs to the process that this one was forked from; open a new device",
                     device->about.label);
  swcl_mutex_lock(device->lock);
  if (device->closed)
    return swcl_device_leave(
        device, SWCL_FAIL(error, SWCL_CLOSED, "%s has been closed", device->about.label));
  if (device->epoch != device->runtime->epoch) {
    for (swcl_queue *queue = device->queues; queue; queue = queue->next) swcl_queue_reset(queue);
    swcl_attachments_reset(device->attachments, device);
    device->epoch = device->runtime->epoch;
  }
  if (device->queues && device->queues->next) device->queue = current_queue(device);
  return SWCL_OK;
}

swcl_status swcl_device_drain(swcl_device *device, swcl_error *error) {
  for (swcl_queue *queue = device->queues; queue; queue = queue->next)
    SWCL_TRY(swcl_queue_finish(queue, error));
  return SWCL_OK;
}

void swcl_device_empty_pools(swcl_device *device) {
  for (swcl_queue *queue = device->queues; queue; queue = queue->next) swcl_queue_empty_pool(queue);
}

// A driver that allocates at first use runs out in a launch or a transfer. The host then collects
// its garbage and repeats the call, so what it frees must reach the driver too.
void swcl_memory_ran_out(swcl_device *device) {
  swcl_device_empty_pools(device);
  device->memory.scarce = true;
}

double swcl_device_set_patience(const swcl_device *device, double seconds) {
  double before = device->runtime->patience;
  // Devices share a runtime only in this process, where it is never held to a limit.
  if (device->about.options.isolate) device->runtime->patience = seconds;
  return before;
}

bool swcl_is_vector_cpu(const swcl_device *device) {
  const swcl_device_info *info = &device->about.info;
  return strcmp(info->type, "cpu") == 0 && info->vector_width > 1 && !swcl_is_llvmpipe(info);
}

swcl_status swcl_device_owns(const swcl_device *device, const swcl_device *owner, const char *what,
                             swcl_error *error) {
  if (device == owner) return SWCL_OK;
  bool twins = strcmp(device->about.label, owner->about.label) == 0;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "%s is on %s, but the rest is on %s%s; copy it across",
                   what, owner->about.label, device->about.label,
                   twins ? ", opened separately" : "");
}

// Nobody can see the results of queued work any more, except what it prints. So an isolated driver
// gets only a moment to finish, and an endless kernel does not keep the host from exiting. A worker
// that is to outlast the device, for the sake of pinned memory, must be left with nothing to do.
static void shut_down(swcl_device *device) {
  const swcl_table *cl = device->cl;
  swcl_exit_forget(device);
  if (device->prints || device->pinned_count || !device->about.options.isolate ||
      swcl_profiling()) {
    swcl_device_set_patience(device, device->prints ? 10 : 1);
    for (swcl_queue *queue = device->queues; queue; queue = queue->next) cl->clFinish(queue->id);
  }
  for (swcl_resource *resource = device->resources; resource; resource = resource->next)
    resource->drop(resource);
  device->resources = NULL;
  swcl_attachments_close(&device->attachments, device);
  for (swcl_queue *queue = device->queues; queue; queue = queue->next) {
    swcl_tap_close(&queue->tap);
    swcl_queue_reset(queue);
    free(queue->unheard);
    queue->unheard = NULL;
    cl->clReleaseCommandQueue(queue->id);
  }
  if (device->context) cl->clReleaseContext(device->context);
  if (!device->pinned_count) device->runtime->close(device->runtime);
  swcl_fault_clear();
}

void swcl_device_close(swcl_device *device) {
  if (!device || swcl_device_is_inherited(device)) return;
  swcl_background_stop(&device->background);
  swcl_mutex_lock(device->lock);
  if (!device->closed) shut_down(device);
  device->closed = true;
  swcl_mutex_unlock(device->lock);
}

void swcl_device_release(swcl_device *device) {
  if (!device || --device->references > 0 || swcl_device_is_inherited(device)) return;
  swcl_device_close(device);
  for (swcl_queue *queue; (queue = device->queues); free(queue)) device->queues = queue->next;
  swcl_mutex_destroy(&device->own_lock);
  swcl_strings_free(&device->strings);
  swcl_strings_free(&device->env);
  swcl_strings_free(&device->verdicts);
  free(device);
}

static swcl_status finish(swcl_device *device, swcl_error *error) {
  SWCL_TRY(swcl_device_drain(device, error));
  return swcl_device_reclaim(device, SWCL_WHILE_IDLE, error);
}

swcl_status swcl_device_finish(swcl_device *device, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(device, error, finish(device, error));
}

const swcl_device_description *swcl_device_describe(const swcl_device *device) {
  return &device->about;
}

bool swcl_device_is_closed(const swcl_device *device) { return device->closed; }

long swcl_device_process(swcl_device *device) {
  swcl_error ignored;
  if (swcl_device_enter(device, &ignored) != SWCL_OK) return 0;
  long process = device->runtime->process;
  swcl_device_leave(device, SWCL_OK);
  return process;
}

void swcl_device_output(swcl_device *device, char *text, size_t size) {
  swcl_error ignored;
  swcl_text output = {0};
  if (swcl_device_enter(device, &ignored) == SWCL_OK) {
    device->runtime->output(device->runtime, &output);
    swcl_device_leave(device, SWCL_OK);
  }
  snprintf(text, size, "%s", swcl_text_string(&output));
  swcl_text_free(&output);
}

void swcl_resource_attach(swcl_resource *resource, swcl_device *device,
                          void (*drop)(swcl_resource *)) {
  *resource = (swcl_resource){.device = device, .next = device->resources, .drop = drop};
  if (resource->next) resource->next->previous = resource;
  device->resources = resource;
  device->references++;
}

void swcl_resource_detach(swcl_resource *resource) {
  swcl_device *device = resource->device;
  swcl_error ignored;
  if (swcl_device_enter(device, &ignored) == SWCL_OK) {
    *(resource->previous ? &resource->previous->next : &device->resources) = resource->next;
    if (resource->next) resource->next->previous = resource->previous;
    resource->drop(resource);
    swcl_device_leave(device, SWCL_OK);
  }
  swcl_device_release(device);
}
