// What every entry point needs: the lock, a worker that has its objects, and a way to send to it.
//
// Functions here return an OpenCL code, having left a fault (loader/fault.h) where they know more.
#pragma once

#include "isolate/state.h"
#include "loader/query.h"

// The entry points that are written by hand, each with the entry point's own type.
#define SWCL_WRITTEN(name) __typeof__(*swcl_stubs.name) swcl_host_##name;
#include "isolate/protocol/commands.def"

// Checks a handle and locks its session.
cl_int swcl_session_enter(void *handle, swcl_object_type type);
// Returns `code`.
cl_int swcl_session_leave(void *handle, cl_int code);

// The body of an entry point: yields the code of `expression`, run with the session entered.
#define SWCL_ENTERED(handle, type, expression)                                                     \
  (swcl_session_enter(handle, type) ? swcl_session_refusal(handle, type)                           \
                                    : swcl_session_leave(handle, expression))
cl_int swcl_session_refusal(const void *handle, swcl_object_type type);

static inline swcl_session *swcl_session_of(const void *handle) {
  return ((const swcl_proxy *)handle)->session;
}

// The session's proxy of that type at `handle`, or NULL. SWCL_NOTHING stands for any type.
static inline swcl_proxy *swcl_session_find(const swcl_session *session, const void *handle,
                                            swcl_object_type type) {
  swcl_proxy *proxy = swcl_proxy_at(&session->proxies, handle);
  return proxy && (!type || proxy->type == type) ? proxy : NULL;
}

// Makes sure that the worker has this object, starting one and making the object again if need be.
cl_int swcl_session_need(swcl_proxy *proxy);
// A `make` that sends the proxy's `creation` again.
cl_int swcl_session_make_again(swcl_proxy *proxy);

// These two are swcl_link_post and swcl_link_receive for the worker that holds the objects. With
// `long_wait`, other threads may enter meanwhile.
cl_int swcl_session_post(swcl_session *session, swcl_command command, const void *payload,
                         size_t length, swcl_request *request);
cl_int swcl_session_receive(swcl_session *session, swcl_request *request, bool long_wait);
// Posts a command ahead of the backlog (see backlog.h), on which it must not depend.
cl_int swcl_session_overtake(swcl_session *session, swcl_command command, const void *payload,
                             size_t length, swcl_request *request);
// For a command of one word that names no object by its handle.
static inline cl_int swcl_session_tell(swcl_session *session, swcl_operation operation,
                                       uint64_t word, swcl_request *request) {
  return swcl_session_post(session, (swcl_command){.operation = operation}, &word, sizeof word,
                           request);
}
// Gives up a worker whose answer cannot be true.
cl_int swcl_session_disbelieve(swcl_session *session);
