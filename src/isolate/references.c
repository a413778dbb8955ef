// Entries for counting references to anything, and for hearing that it has gone.
#include "isolate/backlog.h"
#include "isolate/session.h"

#include <stdlib.h>

static bool is_counted(const swcl_proxy *proxy) {
  return proxy->type != SWCL_DEVICE_ID || proxy->parent->type == SWCL_DEVICE_ID;
}

static cl_int retain(swcl_proxy *proxy) {
  if (proxy->type == SWCL_KERNEL && !proxy->references) proxy->parent->program->kernels++;
  proxy->references += is_counted(proxy);
  return CL_SUCCESS;
}

static cl_int release(swcl_proxy *proxy) {
  swcl_session *session = proxy->session;
  if (!proxy->references) return swcl_session_refusal(NULL, proxy->type);
  if (!is_counted(proxy)) return CL_SUCCESS;
  if (proxy->type == SWCL_KERNEL && proxy->references == 1) proxy->parent->program->kernels--;
  // A queue's release flushes it, although its events may keep the proxy.
  bool flushes = proxy->type == SWCL_QUEUE && proxy->queue.busy && proxy->holds;
  if (flushes && swcl_is_present(proxy))
    swcl_backlog_post(session, (swcl_command){.operation = SWCL_DO_FLUSH},
                      &(uint64_t){proxy->number}, sizeof(uint64_t), NULL);
  bool urgent = proxy->type == SWCL_QUEUE ||
                (proxy->type == SWCL_MEMORY_OBJECT && proxy->memory.size >= 1 << 20);
  swcl_proxy_release(proxy);
  if (urgent) swcl_link_wake(&session->link);
  return CL_SUCCESS;
}

#define COUNTED(type, Name, handle_type, code)                                                     \
  cl_int swcl_host_clRetain##Name(handle_type handle) {                                            \
    return SWCL_ENTERED(handle, type, retain((swcl_proxy *)handle));                               \
  }                                                                                                \
  cl_int swcl_host_clRelease##Name(handle_type handle) {                                           \
    return SWCL_ENTERED(handle, type, release((swcl_proxy *)handle));                              \
  }
SWCL_COUNTED_TYPES(COUNTED)

static cl_int add_farewell(swcl_proxy *proxy, void(CL_CALLBACK *function)(void *, void *),
                           void *data) {
  if (!function) return CL_INVALID_VALUE;
  swcl_farewell *farewell = malloc(sizeof *farewell);
  if (!farewell) return CL_OUT_OF_HOST_MEMORY;
  *farewell = (swcl_farewell){proxy->farewells, function, proxy, data};
  proxy->farewells = farewell;
  return CL_SUCCESS;
}

#define FAREWELL(name, type, handle_type)                                                          \
  cl_int swcl_host_##name(handle_type handle, void(CL_CALLBACK * notify)(handle_type, void *),     \
                          void *data) {                                                            \
    return SWCL_ENTERED(                                                                           \
        handle, type,                                                                              \
        add_farewell((swcl_proxy *)handle, (void(CL_CALLBACK *)(void *, void *))notify, data));    \
  }
FAREWELL(clSetContextDestructorCallback, SWCL_CONTEXT, cl_context)
FAREWELL(clSetMemObjectDestructorCallback, SWCL_MEMORY_OBJECT, cl_mem)
FAREWELL(clSetProgramReleaseCallback, SWCL_PROGRAM, cl_program)
