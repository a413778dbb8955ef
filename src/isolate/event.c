// Entries for events and for waiting.
#include "isolate/session.h"

static cl_int wait_for(swcl_session *session, cl_uint count, const cl_event *events,
                       const swcl_proxy *unless_on) {
  for (cl_uint i = 0; i < count; i++) {
    const swcl_proxy *event = (const swcl_proxy *)events[i];
    SWCL_PASS(swcl_session_need(session, events[i], SWCL_EVENT));
    swcl_command command = {.operation = SWCL_DO_WAIT, .object = event->number};
    if (event->parent == unless_on) continue;
    SWCL_PASS(swcl_session_call(session, command, NULL, 0));
    swcl_suspects_clear(session, event->detail);
  }
  return CL_SUCCESS;
}

// Queues run in order, so only another queue's events need waiting for.
cl_int swcl_queue_prepare(swcl_proxy *queue, cl_uint count, const cl_event *wait_list) {
  if (count && !wait_list) return CL_INVALID_EVENT_WAIT_LIST;
  SWCL_PASS(wait_for(queue->session, count, wait_list, queue));
  return swcl_session_need(queue->session, queue, SWCL_QUEUE);
}

cl_int swcl_queue_post(swcl_proxy *queue, swcl_command command, const void *data, size_t length,
                       cl_event *event) {
  swcl_session *session = queue->session;
  swcl_proxy *made = event ? swcl_proxy_create(session, SWCL_EVENT, queue) : NULL;
  if (event && !made) return CL_OUT_OF_HOST_MEMORY;
  command.parent = queue->number;
  command.event = made ? made->number : 0;
  cl_int code = swcl_session_post(session, command, data, length);
  if (made && code == CL_SUCCESS) {
    made->made_in = session->workers;
    made->detail = session->launches;
    *event = (cl_event)made;
  } else {
    swcl_proxy_release(made);
  }
  return code;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
  if (!count || !events) return CL_INVALID_VALUE;
  return SWCL_ENTERED(events[0], SWCL_EVENT,
                      wait_for(((swcl_proxy *)events[0])->session, count, events, NULL));
}

static cl_int send_flush(swcl_proxy *queue) {
  if (!swcl_is_present(queue)) return CL_SUCCESS;
  SWCL_PASS(swcl_queue_post(queue, (swcl_command){.operation = SWCL_DO_FLUSH}, NULL, 0, NULL));
  swcl_link_wake(&queue->session->link);
  return CL_SUCCESS;
}

static cl_int flush(cl_command_queue queue) {
  return SWCL_ENTERED(queue, SWCL_QUEUE, send_flush((swcl_proxy *)queue));
}

cl_int swcl_queue_drain(swcl_proxy *queue) {
  if (!swcl_is_present(queue)) return CL_SUCCESS;
  swcl_command command = {.operation = SWCL_DO_FINISH, .parent = queue->number};
  SWCL_PASS(swcl_session_call(queue->session, command, NULL, 0));
  swcl_suspects_clear(queue->session, queue->session->launches);
  return CL_SUCCESS;
}

static cl_int finish(cl_command_queue queue) {
  return SWCL_ENTERED(queue, SWCL_QUEUE, swcl_queue_drain((swcl_proxy *)queue));
}

static cl_int get_event_info(cl_event event, cl_event_info property, size_t size, void *value,
                             size_t *size_ret) {
  if (property != CL_EVENT_COMMAND_EXECUTION_STATUS) return CL_INVALID_VALUE;
  return SWCL_ENTERED(
      event, SWCL_EVENT,
      swcl_session_query((swcl_proxy *)event, SWCL_ABOUT_EVENT, property, size, value, size_ret));
}

static cl_int get_profile(cl_event event, cl_profiling_info property, size_t size, void *value,
                          size_t *size_ret) {
  return SWCL_ENTERED(
      event, SWCL_EVENT,
      swcl_session_query((swcl_proxy *)event, SWCL_ABOUT_PROFILE, property, size, value, size_ret));
}

void swcl_event_entries(swcl_table *table) {
  table->clWaitForEvents = wait_for_events;
  table->clFlush = flush;
  table->clFinish = finish;
  table->clGetEventInfo = get_event_info;
  table->clGetEventProfilingInfo = get_profile;
}
