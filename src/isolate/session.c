#include "isolate/session.h"

#include "isolate/backlog.h"
#include "isolate/connect.h"
#include "isolate/incident.h"
#include "isolate/promise.h"

#include <stdlib.h>

cl_int swcl_session_refusal(const void *handle, swcl_object_type type) {
  static const cl_int invalid[] = {[SWCL_NOTHING] = CL_INVALID_ARG_VALUE,
                                   [SWCL_PLATFORM] = CL_INVALID_PLATFORM,
#define X(type, Name, handle_type, code) [type] = code,
                                   SWCL_COUNTED_TYPES(X)
#undef X
  };
  const swcl_proxy *proxy = handle;
  if (proxy && proxy->type == type && swcl_is_inherited(proxy->session))
    return swcl_fault(SWCL_LOST, invalid[type], "",
                      "%s belongs to the process that this one was forked from; open it again",
                      proxy->session->runtime.name);
  return invalid[type];
}

cl_int swcl_session_enter(void *handle, swcl_object_type type) {
  swcl_proxy *proxy = handle;
  if (!proxy || proxy->type != type || swcl_is_inherited(proxy->session)) return CL_INVALID_VALUE;
  swcl_mutex_lock(&proxy->session->lock);
  proxy->session->link.patience = proxy->session->runtime.patience;
  return CL_SUCCESS;
}

cl_int swcl_session_leave(void *handle, cl_int code) {
  swcl_session *session = swcl_session_of(handle);
  swcl_farewell *due = session->proxies.due;
  session->proxies.due = NULL;
  swcl_mutex_unlock(&session->lock);
  for (swcl_farewell *farewell; (farewell = due); free(farewell)) {
    due = farewell->next;
    farewell->function(farewell->handle, farewell->data);
  }
  return code;
}

cl_int swcl_session_need(swcl_proxy *proxy) {
  swcl_session *session = proxy->session;
  swcl_object_type type = proxy->type;
  if (session->link.broken) return swcl_incident(session, &session->link, NULL);
  if (swcl_is_present(proxy)) return CL_SUCCESS;
  if (type == SWCL_MEMORY_OBJECT || type == SWCL_EVENT)
    return swcl_fault(SWCL_LOST, swcl_session_refusal(NULL, type), "",
                      "the %s was lost when the driver of %s stopped",
                      type == SWCL_EVENT         ? "event"
                      : proxy->memory.image.type ? "image"
                                                 : "buffer",
                      session->runtime.name);
  if (!swcl_link_is_open(&session->link)) SWCL_PASS(swcl_connect(session, &session->link));
  if (proxy->parent) SWCL_PASS(swcl_session_need(proxy->parent));
  for (size_t i = 0; i < proxy->other_count; i++) SWCL_PASS(swcl_session_need(proxy->others[i]));
  if (proxy->make) SWCL_PASS(proxy->make(proxy));
  proxy->made_in = session->workers;
  return CL_SUCCESS;
}

cl_int swcl_session_make_again(swcl_proxy *proxy) {
  swcl_command command;
  swcl_request request = {0};
  memcpy(&command, proxy->creation.data, sizeof command);
  command.made = proxy->number;
  SWCL_PASS(swcl_session_post(proxy->session, command, proxy->creation.data + sizeof command,
                              proxy->creation.length - sizeof command, &request));
  cl_int code = swcl_session_receive(proxy->session, &request, false);
  swcl_text_free(&request.answer);
  return code;
}

cl_int swcl_session_post(swcl_session *session, swcl_command command, const void *payload,
                         size_t length, swcl_request *request) {
  // Only a flight's reply can be left for later.
  if (request && command.operation != SWCL_DO_TRACK) SWCL_PASS(swcl_promises_catch_up(session));
  if (swcl_backlog_post(session, command, payload, length, request)) return CL_SUCCESS;
  return swcl_incident(session, &session->link, NULL);
}

cl_int swcl_session_overtake(swcl_session *session, swcl_command command, const void *payload,
                             size_t length, swcl_request *request) {
  if (swcl_link_post(&session->link, command, payload, length, request)) return CL_SUCCESS;
  return swcl_incident(session, &session->link, NULL);
}

cl_int swcl_session_receive(swcl_session *session, swcl_request *request, bool long_wait) {
  swcl_link *link = &session->link;
  if (!swcl_link_receive(link, request, long_wait ? &session->lock : NULL))
    return swcl_incident(session, link, NULL);
  if (request->reply.kind != SWCL_OK) session->runtime.failures++;
  return swcl_reply_code(link, request);
}

cl_int swcl_session_disbelieve(swcl_session *session) {
  swcl_link_break(&session->link, SWCL_GARBLED);
  return swcl_incident(session, &session->link, NULL);
}
