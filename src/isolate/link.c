#include "isolate/link.h"

#include "os/clock.h"
#include "store/notice.h"

#include <math.h>
#include <stdio.h>

// After Ctrl-C, work that ends within this many seconds costs no arrays.
#define GRACE 0.25
// To be woken takes as long as a GPU takes to read a number, so a wait for one first spins for this
// many seconds. It looks at the channel only now and then, since that is a system call.
#define SPIN 200e-6
#define GLANCE 20e-6

void swcl_link_init(swcl_link *link) { swcl_mutex_init(&link->ear, false); }

void swcl_link_destroy(swcl_link *link) {
  swcl_link_close(link);
  swcl_mutex_destroy(&link->ear);
}

// ---- Requests

static void open_request(swcl_link *link, swcl_request *request, uint32_t sequence) {
  *request = (swcl_request){link->newest, NULL, SWCL_OPEN, sequence, .opening = link->openings};
  *(link->newest ? &link->newest->newer : &link->oldest) = request;
  link->newest = request;
}

static void close_request(swcl_link *link, swcl_request *request, bool answered) {
  *(request->older ? &request->older->newer : &link->oldest) = request->newer;
  *(request->newer ? &request->newer->older : &link->newest) = request->older;
  request->state = answered ? SWCL_ANSWERED : SWCL_ABANDONED;
  swcl_condition_signal(&link->heard);
}

static uint32_t next_sequence(swcl_link *link) {
  return link->asked = link->asked + 1 ? link->asked + 1 : 2;
}

uint32_t swcl_link_expect(swcl_link *link, swcl_request *request) {
  open_request(link, request, next_sequence(link));
  return request->sequence;
}

// Most replies are for the newest, and the rest come roughly in order.
static swcl_request *find_request(const swcl_link *link, uint32_t sequence) {
  if (link->newest && link->newest->sequence == sequence) return link->newest;
  swcl_request *request = link->oldest;
  while (request && request->sequence != sequence) request = request->newer;
  return request;
}

// ---- Opening and breaking

// Returns once no other thread uses the channel. That takes at most one slice of a wait.
static void take_channel(swcl_link *link) {
  if (!link->listening) return;
  swcl_mutex_lock(&link->ear);
  swcl_mutex_unlock(&link->ear);
}

static void stop(swcl_link *link, bool failed) {
  take_channel(link);
  while (link->oldest) close_request(link, link->oldest, false);
  link->filling = NULL;
  link->received = 0;
  swcl_process_stop(&link->process, failed);
}

swcl_status swcl_link_open(swcl_link *link, const char *library, const swcl_strings *env,
                           bool compiles, swcl_error *error) {
  swcl_link_close(link);
  link->head = link->tail = link->credit = 0;
  link->opened = swcl_waited();
  SWCL_TRY(swcl_process_start(&link->process, library, env, compiles, error));
  open_request(link, &link->greeting, link->asked = 1);
  return SWCL_OK;
}

void swcl_link_close(swcl_link *link) {
  stop(link, false);
  swcl_text_free(&link->greeting.answer);
  link->broken = SWCL_INTACT;
  link->openings++;
}

bool swcl_link_break(swcl_link *link, swcl_breakage why) {
  if (link->broken) return false;
  link->broken = why;
  link->doing = link->process.shared ? link->process.shared->doing : SWCL_DO_NOTHING;
  if (why == SWCL_DIED)
    snprintf(link->reason, sizeof link->reason, "%.*s",
             (int)sizeof link->process.shared->last_words,
             link->process.shared ? link->process.shared->last_words : "");
  stop(link, link->unpacking && link->into_cache && why == SWCL_DIED);
  return false;
}

// ---- Replies

static bool accept_header(swcl_link *link) {
  const swcl_reply *reply = &link->incoming;
  swcl_request *request = find_request(link, reply->sequence);
  if (!request || reply->kind > SWCL_CRASH || reply->length > SWCL_MAX_REPLY || reply->code > 0)
    return swcl_link_break(link, SWCL_GARBLED);
  if (reply->length && !swcl_text_extend(&request->answer, reply->length))
    return swcl_link_break(link, SWCL_STARVED);
  request->reply = *reply;
  link->filling = request;
  return true;
}

static void deliver(swcl_link *link) {
  swcl_request *request = link->filling;
  link->filling = NULL;
  link->received = 0;
  close_request(link, request, true);
  if (request->reply.kind != SWCL_CRASH) return;
  snprintf(link->reason, sizeof link->reason, "%s", swcl_text_string(&request->answer));
  swcl_link_break(link, SWCL_DISABLED);
}

static bool read_tail(swcl_link *link) {
  uint64_t tail = link->process.shared->tail;
  if (tail < link->tail || tail > link->head) return swcl_link_break(link, SWCL_GARBLED);
  link->tail = tail;
  return true;
}

typedef enum { SILENCE, MORE_ROOM, PROGRESS } hearing;

// Takes what has come of one reply, without waiting.
static hearing read_some(swcl_link *link) {
  const size_t header = sizeof link->incoming;
  swcl_request *request = link->filling;
  size_t total = header + (request ? request->answer.length : 0);
  char *place = request ? request->answer.data + (link->received - header)
                        : (char *)&link->incoming + link->received;
  ptrdiff_t count = swcl_child_read(&link->process.child, place, total - link->received);
  if (count < 0) swcl_link_break(link, SWCL_DIED);
  if (count <= 0) return count ? PROGRESS : SILENCE;
  if ((link->received += (size_t)count) < total) return PROGRESS;
  if (!request && link->incoming.sequence == 0 && link->incoming.length == 0) {
    link->received = 0;
    return read_tail(link) ? MORE_ROOM : PROGRESS;
  }
  if (request || (accept_header(link) && link->incoming.length == 0)) deliver(link);
  return PROGRESS;
}

typedef struct {
  double deadline, last; // see swcl_wait_on
  bool interrupted;
} wait;

static wait begin_wait(const swcl_link *link) {
  double start = link->greeting.state == SWCL_OPEN ? link->opened : swcl_waited();
  return (wait){link->patience > 0 ? start + link->patience : INFINITY, swcl_now(), false};
}

static bool may_go_on(swcl_link *link, wait *limit) {
  if (!limit) return true;
  double now = swcl_wait_on(&limit->last);
  swcl_notice_tick();
  if (!limit->interrupted && swcl_interrupted()) {
    limit->interrupted = true;
    if (now + GRACE < limit->deadline) limit->deadline = now + GRACE;
  }
  return now < limit->deadline ||
         swcl_link_break(link, limit->interrupted ? SWCL_INTERRUPTED : SWCL_TOO_SLOW);
}

// Returns when the channel has something to read, or after one slice of a wait.
static void sleep_on_channel(swcl_link *link, swcl_mutex *lock) {
  unsigned opening = link->openings;
  if (lock) {
    link->listening = true;
    swcl_mutex_lock(&link->ear);
    swcl_mutex_unlock(lock);
  }
  bool alive = swcl_child_wait(&link->process.child, SWCL_WAIT_SLICE);
  if (lock) {
    swcl_mutex_unlock(&link->ear);
    swcl_mutex_lock(lock);
    link->listening = false;
    swcl_condition_signal(&link->heard);
  }
  if (!alive && opening == link->openings) swcl_link_break(link, SWCL_DIED);
}

static void step(swcl_link *link, swcl_mutex *lock, wait *limit) {
  if (lock && link->listening) {
    if (may_go_on(link, limit)) swcl_condition_wait(&link->heard, lock, SWCL_WAIT_SLICE);
  } else {
    take_channel(link);
    hearing heard = read_some(link);
    // A flood of news about room must not put off the deadline.
    if (heard == PROGRESS || !may_go_on(link, limit) || heard == MORE_ROOM) return;
    sleep_on_channel(link, lock);
  }
  if (limit) swcl_wait_on(&limit->last);
}

void swcl_link_listen(swcl_link *link, swcl_mutex *lock) { step(link, lock, NULL); }

void swcl_link_poll(swcl_link *link) {
  while (swcl_link_is_open(link) && read_some(link) == PROGRESS) {
  }
}

void swcl_link_pause(swcl_link *link, int milliseconds) {
  if (swcl_link_is_open(link) && !swcl_child_wait(&link->process.child, milliseconds))
    swcl_link_break(link, SWCL_DIED);
}

void swcl_link_wake(swcl_link *link) {
  swcl_shared *shared = link->process.shared;
  uint32_t bell = shared && shared->worker_asleep ? atomic_exchange(&shared->worker_asleep, 0) : 0;
  if (bell) swcl_bell_ring(&shared->bells[(bell - 1) % SWCL_COUNT(shared->bells)]);
}

// For the only open request, whose reply therefore follows no other.
static void spin(swcl_link *link, swcl_request *request) {
  swcl_shared *shared = link->process.shared;
  shared->awaited = request->sequence;
  double start = swcl_now(), glanced = start;
  while (shared->awaited) {
    double now = swcl_now();
    if (now > start + SPIN) break;
    if (now < glanced + GLANCE) continue;
    swcl_yield(); // the worker may be waiting for this processor
    swcl_link_poll(link);
    if (!swcl_link_is_open(link)) return;
    if (request->state != SWCL_OPEN) break;
    glanced = now;
  }
  if (atomic_exchange(&shared->awaited, 0) || request->state != SWCL_OPEN || link->filling) return;
  request->reply = (swcl_reply){.sequence = request->sequence};
  close_request(link, request, true);
}

bool swcl_link_receive(swcl_link *link, swcl_request *request, swcl_mutex *lock) {
  swcl_link_wake(link);
  wait limit = begin_wait(link);
  bool alone = link->oldest == request && link->newest == request && !link->listening;
  if (link->serves_gpu && alone) spin(link, request);
  while (request->state == SWCL_OPEN) step(link, lock, &limit);
  return request->state == SWCL_ANSWERED && request->opening == link->openings && !link->broken;
}

// ---- Commands

static bool has_room(const swcl_link *link, uint64_t size) {
  return link->head + size - link->tail <= SWCL_RING_SIZE;
}

static bool wait_for_room(swcl_link *link, uint64_t size) {
  swcl_shared *shared = link->process.shared;
  wait limit = begin_wait(link);
  for (bool announced = false; !link->broken && read_tail(link); announced = !announced) {
    if (has_room(link, size)) return true;
    swcl_link_wake(link);
    if (announced)
      step(link, NULL, &limit);
    else
      shared->host_asleep = 1; // and look once more: the worker may have moved on just before
  }
  return false;
}

static bool put(swcl_link *link, const swcl_command *command, const void *payload, uint64_t size) {
  swcl_shared *shared = link->process.shared;
  if (!shared || (!has_room(link, size) && !wait_for_room(link, size))) return false;
  char *place = shared->ring + link->head % SWCL_RING_SIZE;
  memcpy(place, command, sizeof *command);
  if (payload) memcpy(place + sizeof *command, payload, command->length);
  shared->head = link->head += size;
  return true;
}

// A command does not wrap around.
static bool put_whole(swcl_link *link, swcl_command command, const void *payload, size_t length) {
  uint64_t size = swcl_command_size(length), rest = SWCL_RING_SIZE - link->head % SWCL_RING_SIZE;
  swcl_command skip = {.operation = SWCL_DO_SKIP, .length = (uint32_t)(rest - sizeof skip)};
  command.length = (uint32_t)length;
  return (size <= rest || put(link, &skip, NULL, rest)) && put(link, &command, payload, size);
}

bool swcl_link_post(swcl_link *link, swcl_command command, const void *payload, size_t length,
                    swcl_request *request) {
  const char *rest = payload;
  for (; length > SWCL_CHUNK; rest += SWCL_CHUNK, length -= SWCL_CHUNK)
    if (!put_whole(link, (swcl_command){.operation = SWCL_DO_APPEND}, rest, SWCL_CHUNK))
      return false;
  if (request) command.sequence = next_sequence(link);
  if (!put_whole(link, command, rest, length)) return false;
  if (request) open_request(link, request, command.sequence);
  return true;
}
