#include "isolate/call.h"

#include "isolate/flight.h"
#include "isolate/promise.h"
#include "os/reserve.h"

enum {
  // Below this size, an allocation is not worth a round trip while the worker has room to spare. A
  // failure then shows at the next wait.
  SMALL_BUFFER = 1 << 20,
  MOST_DATA = 1 << 30, // bytes for one parameter
  MOST_PROPERTIES = 1024,
  IMAGE_BUFFER = offsetof(cl_image_desc, buffer),
};

typedef struct {
  swcl_session *session;
  swcl_call *call;
  swcl_proxy *first;  // that it names
  swcl_proxy *keeper; // holds all that it names
  bool absent;        // one of them was, and its making has used the payload
  bool blocking;
  swcl_command command;
} encoder;

// Yields the number of the object at `handle`.
static cl_int name(encoder *self, const void *handle, swcl_object_type type, uintptr_t *number) {
  swcl_proxy *proxy = swcl_session_find(self->session, handle, type);
  if (!proxy) return swcl_session_refusal(NULL, type);
  *number = proxy->number;
  if (type != SWCL_PLATFORM) {
    if (!self->first) self->first = proxy;
    if (self->keeper && !swcl_proxy_add_other(self->keeper, proxy)) return CL_OUT_OF_HOST_MEMORY;
  }
  if (swcl_is_present(proxy) && !self->session->link.broken) return CL_SUCCESS;
  self->absent = true;
  return swcl_session_need(proxy);
}

// Copies `size` bytes into the payload, with zeroes after them, and yields their offset.
static cl_int add_data(encoder *self, const void *bytes, uint64_t size, uint64_t *offset) {
  enum { TERMINATORS = 16 };
  swcl_text *payload = &self->session->payload;
  if (size > MOST_DATA) return CL_INVALID_VALUE;
  *offset = payload->length;
  size_t room = swcl_padded(size) + TERMINATORS;
  char *place = swcl_text_extend(payload, room);
  if (!place) return CL_OUT_OF_HOST_MEMORY;
  memcpy(place, bytes, size);
  memset(place + size, 0, room - size);
  return CL_SUCCESS;
}

// Replaces the handle that has been copied to that offset with its number.
static cl_int name_at(encoder *self, uint64_t offset, swcl_object_type type) {
  if (self->absent) return CL_SUCCESS;
  uintptr_t number = 0;
  SWCL_PASS(name(self, *(void **)(self->session->payload.data + offset), type, &number));
  if (!self->absent) *(uintptr_t *)(self->session->payload.data + offset) = number;
  return CL_SUCCESS;
}

static cl_int add_handles(encoder *self, const swcl_parameter *parameter, const void *handles,
                          uint64_t count, uint64_t *offset) {
  SWCL_PASS(add_data(self, handles, count * sizeof(void *), offset));
  for (uint64_t i = 0; i < count; i++) {
    cl_int code = name_at(self, *offset + i * sizeof(void *), parameter->type);
    if (code == CL_INVALID_EVENT && parameter->kind == SWCL_WAIT_LIST && !self->absent)
      return CL_INVALID_EVENT_WAIT_LIST;
    SWCL_PASS(code);
  }
  return CL_SUCCESS;
}

static cl_int add_properties(encoder *self, const swcl_parameter *parameter, const char *list,
                             uint64_t *offset) {
  static const cl_ulong zero;
  size_t size = 0, step = (size_t)parameter->size * (size_t)parameter->count;
  for (; memcmp(list + size, &zero, parameter->size) != 0; size += step)
    if (size > MOST_PROPERTIES * step) return CL_INVALID_VALUE;
  SWCL_PASS(add_data(self, list, size, offset));
  for (size_t at = 0; parameter->type && at < size; at += step)
    if (*(const cl_context_properties *)(list + at) == CL_CONTEXT_PLATFORM)
      SWCL_PASS(name_at(self, *offset + at + parameter->size, SWCL_PLATFORM));
  return CL_SUCCESS;
}

static cl_int add_pointer(encoder *self, const swcl_parameter *parameter, const void *pointer,
                          uint64_t count, uint64_t *word) {
  if (count > MOST_DATA) return CL_INVALID_VALUE;
  switch (parameter->kind) {
  case SWCL_OUTPUT: // see place_outputs in worker/decode.c
    *word = count * parameter->size + 1;
    return *word < SWCL_MAX_ANSWER ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
  case SWCL_HANDLES:
  case SWCL_WAIT_LIST: return add_handles(self, parameter, pointer, count, word);
  case SWCL_STRING: return add_data(self, pointer, strlen(pointer), word);
  case SWCL_PROPERTIES: return add_properties(self, parameter, pointer, word);
  case SWCL_IMAGE_DESCRIPTOR:
    SWCL_PASS(add_data(self, pointer, parameter->size, word));
    if (!((const cl_image_desc *)pointer)->buffer) return CL_SUCCESS;
    cl_int code = name_at(self, *word + IMAGE_BUFFER, SWCL_MEMORY_OBJECT);
    return code == CL_INVALID_MEM_OBJECT && !self->absent ? CL_INVALID_IMAGE_DESCRIPTOR : code;
  case SWCL_PATTERN:
    if (count > sizeof(cl_double16)) return CL_INVALID_VALUE; // and is not there to be read
    return add_data(self, pointer, count, word);
  default: return add_data(self, pointer, count * parameter->size, word);
  }
}

static cl_int encode_parameter(encoder *self, const swcl_parameter *parameter,
                               const uint64_t *given, uint64_t *word) {
  const void *pointer = swcl_pointer(*word = *given);
  uintptr_t number = 0;
  switch (parameter->kind) {
  case SWCL_PLAIN:
  case SWCL_STAGED:
  case SWCL_ALLOCATION:
  case SWCL_CODE: return CL_SUCCESS;
  case SWCL_BLOCKING: self->blocking = *word; return CL_SUCCESS;
  case SWCL_NEW_EVENT: self->call->event = swcl_pointer(*word); return CL_SUCCESS;
  case SWCL_HANDLE:
  case SWCL_HANDLE_OR_NULL:
    if (pointer || parameter->kind == SWCL_HANDLE)
      SWCL_PASS(name(self, pointer, parameter->type, &number));
    *word = number;
    return CL_SUCCESS;
  case SWCL_PROPERTIES:
    return pointer ? add_pointer(self, parameter, pointer, 0, word) : CL_SUCCESS;
  default:
    if (parameter->kind == SWCL_WAIT_LIST && !pointer != !given[-1])
      return CL_INVALID_EVENT_WAIT_LIST;
    if (!pointer) return CL_SUCCESS;
    return add_pointer(self, parameter, pointer, swcl_element_count(parameter, given), word);
  }
}

// It starts again whenever an object had to be made first.
static cl_int encode(encoder *self, const swcl_signature *signature) {
  swcl_text *payload = &self->session->payload;
  uint64_t words[SWCL_MOST_PARAMETERS];
  do {
    self->absent = false;
    if (payload->failed || payload->capacity > SWCL_CHUNK) swcl_text_free(payload);
    payload->length = 0;
    if (!swcl_text_extend(payload, signature->count * sizeof *words)) return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < signature->count && !self->absent; i++)
      SWCL_PASS(
          encode_parameter(self, &signature->parameters[i], &self->call->words[i], &words[i]));
  } while (self->absent);
  memcpy(payload->data, words, signature->count * sizeof *words);
  return CL_SUCCESS;
}

static cl_int keep_creation(encoder *self, const swcl_signature *signature) {
  swcl_proxy *made = self->keeper = self->call->made;
  const swcl_text *payload = &self->session->payload;
  SWCL_PASS(encode(self, signature));
  made->make = swcl_session_make_again;
  swcl_text_add(&made->creation, &self->command, sizeof self->command);
  swcl_text_add(&made->creation, payload->data, payload->length);
  return made->creation.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

static cl_int make_proxy(encoder *self, const swcl_signature *signature) {
  swcl_call *call = self->call;
  swcl_object_type type = call->event ? SWCL_EVENT : signature->makes;
  swcl_proxy *parent =
      type == SWCL_KERNEL ? swcl_proxy_ancestor(self->first, SWCL_PROGRAM) : self->first;
  if (!type) return CL_SUCCESS;
  if (!(call->made = swcl_proxy_create(self->session, type, parent))) return CL_OUT_OF_HOST_MEMORY;
  if (call->operation == SWCL_DO_clCreateUserEvent) self->session->has_user_events = true;
  if (type == SWCL_EVENT) call->made->event.launches = self->session->launches;
  return signature->traits & SWCL_REMADE ? keep_creation(self, signature) : CL_SUCCESS;
}

uint64_t *swcl_call_word(swcl_call *call, swcl_parameter_kind kind) {
  const swcl_signature *signature = &swcl_signatures[call->operation];
  for (size_t i = 0; i < signature->count; i++)
    if (signature->parameters[i].kind == kind) return &call->words[i];
  return NULL;
}

static bool needs_reply(encoder *self, const swcl_signature *signature) {
  bool prechecked = self->session->runtime.prechecked;
  if (self->call->operation == SWCL_DO_clCreateKernel && swcl_promise_of(self->first)) return false;
  bool lasting = signature->makes || signature->traits & SWCL_REPLIES;
  const uint64_t *size = lasting ? swcl_call_word(self->call, SWCL_ALLOCATION) : NULL;
  if (size && !swcl_credit_spend(&self->session->link.credit, *size)) {
    self->command.flags |= SWCL_WANTS_RESERVE;
    return true;
  }
  if (prechecked) self->command.flags |= SWCL_WANTS_WATCH;
  if (prechecked && size && signature->makes && *size < SMALL_BUFFER && !self->call->reads_region)
    return false;
  return self->blocking || lasting || !(prechecked || self->call->trusted);
}

// These need nothing that a command in the backlog makes or changes. Waiting for their replies
// would otherwise stop a script at each large array, and at each program that is in the cache.
static bool overtakes(const encoder *self) {
  switch (self->call->operation) {
  case SWCL_DO_clCreateBuffer:
  case SWCL_DO_clGetDeviceInfo: return true;
  case SWCL_DO_clCreateKernel:
  case SWCL_DO_clGetKernelInfo:
  case SWCL_DO_clGetKernelWorkGroupInfo: return !swcl_promise_of(self->first);
  default: return self->call->overtakes;
  }
}

static cl_int give_up(swcl_call *call, cl_int code) {
  swcl_proxy_release(call->made);
  call->made = NULL;
  swcl_text_free(&call->request.answer);
  return code;
}

cl_int swcl_call_start(swcl_session *session, swcl_call *call) {
  const swcl_signature *signature = &swcl_signatures[call->operation];
  encoder self = {session, call, .command.operation = (uint16_t)call->operation};
  SWCL_PASS(encode(&self, signature));
  cl_int code = make_proxy(&self, signature);
  if (code != CL_SUCCESS) return give_up(call, code);
  call->long_wait = self.blocking || signature->traits & SWCL_WAITS;
  if (call->untimed) self.command.flags |= SWCL_UNTIMED;
  self.command.made = call->made ? call->made->number : 0;
  swcl_request *request = needs_reply(&self, signature) ? &call->request : NULL;
  code = (session->gates && overtakes(&self) ? swcl_session_overtake : swcl_session_post)(
      session, self.command, session->payload.data, session->payload.length, request);
  if (code != CL_SUCCESS) return give_up(call, code);
  if (call->made) call->made->made_in = session->workers;
  if (self.first && self.first->type == SWCL_QUEUE && !(signature->traits & SWCL_REPLIES))
    self.first->queue.busy = true;
  if (request && self.command.flags & SWCL_WANTS_RESERVE) session->link.credit = 0;
  return CL_SUCCESS;
}

// False unless the answer is exactly as long as the outputs.
static bool copy_outputs(const swcl_call *call, const swcl_signature *signature) {
  const swcl_text *answer = &call->request.answer;
  size_t done = 0;
  for (size_t i = 0; i < signature->count; i++) {
    const swcl_parameter *parameter = &signature->parameters[i];
    if (parameter->kind != SWCL_OUTPUT || !call->words[i]) continue;
    size_t size = swcl_element_count(parameter, &call->words[i]) * parameter->size;
    if (swcl_padded(size) > answer->length - done) return false;
    if (size) memcpy(swcl_pointer(call->words[i]), answer->data + done, size);
    done += swcl_padded(size);
  }
  return done == answer->length;
}

static cl_int take_reply(swcl_session *session, swcl_call *call) {
  const swcl_signature *signature = &swcl_signatures[call->operation];
  swcl_request *request = &call->request;
  cl_int code = swcl_session_receive(session, request, call->long_wait);
  if (call->long_wait || swcl_settles(call->operation)) {
    swcl_flights_land(session);
    // One that was landed after the link broke was not copied.
    if (code == CL_SUCCESS) code = swcl_session_receive(session, request, false);
  }
  session->refusals += call->long_wait && request->reply.operation == SWCL_DO_LOAD;
  if (swcl_call_word(call, SWCL_ALLOCATION) && (code != CL_SUCCESS || request->reply.credit))
    session->link.credit = request->opening == session->link.openings ? request->reply.credit : 0;
  if (code != CL_SUCCESS || signature->traits & SWCL_ASKS) return code;
  if (!copy_outputs(call, signature)) return swcl_session_disbelieve(session);
  swcl_text_free(&request->answer);
  return CL_SUCCESS;
}

cl_int swcl_call_finish(swcl_session *session, swcl_call *call) {
  cl_int code = call->request.state != SWCL_UNASKED ? take_reply(session, call) : CL_SUCCESS;
  if (code != CL_SUCCESS) return give_up(call, code);
  if (call->event) *call->event = (cl_event)call->made;
  return CL_SUCCESS;
}
