// On NVIDIA, a queue that can time its commands takes twice as long to read a few bytes, even if
// nobody asks for their times. So such a queue of our own layers has a twin that cannot. Commands
// go to the twin from the end of a wait until one of them needs the timer.
#include "isolate/worker/objects.h"

static bool is_served_by_twin(const swcl_command *command) {
  if (command->made && !(command->flags & SWCL_UNTIMED)) return false;
  switch (command->operation) {
  case SWCL_DO_clEnqueueNDRangeKernel:
  case SWCL_DO_clEnqueueReadBuffer:
  case SWCL_DO_clEnqueueWriteBuffer:
  case SWCL_DO_clEnqueueCopyBuffer:
  case SWCL_DO_clEnqueueFillBuffer:
  case SWCL_DO_clFinish: return true;
  default: return false;
  }
}

static void swap(swcl_object *queue) {
  void *other = queue->twin;
  queue->twin = queue->handle;
  queue->handle = other;
  queue->is_untimed = !queue->is_untimed;
}

static cl_int follow_twin(const swcl_object *queue) {
  const swcl_table *cl = queue->cl;
  cl_event last = NULL;
  cl_int code = cl->clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, &last);
  if (code == CL_SUCCESS) code = cl->clFlush(queue->handle);
  if (code == CL_SUCCESS) code = cl->clEnqueueBarrierWithWaitList(queue->twin, 1, &last, NULL);
  if (last) cl->clReleaseEvent(last);
  return code;
}

swcl_status swcl_twin_choose(swcl_job *job, swcl_error *error) {
  const swcl_signature *signature = &swcl_signatures[job->command.operation];
  job->queue = 0;
  if (signature->parameters[0].type != SWCL_QUEUE || job->payload.failed) return SWCL_OK;
  uint32_t number = (uint32_t) * (const uint64_t *)job->payload.data;
  if (!swcl_object_at(job->worker, number)->locks) return SWCL_OK;
  swcl_object *queue = &job->worker->objects[number];
  if (queue->is_untimed && !is_served_by_twin(&job->command)) {
    if (queue->commands != queue->ended)
      SWCL_TRY(swcl_check(follow_twin(queue), "clEnqueueBarrierWithWaitList", error));
    swap(queue);
  }
  job->queue = number;
  job->place = ++queue->commands;
  return SWCL_OK;
}

static cl_command_queue make_twin(const swcl_object *queue) {
  const swcl_table *cl = queue->cl;
  cl_command_queue_properties properties = 0;
  cl_device_id device = NULL;
  cl->clGetCommandQueueInfo(queue->handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                            NULL);
  cl->clGetCommandQueueInfo(queue->handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
  if (properties != CL_QUEUE_PROFILING_ENABLE || !device) return NULL;
  return cl->clCreateCommandQueue(queue->context, device, 0, &(cl_int){0});
}

void swcl_twin_note_wait(const swcl_job *job) {
  if (!job->queue || !(job->command.flags & SWCL_WANTS_WATCH)) return;
  swcl_object *queue = &job->worker->objects[job->queue];
  // Another thread may have queued more, or released the queue, during the wait.
  if (queue->handle != job->subject.handle || queue->commands != job->place) return;
  queue->ended = queue->commands;
  if (queue->is_untimed || job->command.operation != SWCL_DO_clEnqueueReadBuffer) return;
  if (!queue->twin) queue->twin = make_twin(queue);
  if (queue->twin) swap(queue);
}
