#include "device/queue.h"

#include <stdlib.h>

enum {
  // Drivers keep memory for each queued command, so the host stays at most two such runs ahead.
  PACE = 2048,
  POOL_BUFFERS = 1 << 15,
};

static void let_go(const swcl_table *cl, cl_event *slot) {
  if (*slot) cl->clReleaseEvent(*slot);
  *slot = NULL;
}

static swcl_status hold(const swcl_table *cl, cl_event *slot, cl_event event, swcl_error *error) {
  SWCL_TRY(SWCL_CALL(cl, error, clRetainEvent, event));
  let_go(cl, slot);
  *slot = event;
  return SWCL_OK;
}

static void forget_turns(swcl_queue *queue) {
  for (size_t i = 0; i < queue->turn_count && i < SWCL_KEPT_TURNS; i++)
    let_go(queue->cl, &queue->turns[i].marker);
  queue->turn_count = 0;
}

void swcl_queue_reset(swcl_queue *queue) {
  swcl_queue_empty_pool(queue);
  let_go(queue->cl, &queue->pace);
  forget_turns(queue);
  swcl_watch_free(&queue->watch);
  if (queue->unheard && queue->unheard->kind != SWCL_DEVICE)
    return; // it says why the driver stopped
  free(queue->unheard);
  queue->unheard = NULL;
}

// ---- Commands

static swcl_status submit(swcl_queue *queue, cl_event event, bool paced, swcl_error *error) {
  const swcl_table *cl = queue->cl;
  for (swcl_stretch *stretch = queue->stretches; stretch; stretch = stretch->outer) {
    SWCL_TRY(hold(cl, &stretch->last, event, error));
    if (!stretch->first) SWCL_TRY(hold(cl, &stretch->first, event, error));
  }
  if (paced) SWCL_TRY(hold(cl, &queue->pace, event, error));
  return SWCL_CALL(cl, error, clFlush, queue->id);
}

swcl_status swcl_queue_kernel(swcl_queue *queue, cl_kernel kernel, const char *name,
                              const swcl_range *range, cl_event *result, swcl_error *error) {
  const swcl_table *cl = queue->cl;
  bool paced = ++queue->launches % PACE == 0;
  if (paced && queue->pace) {
    swcl_status waited =
        SWCL_CALL(swcl_tap_table(&queue->tap), error, clWaitForEvents, 1, &queue->pace);
    let_go(cl, &queue->pace); // a failed event would fail every later wait too
    SWCL_TRY(waited);
  }
  bool shifted = range->offset[0] || range->offset[1] || range->offset[2];
  cl_event event = NULL;
  queue->tap.kernel = name;
  SWCL_TRY(SWCL_CALL(swcl_tap_table(&queue->tap), error, clEnqueueNDRangeKernel, queue->id, kernel,
                     (cl_uint)range->rank, shifted ? range->offset : NULL, range->global,
                     range->group[0] ? range->group : NULL, 0, NULL,
                     result || paced || queue->stretches || queue->watches ? &event : NULL));
  swcl_status status = swcl_after_writing(submit(queue, event, paced, error), error);
  if (result && status == SWCL_OK) {
    *result = NULL;
    status = swcl_after_writing(hold(cl, result, event, error), error);
  }
  if (queue->watches)
    swcl_watch_add(&queue->watch, cl, event, "clEnqueueNDRangeKernel", name);
  else
    let_go(cl, &event);
  return status;
}

swcl_status swcl_queue_admit_transfer(swcl_queue *queue, swcl_error *error) {
  if (queue->transfers == PACE) SWCL_TRY(swcl_queue_finish(queue, error));
  queue->transfers++;
  return SWCL_OK;
}

swcl_status swcl_queue_transferred(swcl_queue *queue, cl_int code, const char *routine,
                                   swcl_error *error) {
  SWCL_TRY(swcl_check(code, routine, error));
  if (queue->watches) swcl_watch_add(&queue->watch, queue->cl, queue->transfer, routine, NULL);
  return SWCL_OK;
}

swcl_status swcl_queue_start(swcl_queue *queue, const swcl_transfer *transfer,
                             swcl_stretch *stretch, swcl_error *error) {
  const swcl_table *cl = swcl_tap_table(&queue->tap);
  const char *routine = transfer->into ? "clEnqueueReadBuffer" : "clEnqueueWriteBuffer";
  cl_event event = NULL;
  cl_int code =
      transfer->into
          ? cl->clEnqueueReadBuffer(queue->id, transfer->memory, CL_FALSE, transfer->offset,
                                    transfer->size, transfer->into, 0, NULL, &event)
          : cl->clEnqueueWriteBuffer(queue->id, transfer->memory, CL_FALSE, transfer->offset,
                                     transfer->size, transfer->from, 0, NULL, &event);
  cl = queue->cl;
  SWCL_TRY(swcl_check(code, routine, error));
  stretch->last = event;
  SWCL_TRY(hold(cl, &stretch->first, event, error));
  if (queue->watches) {
    SWCL_TRY(SWCL_CALL(cl, error, clRetainEvent, event));
    swcl_watch_add(&queue->watch, cl, event, routine, NULL);
  }
  return SWCL_CALL(cl, error, clFlush, queue->id);
}

swcl_status swcl_queue_mark(swcl_queue *queue, cl_event *marker, swcl_error *error) {
  const swcl_table *cl = queue->cl;
  SWCL_TRY(queue->has_wait_lists
               ? SWCL_CALL(cl, error, clEnqueueMarkerWithWaitList, queue->id, 0, NULL, marker)
               : SWCL_CALL(cl, error, clEnqueueMarker, queue->id, marker));
  swcl_status status = SWCL_CALL(cl, error, clFlush, queue->id);
  if (status != SWCL_OK) let_go(cl, marker);
  return status;
}

swcl_status swcl_queue_follow(swcl_queue *queue, cl_event event, swcl_error *error) {
  return queue->has_wait_lists
             ? SWCL_CALL(queue->cl, error, clEnqueueBarrierWithWaitList, queue->id, 1, &event, NULL)
             : SWCL_CALL(queue->cl, error, clEnqueueWaitForEvents, queue->id, 1, &event);
}

void swcl_queue_keep_failure(swcl_queue *queue, const swcl_error *error) {
  if (!queue->unheard)
    queue->unheard = malloc(sizeof *error);
  else if (error->kind == SWCL_DEVICE)
    return;
  if (queue->unheard) *queue->unheard = *error;
}

static swcl_status check_one(swcl_queue *queue, swcl_error *error) {
  if (queue->unheard) {
    *error = *queue->unheard;
    free(queue->unheard);
    queue->unheard = NULL;
    return swcl_failure(error);
  }
  if (swcl_watch_check(&queue->watch, error) == SWCL_OK) return SWCL_OK;
  swcl_error_prefix(error, "an earlier command did not run: ");
  return swcl_failure(error);
}

swcl_status swcl_queue_check(swcl_queue *queue, swcl_error *error) {
  for (queue = queue->first; queue; queue = queue->next) SWCL_TRY(check_one(queue, error));
  return SWCL_OK;
}

swcl_status swcl_queue_finish(swcl_queue *queue, swcl_error *error) {
  queue->released = queue->launches = queue->transfers = 0;
  let_go(queue->cl, &queue->pace);
  SWCL_TRY(swcl_after_writing(SWCL_CALL(swcl_tap_table(&queue->tap), error, clFinish, queue->id),
                              error));
  forget_turns(queue);
  return swcl_queue_check(queue, error);
}

void swcl_stretch_open(swcl_queue *queue, swcl_stretch *stretch) {
  *stretch = (swcl_stretch){.outer = queue->stretches};
  queue->stretches = stretch;
}

void swcl_stretch_close(swcl_queue *queue, swcl_stretch *stretch) {
  swcl_stretch **link = &queue->stretches;
  while (*link && *link != stretch) link = &(*link)->outer;
  if (*link) *link = stretch->outer;
}

// ---- Its pool

static void give_back(swcl_queue *queue, cl_mem memory, size_t size) {
  queue->cl->clReleaseMemObject(memory);
  queue->released += size;
}

static void evict_one(swcl_queue *queue) {
  size_t size = swcl_pool_stalest(&queue->idle);
  give_back(queue, swcl_pool_take(&queue->idle, size).memory, size);
}

void swcl_queue_recycle(swcl_queue *queue, swcl_pooled buffer, size_t size, uint64_t limit) {
  swcl_pool *idle = &queue->idle;
  while (size <= limit && (idle->count == POOL_BUFFERS || idle->bytes + size > limit))
    evict_one(queue);
  if (size > limit || !swcl_pool_put(idle, buffer, size)) give_back(queue, buffer.memory, size);
}

void swcl_queue_empty_pool(swcl_queue *queue) {
  while (queue->idle.count) evict_one(queue);
}
