// A transfer that blocks goes in pieces, so that the host copies one while the driver moves
// another. One that does not is staged whole, and becomes a flight. Bytes that already lie in a
// region, as those of a mapping do, are not copied at all.
#include "isolate/transfer.h"

#include "isolate/flight.h"
#include "isolate/image.h"
#include "isolate/promise.h"
#include "isolate/suspects.h"
#include "isolate/wait.h"

#include <stdlib.h>

typedef struct {
  swcl_call call;
  swcl_place place;
  swcl_box box; // with no start if the place is the user's own
  cl_event event;
} piece;

static swcl_proxy *queue_of(const swcl_transfer *self) { return swcl_pointer(self->call.words[0]); }

// The piece has its place and its box. It gives the place up if this fails.
static cl_int start(const swcl_transfer *self, piece *part, bool blocking, bool has_event) {
  swcl_session *session = queue_of(self)->session;
  if (part->box.start && !self->reads) swcl_box_pack(&part->box, part->place.here);
  part->call.words[self->address] = part->place.there;
  *swcl_call_word(&part->call, SWCL_BLOCKING) = blocking;
  *swcl_call_word(&part->call, SWCL_NEW_EVENT) = has_event ? (uintptr_t)&part->event : 0;
  cl_int code = swcl_call_start(session, &part->call);
  if (code != CL_SUCCESS) swcl_place_leave(session, &part->place);
  return code;
}

static cl_int send_flight(const swcl_transfer *self, piece *whole, bool hasty, cl_event *event) {
  swcl_session *session = queue_of(self)->session;
  swcl_flight *flight = malloc(sizeof *flight);
  whole->call.untimed = hasty;
  cl_int code = flight ? start(self, whole, false, true) : CL_OUT_OF_HOST_MEMORY;
  if (code == CL_SUCCESS) code = swcl_call_finish(session, &whole->call);
  if (code != CL_SUCCESS) {
    swcl_place_leave(session, &whole->place);
    free(flight);
    return code;
  }
  swcl_proxy *made = whole->call.made;
  *flight = (swcl_flight){.event = swcl_proxy_hold(made),
                          .memory = self->memory ? swcl_proxy_hold(self->memory) : NULL,
                          .place = whole->place,
                          .destination = self->reads ? whole->box : (swcl_box){0},
                          .staged = whole->box.start ? swcl_box_size(&whole->box) : 0,
                          .hasty = hasty};
  code = swcl_flight_begin(session, flight);
  if (code == CL_SUCCESS && event)
    *event = (cl_event)made;
  else
    swcl_proxy_release(made);
  if (!hasty || swcl_box_size(&self->box) >= SWCL_CHUNK) swcl_link_wake(&session->link);
  return code;
}

// ---- Transfers that block

typedef struct {
  const swcl_transfer *transfer;
  size_t size, count, started, finished;
  bool wants_event;
  swcl_proxy *first, *last; // the events of those pieces
  piece pieces[SWCL_WINDOW_SLOTS];
} pipeline;

static cl_int start_next(pipeline *self) {
  const swcl_transfer *transfer = self->transfer;
  size_t index = self->started, done = index * SWCL_SLOT_SIZE;
  piece *part = &self->pieces[index % SWCL_WINDOW_SLOTS];
  if (self->count > 1) {
    size_t size = self->size - done < SWCL_SLOT_SIZE ? self->size - done : SWCL_SLOT_SIZE;
    *part = (piece){transfer->call, .box = swcl_box_linear(transfer->box.start + done, size)};
    part->call.words[transfer->offset] += done;
    part->call.words[transfer->size] = size;
  }
  swcl_session *session = queue_of(transfer)->session;
  if (!part->place.region)
    SWCL_PASS(swcl_place_take(session, swcl_box_size(&part->box), SWCL_BRIEFLY, &part->place));
  SWCL_PASS(start(transfer, part, true, self->wants_event && (!index || index + 1 == self->count)));
  swcl_link_wake(&session->link);
  self->started++;
  return CL_SUCCESS;
}

static cl_int finish_next(pipeline *self) {
  swcl_session *session = queue_of(self->transfer)->session;
  piece *part = &self->pieces[self->finished++ % SWCL_WINDOW_SLOTS];
  cl_int code = swcl_call_finish(session, &part->call);
  if (code == CL_SUCCESS && part->box.start && self->transfer->reads)
    swcl_box_unpack(&part->box, part->place.here, self->size >= SWCL_LARGE_READ);
  swcl_place_leave(session, &part->place);
  if (part->call.made)
    *(self->finished == self->count ? &self->last : &self->first) = part->call.made;
  return code;
}

// The first piece of a read goes alone: it waits for all that is queued, and frees the window.
static cl_int run_pipeline(pipeline *self) {
  cl_int code = CL_SUCCESS;
  while (self->finished < (code == CL_SUCCESS ? self->count : self->started)) {
    size_t ahead = self->transfer->reads && !self->finished ? 1 : SWCL_WINDOW_SLOTS;
    bool starts =
        code == CL_SUCCESS && self->started < self->count && self->started < self->finished + ahead;
    cl_int step = starts ? start_next(self) : finish_next(self);
    if (step != CL_SUCCESS) code = step;
  }
  return code;
}

static cl_int send_and_wait(const swcl_transfer *transfer, const piece *whole, cl_event *event) {
  swcl_proxy *queue = swcl_proxy_hold(queue_of(transfer));
  uint64_t launches = queue->session->launches;
  pipeline self = {transfer, swcl_box_size(&transfer->box), 1, .wants_event = event,
                   .pieces = {*whole}};
  if (transfer->size && !whole->place.region)
    self.count = (self.size + SWCL_SLOT_SIZE - 1) / SWCL_SLOT_SIZE;
  cl_int code = run_pipeline(&self);
  if (code == CL_SUCCESS && self.first && !swcl_proxy_add_other(self.last, self.first))
    code = CL_OUT_OF_HOST_MEMORY;
  swcl_proxy_release(self.first);
  if (code == CL_SUCCESS && event)
    *event = (cl_event)self.last;
  else
    swcl_proxy_release(self.last);
  if (code == CL_SUCCESS && queue->queue.in_order)
    swcl_suspects_clear(queue->session, queue, launches);
  swcl_proxy_let_go(queue);
  return code;
}

// Nobody can tell that a write has not ended if all later commands come after it.
static bool may_be_hasty(const swcl_transfer *self, const cl_event *event) {
  const swcl_proxy *queue = queue_of(self);
  return !self->reads && !event && queue->session->runtime.prechecked && queue->queue.in_order &&
         queue->session->queue_count == 1 && swcl_box_size(&self->box) <= SWCL_SLOT_SIZE;
}

cl_int swcl_transfer_run(swcl_transfer *self) {
  swcl_session *session = queue_of(self)->session;
  bool blocking = *swcl_call_word(&self->call, SWCL_BLOCKING);
  cl_event *event = swcl_pointer(*swcl_call_word(&self->call, SWCL_NEW_EVENT));
  size_t size = swcl_box_size(&self->box);
  piece whole = {self->call, .box = self->box};
  // One that does not block is meant to overlap other work. This wait comes before a place is
  // taken, because it may find the worker dead, and the window goes with that.
  if (!blocking) SWCL_PASS(swcl_promises_catch_up(session));
  SWCL_PASS(swcl_session_need(queue_of(self)));
  // A read into the source may be behind a user event, and so must not be waited for.
  bool dense = swcl_box_is_dense(&self->box);
  bool follows = !self->reads && dense && session->has_user_events &&
                 swcl_flight_will_hold(session, self->box.start, size, &whole.place);
  if (!self->reads && !follows)
    SWCL_PASS(swcl_wait_for_reads_into(session, self->box.start, swcl_box_reach(&self->box)));
  if (follows || (dense && swcl_place_find(session, self->box.start, size, &whole.place))) {
    whole.box.start = NULL;
  } else if (blocking && may_be_hasty(self, event)) {
    bool room = swcl_place_try(session, size, SWCL_IN_WINDOW, &whole.place);
    if (!room) SWCL_PASS(swcl_wait_for_hasty_writes(session));
    if (room || swcl_place_try(session, size, SWCL_IN_WINDOW, &whole.place))
      return send_flight(self, &whole, true, NULL);
  } else if (!blocking && !swcl_place_try(session, size, SWCL_BRIEFLY, &whole.place)) {
    SWCL_PASS(swcl_wait_for_room_to_stage(session, size));
    SWCL_PASS(swcl_place_take(session, size, SWCL_BRIEFLY, &whole.place));
  }
  return blocking ? send_and_wait(self, &whole, event) : send_flight(self, &whole, false, event);
}

// ---- The entry points. The host checks all that decides which of the user's bytes it touches.

enum { MEMORY = 1 }; // the word in each

static cl_int find_memory(const swcl_call *call, const swcl_memory_state **state) {
  const swcl_session *session = swcl_session_of(swcl_pointer(call->words[0]));
  const swcl_proxy *memory =
      swcl_session_find(session, swcl_pointer(call->words[MEMORY]), SWCL_MEMORY_OBJECT);
  *state = memory ? &memory->memory : NULL;
  return memory ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int swcl_transfer_of_buffer(swcl_transfer *self, const swcl_call *call, bool reads) {
  enum { OFFSET = 3, SIZE, ADDRESS };
  const swcl_memory_state *buffer;
  uint64_t offset = call->words[OFFSET], size = call->words[SIZE];
  SWCL_PASS(find_memory(call, &buffer));
  if (buffer->image.type) return CL_INVALID_MEM_OBJECT;
  if (offset > buffer->size || size > buffer->size - offset) return CL_INVALID_VALUE;
  *self = (swcl_transfer){*call,          swcl_box_linear(swcl_pointer(call->words[ADDRESS]), size),
                          reads,          NULL,
                          ADDRESS,        size ? OFFSET : 0,
                          size ? SIZE : 0};
  return CL_SUCCESS;
}

cl_int swcl_transfer_of_image(swcl_transfer *self, const swcl_call *call, bool reads) {
  enum { ORIGIN = 3, REGION, ROW_PITCH, SLICE_PITCH, ADDRESS };
  const swcl_memory_state *state;
  const uint64_t *words = call->words;
  const size_t *origin = swcl_pointer(words[ORIGIN]), *region = swcl_pointer(words[REGION]);
  SWCL_PASS(find_memory(call, &state));
  if (!state->image.type) return CL_INVALID_MEM_OBJECT;
  if (!origin || !region) return CL_INVALID_VALUE;
  for (size_t i = 0; i < 3; i++)
    if (origin[i] > state->image.extent[i] || region[i] > state->image.extent[i] - origin[i])
      return CL_INVALID_VALUE;
  *self = (swcl_transfer){*call, .reads = reads, .address = ADDRESS};
  self->box = swcl_image_box(&state->image, swcl_pointer(words[ADDRESS]), region, words[ROW_PITCH],
                             words[SLICE_PITCH]);
  self->call.words[ROW_PITCH] = self->call.words[SLICE_PITCH] = 0;
  return swcl_box_complete(&self->box) ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int transfer_of_rectangle(swcl_transfer *self, const swcl_call *call, bool reads) {
  enum { HOST_ORIGIN = 4, REGION, ROW_PITCH = 8, SLICE_PITCH, ADDRESS };
  static const size_t corner[3];
  const swcl_memory_state *buffer;
  const uint64_t *words = call->words;
  const size_t *origin = swcl_pointer(words[HOST_ORIGIN]), *region = swcl_pointer(words[REGION]);
  SWCL_PASS(find_memory(call, &buffer));
  if (buffer->image.type) return CL_INVALID_MEM_OBJECT;
  if (!origin || !region || !words[ADDRESS]) return CL_INVALID_VALUE;
  swcl_box box = {swcl_pointer(words[ADDRESS]),
                  region[0],
                  region[1],
                  region[2],
                  words[ROW_PITCH],
                  words[SLICE_PITCH]};
  if (!swcl_box_complete(&box) || swcl_box_size(&box) > buffer->size) return CL_INVALID_VALUE;
  box.start += origin[2] * box.slice_pitch + origin[1] * box.row_pitch + origin[0];
  *self = (swcl_transfer){*call, box, reads, .address = ADDRESS};
  self->call.words[HOST_ORIGIN] = (uintptr_t)corner;
  self->call.words[ROW_PITCH] = self->call.words[SLICE_PITCH] = 0;
  return CL_SUCCESS;
}

typedef cl_int describer(swcl_transfer *transfer, const swcl_call *call, bool reads);

static cl_int check_and_run(describer *describe, const swcl_call *call, bool reads) {
  swcl_transfer transfer;
  SWCL_PASS(describe(&transfer, call, reads));
  if (!transfer.box.start) return CL_INVALID_VALUE;
  const swcl_proxy *memory = swcl_pointer(call->words[MEMORY]);
  // The driver has not been told of this flag; see memory.c.
  if (reads && memory->memory.flags & CL_MEM_HOST_WRITE_ONLY) return CL_INVALID_OPERATION;
  return swcl_transfer_run(&transfer);
}

#define TRANSFER(name, describe, reads, ...)                                                       \
  return SWCL_ENTERED(queue, SWCL_QUEUE,                                                           \
                      check_and_run(describe,                                                      \
                                    &SWCL_ENTRY_CALL(name, queue, memory, blocking, __VA_ARGS__,   \
                                                     data, count, wait_list, event),               \
                                    reads))

// Each pair differs only in its direction.
#define TRANSFERS(Name, describe, parameters, ...)                                                 \
  cl_int swcl_host_clEnqueueRead##Name(cl_command_queue queue, cl_mem memory, cl_bool blocking,    \
                                       SWCL_ITEMS parameters, void *data, cl_uint count,           \
                                       const cl_event *wait_list, cl_event *event) {               \
    TRANSFER(clEnqueueRead##Name, describe, true, __VA_ARGS__);                                    \
  }                                                                                                \
  cl_int swcl_host_clEnqueueWrite##Name(cl_command_queue queue, cl_mem memory, cl_bool blocking,   \
                                        SWCL_ITEMS parameters, const void *data, cl_uint count,    \
                                        const cl_event *wait_list, cl_event *event) {              \
    TRANSFER(clEnqueueWrite##Name, describe, false, __VA_ARGS__);                                  \
  }

TRANSFERS(Buffer, swcl_transfer_of_buffer, (size_t offset, size_t size), offset, size)
TRANSFERS(Image, swcl_transfer_of_image,
          (const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch),
          origin, region, row_pitch, slice_pitch)
TRANSFERS(BufferRect, transfer_of_rectangle,
          (const size_t *origin, const size_t *host_origin, const size_t *region, size_t row_pitch,
           size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch),
          origin, host_origin, region, row_pitch, slice_pitch, host_row_pitch, host_slice_pitch)
