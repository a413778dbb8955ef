// There is no supervisor: a job ends the worker with its host, and the host keeps its stderr.
#include "os/windows/spawn.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// A worker that fills the pipe of its stderr stalls until the host next waits for a whole slice.
enum { ERRORS_SIZE = 1 << 20, MOST_SLEEPERS = 64 };

// What swcl_child's `channel` points to.
typedef struct {
  swcl_spawned worker;
  swcl_shared_handles handles;
  swcl_belfry belfry;
  swcl_channel *channel;
  uint64_t taken;
  _Atomic bool has_ended;
  HANDLE errors;
  SRWLOCK lock; // for `errors` and `bulletin`, since one thread may ask while another waits
  swcl_bulletin bulletin;
} state;

static state *state_of(const swcl_child *child) { return (state *)child->channel; }

static void *make_memory(size_t size, SECURITY_ATTRIBUTES *security, HANDLE *handle) {
  *handle = CreateFileMappingW(INVALID_HANDLE_VALUE, security, PAGE_READWRITE,
                               (DWORD)((uint64_t)size >> 32), (DWORD)size, NULL);
  return *handle ? MapViewOfFile(*handle, FILE_MAP_WRITE, 0, 0, size) : NULL;
}

static bool make_parts(swcl_child *child, HANDLE *their_errors) {
  state *self = state_of(child);
  swcl_shared_handles *handles = &self->handles;
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  for (int i = 0; i < SWCL_BELLS; i++)
    if (!(handles->bells[i] = CreateSemaphoreW(&inherited, 0, MOST_SLEEPERS, NULL))) return false;
  return (handles->filled = CreateEventW(&inherited, FALSE, FALSE, NULL)) &&
         (handles->emptied = CreateEventW(&inherited, FALSE, FALSE, NULL)) &&
         (self->channel = make_memory(sizeof(swcl_channel), &inherited, &handles->channel)) &&
         (child->memory = make_memory(child->size, &inherited, &handles->memory)) &&
         CreatePipe(&self->errors, their_errors, &inherited, ERRORS_SIZE);
}

static void let_go(swcl_child *child) {
  state *self = state_of(child);
  const swcl_shared_handles *shared = &self->handles;
  const HANDLE handles[] = {self->worker.job, self->worker.process, self->errors,   shared->channel,
                            shared->memory,   shared->filled,       shared->emptied};
  swcl_belfry_remove(&self->belfry);
  for (size_t i = 0; i < SWCL_COUNT(handles); i++) swcl_handle_close(handles[i]);
  for (int i = 0; i < SWCL_BELLS; i++) swcl_handle_close(shared->bells[i]);
  if (self->channel) UnmapViewOfFile(self->channel);
  if (child->memory) UnmapViewOfFile(child->memory);
  free(self);
  *child = (swcl_child){0};
}

// Or the host's other children would keep the memory for as long as they live.
static void stop_inheritance(const state *self) {
  SetHandleInformation(self->handles.channel, HANDLE_FLAG_INHERIT, 0);
  SetHandleInformation(self->handles.memory, HANDLE_FLAG_INHERIT, 0);
  SetHandleInformation(self->errors, HANDLE_FLAG_INHERIT, 0);
}

int swcl_child_start(swcl_child *child, char *const *arguments, char *const *settings,
                     size_t size) {
  state *self = calloc(1, sizeof *self);
  *child = (swcl_child){.size = size, .channel = (intptr_t)self};
  if (!self) return ENOMEM;
  HANDLE errors = NULL;
  bool ready = make_parts(child, &errors);
  int problem = ready ? 0 : swcl_last_problem();
  if (ready) {
    self->channel->handles = self->handles;
    self->belfry = (swcl_belfry){child->memory, size, self->handles.bells, NULL};
    swcl_belfry_add(&self->belfry);
    problem = swcl_spawn(arguments, settings, &self->handles, errors, &self->worker);
    stop_inheritance(self);
  }
  swcl_handle_close(errors);
  if (problem) let_go(child);
  return problem;
}

// A count that cannot be true has been overwritten, and that worker is as good as gone.
ptrdiff_t swcl_child_read(swcl_child *child, void *bytes, size_t length) {
  state *self = state_of(child);
  swcl_channel *channel = self->channel;
  bool has_ended = self->has_ended;
  uint64_t count = channel->written - self->taken, at = self->taken % SWCL_CHANNEL_SIZE;
  if (count > SWCL_CHANNEL_SIZE || (!count && has_ended)) return -1;
  if (count > length) count = length;
  if (count > SWCL_CHANNEL_SIZE - at) count = SWCL_CHANNEL_SIZE - at;
  memcpy(bytes, channel->ring + at, count);
  channel->taken = self->taken += count;
  if (count && atomic_exchange(&channel->worker_waits, false)) SetEvent(self->handles.emptied);
  return (ptrdiff_t)count;
}

// Takes what is in the pipe now, so that a driver that never stops cannot hold us here.
static void drain(state *self) {
  char piece[SWCL_OUTPUT_PIECE];
  DWORD left = 0, count = 0;
  AcquireSRWLockExclusive(&self->lock);
  PeekNamedPipe(self->errors, NULL, 0, NULL, &left, NULL);
  for (; left && ReadFile(self->errors, piece, min(left, sizeof piece), &count, NULL);
       left -= count) {
    for (char *end = piece; (end = memchr(end, '\r', (size_t)(piece + count - end)));)
      *end = '\0'; // which is left out
    swcl_bulletin_add(&self->bulletin, piece, count);
  }
  ReleaseSRWLockExclusive(&self->lock);
}

bool swcl_child_wait(swcl_child *child, int milliseconds) {
  state *self = state_of(child);
  swcl_channel *channel = self->channel;
  channel->host_waits = true;
  if (channel->written != self->taken) return true;
  const HANDLE watched[] = {self->worker.process, self->handles.filled};
  DWORD result = WaitForMultipleObjects(2, watched, FALSE, (DWORD)milliseconds);
  if (result == WAIT_TIMEOUT) drain(self);
  if (result == WAIT_OBJECT_0) self->has_ended = true;
  return !self->has_ended || channel->written != self->taken;
}

// A worker that has gone is noticed by the wait for its reply, and is no lack of memory. An earlier
// offer is left over from a command that failed before the worker took it.
void *swcl_child_share(swcl_child *child, size_t size) {
  state *self = state_of(child);
  HANDLE ours = NULL, theirs = NULL, worker = self->worker.process;
  void *memory = make_memory(size, NULL, &ours);
  if (memory)
    DuplicateHandle(GetCurrentProcess(), ours, worker, &theirs, 0, FALSE, DUPLICATE_SAME_ACCESS);
  swcl_handle_close(ours);
  HANDLE earlier = atomic_exchange(&self->channel->offer, theirs);
  if (earlier) DuplicateHandle(worker, earlier, NULL, NULL, 0, FALSE, DUPLICATE_CLOSE_SOURCE);
  return memory;
}

void swcl_child_ask(swcl_child *child, bool forget, swcl_bulletin *bulletin) {
  state *self = state_of(child);
  DWORD status = 0;
  bool ended = WaitForSingleObject(self->worker.process, 0) == WAIT_OBJECT_0 &&
               GetExitCodeProcess(self->worker.process, &status);
  drain(self);
  AcquireSRWLockExclusive(&self->lock);
  *bulletin = self->bulletin;
  if (forget) self->bulletin.output[0] = '\0';
  ReleaseSRWLockExclusive(&self->lock);
  bulletin->ended = ended;
  bulletin->status = (int32_t)status;
}

void swcl_child_stop(swcl_child *child, swcl_bulletin *bulletin) {
  const swcl_spawned *worker = &state_of(child)->worker;
  TerminateJobObject(worker->job, DBG_TERMINATE_PROCESS);
  WaitForSingleObject(worker->process, 10000); // a GPU's driver can take seconds to let it go
  swcl_child_ask(child, false, bulletin);
  let_go(child);
}
