// Takes commands from the ring, and replies to them.
#include "isolate/worker/objects.h"
#include "isolate/worker/pocl_cache.h"
#include "isolate/worker/remote.h"
#include "isolate/worker/turns.h"
#include "os/environment.h"
#include "os/host.h"

#include <stdio.h>

static void reply_error(swcl_reply header, const swcl_error *error) {
  header.code = error->code > 0 ? 0 : error->code;
  header.kind = error->kind;
  swcl_reply_send(header, error->message, strlen(error->message));
}

// Standard output is the host's, and only for what kernels print: a banner would spoil its JSON.
static swcl_status load_quietly(swcl_worker *worker, const char *library, swcl_error *error) {
  swcl_output_divert(false);
  swcl_status status = swcl_driver_open("", library, NULL, &worker->runtime, error);
  fflush(stdout);
  swcl_output_restore();
  return status;
}

static bool greet(swcl_worker *worker, const char *library) {
  swcl_error error;
  if (load_quietly(worker, library, &error) || swcl_objects_begin(worker, &error)) {
    reply_error((swcl_reply){.sequence = 1}, &error);
    return false;
  }
  swcl_pocl_cache_tidy();
  swcl_regions_begin(worker);
  const swcl_runtime *runtime = worker->runtime;
  static swcl_greeting greeting;
  greeting.process = (int32_t)swcl_process_id();
  greeting.platform_count = (uint32_t)runtime->platform_count;
  greeting.device_count = (uint32_t)runtime->device_count;
  greeting.window = (uintptr_t)worker->shared->window;
  _Static_assert(sizeof greeting.platform_of == SWCL_MAX_DEVICES, "one byte for each device");
  for (size_t i = 0; i < runtime->device_count; i++)
    greeting.platform_of[i] = (uint8_t)(runtime->devices[i].platform - runtime->platforms);
  swcl_reply_send((swcl_reply){.sequence = 1}, &greeting, sizeof greeting);
  return true;
}

// What a wait must do before it replies. It reports a failure that was kept, in place of its own.
static swcl_status end_wait(swcl_worker *worker, swcl_status status, uint32_t *operation,
                            swcl_error *error) {
  swcl_error failed;
  fflush(stdout);
  if (swcl_watch_check(&worker->watch, &failed) != SWCL_OK)
    swcl_defer_failure(worker, *operation, &failed);
  swcl_pocl_cache_seal_launched();
  if (worker->deferred.kind == SWCL_OK) return status;
  *error = worker->deferred;
  *operation = worker->deferred_operation;
  worker->deferred.kind = SWCL_OK;
  worker->abandoning = false;
  return swcl_failure(error);
}

static void run(swcl_job *job) {
  swcl_worker *worker = job->worker;
  uint32_t operation = job->command.operation;
  unsigned traits = swcl_signatures[operation].traits;
  swcl_error error;
  swcl_status status = swcl_execute(job, &error);
  if (status == SWCL_OK && job->answer.failed) status = SWCL_NO_MEMORY(&error);
  if (!job->command.sequence) {
    if (status != SWCL_OK) swcl_defer_failure(worker, operation, &error);
    return;
  }
  if (status == SWCL_OK && traits & SWCL_REPLIES_LATER) return;
  if (job->blocking || swcl_settles(operation)) swcl_settle(worker);
  cl_int own = status != SWCL_OK ? error.code : CL_SUCCESS;
  if (job->blocking || traits & SWCL_WAITS) status = end_wait(worker, status, &operation, &error);
  if (status != SWCL_OK && !swcl_driver_still_works(worker, own)) error.kind = SWCL_CRASH;
  swcl_reply header = {job->command.sequence,
                       job->code > 0 ? CL_INVALID_OPERATION : job->code,
                       SWCL_OK,
                       operation,
                       0,
                       job->credit};
  bool plain = !header.code && !header.credit && !job->answer.length;
  if (status != SWCL_OK)
    reply_error(header, &error);
  else if (!plain || !atomic_compare_exchange_strong(&worker->shared->awaited,
                                                     &(uint32_t){header.sequence}, 0))
    swcl_reply_send(header, job->answer.data, job->answer.length);
}

// Keeps a small text's memory for the next command.
static void clear(swcl_text *text) {
  if (text->failed || text->capacity > SWCL_CHUNK) swcl_text_free(text);
  swcl_text_truncate(text, 0);
}

// The payload is copied, so that the ring can move on during a wait.
static void take_command(swcl_job *job) {
  swcl_worker *worker = job->worker;
  swcl_shared *shared = worker->shared;
  const swcl_command *command = (swcl_command *)(shared->ring + worker->tail % SWCL_RING_SIZE);
  uint32_t operation = command->operation;
  bool runs = operation != SWCL_DO_SKIP && operation != SWCL_DO_APPEND;
  job->command = *command;
  if (runs && (worker->appended.length || worker->appended.failed)) {
    swcl_text_free(&job->payload);
    job->payload = worker->appended;
    worker->appended = (swcl_text){0};
  }
  if (operation != SWCL_DO_SKIP)
    swcl_text_add(runs ? &job->payload : &worker->appended, command + 1, command->length);
  worker->tail += swcl_command_size(command->length);
  if (runs) {
    atomic_store_explicit(&shared->doing, operation, memory_order_relaxed);
    run(job);
    atomic_store_explicit(&shared->doing, SWCL_DO_NOTHING, memory_order_relaxed);
    clear(&job->payload);
    clear(&job->answer);
  }
  shared->tail = worker->tail;
  // Waking the host for each small command would cost more than running it.
  if (shared->host_asleep && shared->head - worker->tail <= SWCL_RING_SIZE / 2 &&
      atomic_exchange(&shared->host_asleep, 0))
    swcl_reply_send((swcl_reply){0}, NULL, 0);
}

// It never returns: the supervisor ends this process when the host goes.
static void *serve(void *argument) {
  swcl_worker *worker = argument;
  swcl_job job = {.worker = worker};
  for (swcl_turn_take(worker);; swcl_turn_rest(worker)) {
    while (swcl_turn_goes_on(worker)) take_command(&job);
    swcl_flush_pending(worker);
    fflush(stdout);
  }
  return NULL;
}

int swcl_serve(const char *library) {
  static swcl_worker worker;
  worker.shared = swcl_host_memory(sizeof(swcl_shared), offsetof(swcl_shared, tail));
  swcl_end_with_server(&worker);
  if (!worker.shared || !greet(&worker, library)) return 1;
  swcl_turns_begin(&worker, serve);
  serve(&worker);
  return 0;
}
