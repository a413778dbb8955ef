// Entries for coarse-grained shared virtual memory. Its addresses are the worker's. The host passes
// them on, and follows them only while they are mapped, into a shadow (addresses.h).
#include "isolate/addresses.h"
#include "isolate/backlog.h"
#include "isolate/callback.h"
#include "isolate/flight.h"
#include "isolate/mapping.h"
#include "isolate/wait.h"

#include <stdlib.h>

// As for a release: if the link breaks here, the next call reports it.
static void send_free(const swcl_proxy *context, uint64_t address) {
  swcl_backlog_post(context->session, (swcl_command){.operation = SWCL_DO_SVM_FREE},
                    (uint64_t[]){context->number, address}, 2 * sizeof(uint64_t), NULL);
  swcl_link_wake(&context->session->link);
}

static cl_int allocate(swcl_proxy *context, cl_svm_mem_flags flags, size_t size, cl_uint alignment,
                       uint64_t *address) {
  swcl_session *session = context->session;
  if (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)
    return swcl_fault(SWCL_UNSUPPORTED, CL_INVALID_OPERATION, "clSVMAlloc",
                      "an isolated runtime does not provide fine-grained memory");
  if (size == 0) return CL_INVALID_VALUE;
  SWCL_PASS(swcl_call_run(session,
                          &SWCL_COMMAND_CALL(SVM_ALLOC, context, flags, size, alignment, address)));
  swcl_span made = {*address, size};
  if (made.start == 0) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (!swcl_addresses_are_new(session, made)) return swcl_session_disbelieve(session);
  if (swcl_addresses_add(session, made)) return CL_SUCCESS;
  send_free(context, made.start);
  return CL_OUT_OF_HOST_MEMORY;
}

void *swcl_host_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                           cl_uint alignment) {
  uint64_t address = 0;
  cl_int code = SWCL_ENTERED(context, SWCL_CONTEXT,
                             allocate((swcl_proxy *)context, flags, size, alignment, &address));
  return code == CL_SUCCESS ? swcl_pointer(address) : NULL;
}

// False for an address that died with an earlier worker.
static bool forget(swcl_session *session, const void *pointer) {
  uint64_t size = swcl_shadow_free(session, (uintptr_t)pointer);
  for (swcl_flight *flight; size && (flight = swcl_flight_into(session, pointer, size));)
    flight->destination.start = NULL;
  swcl_mappings_drop(session, &session->svm_mappings, pointer, size);
  return swcl_addresses_remove(session, (uintptr_t)pointer);
}

static cl_int free_if_known(swcl_proxy *context, const void *pointer) {
  if (forget(context->session, pointer)) send_free(context, (uintptr_t)pointer);
  return CL_SUCCESS;
}

void swcl_host_clSVMFree(cl_context context, void *pointer) {
  (void)SWCL_ENTERED(context, SWCL_CONTEXT, free_if_known((swcl_proxy *)context, pointer));
}

typedef void(CL_CALLBACK *freeing)(cl_command_queue, cl_uint, void *[], void *);

typedef struct {
  freeing function;
  void *data;
  cl_uint count;
  void *pointers[];
} own_freeing;

static void CL_CALLBACK call_own(cl_event event, cl_int status, void *argument) {
  own_freeing *own = argument;
  (void)status;
  own->function((cl_command_queue)((swcl_proxy *)event)->parent, own->count, own->pointers,
                own->data);
  free(own);
}

// The user's function runs in the host, once a marker has been reached.
static cl_int free_by_user(swcl_proxy *queue, const own_freeing *given, void *const *pointers,
                           cl_uint count, const cl_event *wait_list, cl_event *event) {
  own_freeing *own = malloc(sizeof *own + given->count * sizeof(void *));
  if (!own) return CL_OUT_OF_HOST_MEMORY;
  *own = *given;
  memcpy(own->pointers, pointers, own->count * sizeof(void *));
  cl_event marker = NULL;
  cl_int code = swcl_stand_in_for(CL_COMMAND_SVM_FREE, queue, count, wait_list, &marker);
  if (code == CL_SUCCESS)
    code = swcl_callback_add((swcl_proxy *)marker, CL_COMPLETE, call_own, own);
  if (code != CL_SUCCESS) free(own);
  if (code == CL_SUCCESS && event)
    *event = marker;
  else
    swcl_proxy_release((swcl_proxy *)marker);
  return code;
}

static cl_int free_by_driver(swcl_session *session, swcl_call *call, cl_uint count,
                             void *const *pointers) {
  SWCL_PASS(swcl_session_need(swcl_pointer(call->words[0])));
  for (cl_uint i = 0; pointers && i < count; i++)
    if (pointers[i] && !swcl_addresses_room(session, pointers[i])) return CL_INVALID_VALUE;
  SWCL_PASS(swcl_call_run(session, call));
  for (cl_uint i = 0; pointers && i < count; i++) forget(session, pointers[i]);
  return CL_SUCCESS;
}

cl_int swcl_host_clEnqueueSVMFree(cl_command_queue queue, cl_uint pointer_count, void *pointers[],
                                  freeing function, void *data, cl_uint count,
                                  const cl_event *wait_list, cl_event *event) {
  swcl_call call = SWCL_ENTRY_CALL(clEnqueueSVMFree, queue, pointer_count, pointers, NULL, NULL,
                                   count, wait_list, event);
  own_freeing own = {function, data, pointer_count};
  return SWCL_ENTERED(
      queue, SWCL_QUEUE,
      function && pointer_count && pointers
          ? free_by_user((swcl_proxy *)queue, &own, pointers, count, wait_list, event)
          : free_by_driver(swcl_session_of(queue), &call, pointer_count, pointers));
}

enum { TO = 2, FROM, SIZE, WAIT_COUNT, WAIT_LIST, EVENT }; // the words of clEnqueueSVMMemcpy

static swcl_transfer transfer_of(const swcl_call *call, bool reads) {
  uint8_t ours = reads ? TO : FROM, theirs = reads ? FROM : TO;
  swcl_box box = swcl_box_linear(swcl_pointer(call->words[ours]), call->words[SIZE]);
  return (swcl_transfer){*call, box, reads, NULL, ours, theirs, SIZE};
}

// The driver never sees either side, so the caller has to wait for its turn.
static cl_int copy_within_host(swcl_proxy *queue, const uint64_t *words) {
  cl_event marker = NULL, *event = swcl_pointer(words[EVENT]);
  SWCL_PASS(swcl_stand_in_for(CL_COMMAND_SVM_MEMCPY, queue, (cl_uint)words[WAIT_COUNT],
                              swcl_pointer(words[WAIT_LIST]), &marker));
  cl_int code = swcl_wait_for_events(queue->session, 1, &marker);
  if (code == CL_SUCCESS) memmove(swcl_pointer(words[TO]), swcl_pointer(words[FROM]), words[SIZE]);
  if (code == CL_SUCCESS && event)
    *event = marker;
  else
    swcl_proxy_release((swcl_proxy *)marker);
  return code;
}

static cl_int copy(swcl_proxy *queue, swcl_call *call) {
  const uint64_t *words = call->words;
  SWCL_PASS(swcl_session_need(queue));
  uint64_t to = swcl_addresses_room(queue->session, swcl_pointer(words[TO]));
  uint64_t from = swcl_addresses_room(queue->session, swcl_pointer(words[FROM]));
  if (!words[TO] || !words[FROM] || (to && to < words[SIZE]) || (from && from < words[SIZE]) ||
      (!to && swcl_address_is_lost(queue->session, swcl_pointer(words[TO]))) ||
      (!from && swcl_address_is_lost(queue->session, swcl_pointer(words[FROM]))))
    return CL_INVALID_VALUE;
  if ((to && from) || !words[SIZE]) return swcl_call_run(queue->session, call);
  if (!to && !from) return copy_within_host(queue, words);
  swcl_transfer transfer = transfer_of(call, from);
  return swcl_transfer_run(&transfer);
}

cl_int swcl_host_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to,
                                    const void *from, size_t size, cl_uint count,
                                    const cl_event *wait_list, cl_event *event) {
  swcl_call call =
      SWCL_ENTRY_CALL(clEnqueueSVMMemcpy, queue, blocking, to, from, size, count, wait_list, event);
  return SWCL_ENTERED(queue, SWCL_QUEUE, copy((swcl_proxy *)queue, &call));
}

static cl_int check_range(swcl_proxy *queue, const void *pointer, size_t size) {
  SWCL_PASS(swcl_session_need(queue));
  uint64_t room = swcl_addresses_room(queue->session, pointer);
  return room && room >= size ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int fill(swcl_proxy *queue, swcl_call *call, const void *pointer, size_t size) {
  SWCL_PASS(check_range(queue, pointer, size));
  return swcl_call_run(queue->session, call);
}

cl_int swcl_host_clEnqueueSVMMemFill(cl_command_queue queue, void *pointer, const void *pattern,
                                     size_t pattern_size, size_t size, cl_uint count,
                                     const cl_event *wait_list, cl_event *event) {
  swcl_call call = SWCL_ENTRY_CALL(clEnqueueSVMMemFill, queue, pointer, pattern, pattern_size, size,
                                   count, wait_list, event);
  return SWCL_ENTERED(queue, SWCL_QUEUE, fill((swcl_proxy *)queue, &call, pointer, size));
}

static cl_int map(swcl_proxy *queue, const swcl_call *call, cl_map_flags flags) {
  swcl_transfer read = transfer_of(call, true);
  SWCL_PASS(check_range(queue, read.box.start, read.box.width));
  if (!swcl_shadow_make(queue->session, read.box.start))
    return swcl_fault(SWCL_MEMORY, CL_OUT_OF_HOST_MEMORY, "clEnqueueSVMMap",
                      "this process has no room at the address of that shared memory");
  return swcl_mapping_begin(&queue->session->svm_mappings, &read, SWCL_DO_clEnqueueSVMMemcpy, flags,
                            CL_COMMAND_SVM_MAP);
}

cl_int swcl_host_clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                                 void *pointer, size_t size, cl_uint count,
                                 const cl_event *wait_list, cl_event *event) {
  swcl_call call = SWCL_ENTRY_CALL(clEnqueueSVMMemcpy, queue, blocking, pointer, pointer, size,
                                   count, wait_list, event);
  return SWCL_ENTERED(queue, SWCL_QUEUE, map((swcl_proxy *)queue, &call, flags));
}

static cl_int unmap(swcl_proxy *queue, const void *pointer, cl_uint count,
                    const cl_event *wait_list, cl_event *event) {
  SWCL_PASS(check_range(queue, pointer, 1));
  return swcl_mapping_end(&queue->session->svm_mappings, pointer, queue, count, wait_list, event,
                          CL_COMMAND_SVM_UNMAP);
}

cl_int swcl_host_clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, cl_uint count,
                                   const cl_event *wait_list, cl_event *event) {
  return SWCL_ENTERED(queue, SWCL_QUEUE,
                      unmap((swcl_proxy *)queue, pointer, count, wait_list, event));
}
