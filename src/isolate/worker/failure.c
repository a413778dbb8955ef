// What the worker does about a command that has failed.
#include "isolate/worker/worker.h"

#include <stdio.h>

// Later commands still run, as they would in the host's own process: to drop a write that has
// already returned would leave stale data in a healthy array.
void swcl_defer_failure(swcl_worker *worker, uint32_t operation, const swcl_error *error) {
  swcl_object_type makes = swcl_signatures[operation].makes;
  bool is_cause = error->code || error->kind == SWCL_MEMORY; // and not a missing object's effect
  bool refused = is_cause && (makes == SWCL_PROGRAM || makes == SWCL_KERNEL); // a promise's
  bool abandons = refused || operation == SWCL_DO_ABANDON;
  worker->lacks_buffer |= makes == SWCL_MEMORY_OBJECT;
  if (is_cause) snprintf(worker->last_cause, sizeof worker->last_cause, "%.255s", error->message);
  if (worker->deferred.kind == SWCL_OK) {
    worker->deferred = *error;
    worker->deferred_operation = operation;
    // Callers answer other kinds by trying again, which here would succeed and hide the failure.
    worker->deferred.kind = SWCL_DEVICE;
    swcl_error_prefix(&worker->deferred, "an earlier command did not run: ");
  } else if (abandons && !worker->abandoning) {
    swcl_error_append(&worker->deferred, "\nNor did any kernel or copy after this: %s",
                      error->message);
  }
  if (refused) worker->deferred_operation = SWCL_DO_LOAD; // see `refusals` in ../state.h
  worker->abandoning |= abandons;
}

// NVIDIA's driver answers clFinish on a ruined context with CL_INVALID_COMMAND_QUEUE.
static bool blames_caller(cl_int code) {
  return code < CL_OUT_OF_HOST_MEMORY && code >= CL_MAX_SIZE_RESTRICTION_EXCEEDED &&
         code != CL_INVALID_COMMAND_QUEUE && code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

// It uses a queue of its own, because the host's may be waiting for a user event.
static cl_int try_beside(const swcl_object *object) {
  const swcl_table *cl = object->cl;
  cl_context context = NULL;
  cl_device_id device = NULL;
  cl_int code = cl->clGetCommandQueueInfo(object->handle, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                          &context, NULL);
  if (!code)
    code = cl->clGetCommandQueueInfo(object->handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                                     NULL);
  cl_command_queue queue = code ? NULL : cl->clCreateCommandQueue(context, device, 0, &code);
  cl_mem buffer = code ? NULL : cl->clCreateBuffer(context, CL_MEM_READ_WRITE, 4, NULL, &code);
  if (!code) code = cl->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, "ping", 0, NULL, NULL);
  if (!code) code = cl->clFinish(queue);
  if (buffer) cl->clReleaseMemObject(buffer);
  if (queue) cl->clReleaseCommandQueue(queue);
  return code;
}

// After a kernel faults, NVIDIA's driver fails every call on the context for as long as it lives.
bool swcl_driver_still_works(const swcl_worker *worker, cl_int code) {
  if (worker->lacks_buffer) return false;
  if (blames_caller(code)) return true;
  for (size_t i = 0; i < worker->capacity; i++) {
    const swcl_object *queue = &worker->objects[i];
    code = queue->handle && queue->type == SWCL_QUEUE ? try_beside(queue) : CL_SUCCESS;
    if (code != CL_SUCCESS && code != CL_MEM_OBJECT_ALLOCATION_FAILURE &&
        code != CL_OUT_OF_HOST_MEMORY)
      return false;
  }
  return true;
}
