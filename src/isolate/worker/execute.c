// Runs one command: calls the driver or the command's own function, and keeps what that has made.
#include "isolate/worker/objects.h"
#include "isolate/worker/turns.h"
#include "loader/query.h"
#include "os/reserve.h"

#include <stdio.h>

// Yields a code, or the handle that the entry has made.
typedef intptr_t driver_call(const swcl_table *cl, const uint64_t *words);

#define AS_INTEGER(word) word
#define AS_POINTER(word) swcl_pointer(word)
#define AS_NONE(word) NULL
#define CLASS_OF(class, ...) AS_##class
#define ARGUMENT(index, parameter) CLASS_OF parameter(words[index])
#define SWCL_DRIVEN(name, entry, ...)                                                              \
  static intptr_t call_##name(const swcl_table *cl, const uint64_t *words) {                       \
    return (intptr_t)cl->entry(SWCL_EACH(ARGUMENT, __VA_ARGS__));                                  \
  }
#include "isolate/protocol/commands.def"

static const struct {
  driver_call *driver;
  swcl_status (*own)(swcl_job *job, swcl_error *error);
} functions[SWCL_OPERATION_COUNT] = {
#define SWCL_DRIVEN(name, ...) [SWCL_DO_##name].driver = call_##name,
#define SWCL_INTERNAL(name) [SWCL_DO_##name].own = swcl_worker_##name,
#include "isolate/protocol/commands.def"
};

static cl_int call_driver(swcl_job *job) {
  uint32_t operation = job->command.operation;
  intptr_t result = functions[operation].driver(job->subject.cl, job->words);
  if (swcl_signatures[operation].makes == SWCL_NOTHING) return (cl_int)result;
  cl_int code = job->code;
  job->made = swcl_pointer((uintptr_t)result);
  job->code = CL_SUCCESS;
  return code;
}

// A failed query is an ordinary answer, but an entry that the driver lacks is worth its message.
static swcl_status ask(swcl_job *job, uint64_t *answering, swcl_error *error) {
  enum { SIZE, VALUE, SIZE_RET };
  size_t size = 0;
  if (job->subject.type == SWCL_EVENT) swcl_flush_pending(job->worker); // or it might never end
  answering[SIZE] = answering[VALUE] = 0;
  answering[SIZE_RET] = (uintptr_t)&size;
  swcl_fault_clear();
  job->code = call_driver(job);
  if (swcl_fault_take(error)) return swcl_failure(error);
  if (job->code != CL_SUCCESS || !size) return SWCL_OK;
  char *value = size <= SWCL_MAX_ANSWER ? swcl_text_extend(&job->answer, size) : NULL;
  if (!value) return SWCL_NO_MEMORY(error);
  answering[SIZE] = size;
  answering[VALUE] = (uintptr_t)memset(value, 0, size);
  answering[SIZE_RET] = 0;
  job->code = call_driver(job);
  return SWCL_OK;
}

// For `event`, or else for what the command itself waits for.
static cl_int wait(swcl_job *job, const cl_event *event) {
  swcl_worker *worker = job->worker;
  swcl_flush_pending(worker);
  worker->shared->tail = worker->tail;
  bool left = !job->subject.serial && swcl_turn_leave(worker);
  cl_int code = event ? job->subject.cl->clWaitForEvents(1, event) : call_driver(job);
  if (left) swcl_turn_return(worker);
  if (code == CL_SUCCESS) swcl_twin_note_wait(job);
  return code;
}

static swcl_status perform(swcl_job *job, swcl_error *error) {
  uint32_t operation = job->command.operation;
  const swcl_signature *signature = &swcl_signatures[operation];
  if (functions[operation].own) return functions[operation].own(job, error);
  if (signature->traits & SWCL_ASKS) return ask(job, &job->words[signature->count - 3], error);
  cl_int code = signature->traits & SWCL_WAITS ? wait(job, NULL)
                : operation == SWCL_DO_clEnqueueNDRangeKernel &&
                        job->worker->objects[job->kernel].bad_argument
                    ? CL_INVALID_KERNEL_ARGS
                    : call_driver(job);
  return swcl_check(code, signature->routine, error);
}

static swcl_status perform_beside_reserve(swcl_job *job, swcl_error *error) {
  swcl_reserve reserve;
  swcl_status status = swcl_reserve_take(job->allocation, &reserve, error);
  if (status == SWCL_OK) status = perform(job, error);
  swcl_reserve_release(&reserve);
  job->credit = reserve.credit;
  return status;
}

// The host may wait for the command's event long after the failure has been reported.
static swcl_status pass_over(swcl_job *job, swcl_error *error) {
  if (!job->event) return SWCL_OK;
  return SWCL_CALL(job->subject.cl, error, clEnqueueMarkerWithWaitList, job->subject.handle, 0,
                   NULL, job->event);
}

static swcl_object made_by(const swcl_job *job, void *handle, swcl_object_type type) {
  const swcl_object *subject = &job->subject;
  swcl_object made = {handle,           subject->cl,
                      subject->watched, subject->serial,
                      subject->locks,   type == SWCL_CONTEXT ? handle : subject->context,
                      .type = type};
  if (type != SWCL_KERNEL) return made;
  bool cloned = subject->type == SWCL_KERNEL;
  snprintf(made.name, sizeof made.name, "%.*s", (int)sizeof made.name - 1,
           cloned ? subject->name : (const char *)swcl_pointer(job->words[1]));
  return made;
}

// The host, the watch and this wait may each want the event of a command that has been queued.
static swcl_status pass_event_on(swcl_job *job, swcl_error *error) {
  swcl_worker *worker = job->worker;
  const swcl_table *cl = job->subject.cl;
  const char *routine = swcl_routine_of(job->command.operation);
  cl_event event = job->new_event;
  cl_int code = job->blocking ? wait(job, &event) : CL_SUCCESS;
  bool watched = !job->blocking && job->subject.watched && job->command.flags & SWCL_WANTS_WATCH;
  if (watched && (!job->command.made || cl->clRetainEvent(event) == CL_SUCCESS))
    swcl_watch_add(&worker->watch, cl, event, routine, swcl_object_at(worker, job->kernel)->name);
  if (job->command.made)
    SWCL_TRY(swcl_object_keep(worker, job->command.made, made_by(job, event, SWCL_EVENT), error));
  else if (!watched)
    cl->clReleaseEvent(event);
  return swcl_check(code, routine, error);
}

// Without a reply, the host does not know that an argument is unset, and the kernel would run with
// the value before.
static void note_argument(const swcl_job *job, bool failed) {
  swcl_object *kernel = &job->worker->objects[job->kernel];
  uint32_t mark = (uint32_t)job->words[1] + 1;
  if (failed && !job->command.sequence) kernel->bad_argument = mark;
  if (!failed && kernel->bad_argument == mark) kernel->bad_argument = 0;
}

static void blame(const swcl_object *kernel, swcl_error *error) {
  char name[256] = "";
  kernel->cl->clGetKernelInfo(kernel->handle, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
  swcl_error_prefix(error, "kernel '%s': ", name);
}

swcl_status swcl_execute(swcl_job *job, swcl_error *error) {
  const swcl_signature *signature = &swcl_signatures[job->command.operation];
  SWCL_TRY(swcl_twin_choose(job, error));
  swcl_status status = swcl_decode(job, error);
  if (job->worker->abandoning && signature->traits & SWCL_CARRIES &&
      job->subject.type == SWCL_QUEUE)
    status = pass_over(job, error);
  else if (status == SWCL_OK)
    status =
        (job->command.flags & SWCL_WANTS_RESERVE ? perform_beside_reserve : perform)(job, error);
  if (job->kernel && signature->traits & SWCL_SETS_ARGUMENT) note_argument(job, status != SWCL_OK);
  if (status != SWCL_OK) {
    if (job->kernel) blame(swcl_object_at(job->worker, job->kernel), error);
    swcl_object_release(made_by(job, job->made, job->made ? signature->makes : SWCL_NOTHING));
    return status;
  }
  if (job->event) return pass_event_on(job, error);
  if (signature->makes == SWCL_NOTHING) return SWCL_OK;
  return swcl_object_keep(job->worker, job->command.made, made_by(job, job->made, signature->makes),
                          error);
}
