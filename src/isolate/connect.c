#include "isolate/connect.h"

#include "isolate/incident.h"

cl_int swcl_connect_finish(swcl_session *session, swcl_link *link, swcl_greeting *greeting) {
  const swcl_text *answer = &link->greeting.answer;
  // Only the thread whose turn it is uses the compiler, so others may enter while that loads.
  if (!swcl_link_receive(link, &link->greeting, swcl_lock_to_share(session, link)))
    return swcl_incident(session, link, NULL);
  cl_int code = swcl_reply_code(link, &link->greeting);
  if (code != CL_SUCCESS) {
    swcl_link_close(link);
    return code;
  }
  bool sound = answer->length == sizeof *greeting;
  if (sound) memcpy(greeting, answer->data, sizeof *greeting);
  sound = sound && greeting->process > 0 && greeting->platform_count <= SWCL_MAX_PLATFORMS &&
          greeting->device_count <= SWCL_MAX_DEVICES;
  for (size_t i = 0; sound && i < greeting->device_count; i++)
    sound = greeting->platform_of[i] < greeting->platform_count;
  if (!sound) {
    swcl_link_break(link, SWCL_GARBLED);
    return swcl_incident(session, link, NULL);
  }
  if (link != &session->link) return CL_SUCCESS;
  session->runtime.process = greeting->process;
  for (size_t i = 0; i < SWCL_WINDOW_SLOTS; i++) { // the last worker's users may be there still
    swcl_region *slot = &session->window[i];
    slot->here = link->process.shared->window[i];
    slot->there = greeting->window + i * SWCL_SLOT_SIZE;
    slot->made_in = session->workers;
  }
  return CL_SUCCESS;
}

swcl_status swcl_connect_begin(swcl_session *session, swcl_link *link, swcl_error *error) {
  bool compiles = link != &session->link;
  if (!compiles) session->workers++;
  return swcl_link_open(link, session->runtime.path, &session->env, compiles, error);
}

cl_int swcl_connect(swcl_session *session, swcl_link *link) {
  swcl_error error;
  swcl_greeting greeting = {0};
  if (swcl_connect_begin(session, link, &error) != SWCL_OK)
    return swcl_fault_from(&error, CL_DEVICE_NOT_AVAILABLE);
  double patience = link->patience;
  link->patience = 4 * SWCL_LOAD_DEADLINE;
  cl_int code = swcl_connect_finish(session, link, &greeting);
  link->patience = patience;
  if (code != CL_SUCCESS || (greeting.device_count == session->runtime.device_count &&
                             greeting.platform_count == session->runtime.platform_count))
    return code;
  swcl_link_close(link);
  session->runtime.process = link == &session->link ? 0 : session->runtime.process;
  return swcl_fault(SWCL_RUNTIME, CL_DEVICE_NOT_AVAILABLE, "",
                    "%s now has %u devices instead of %zu; open it again", session->runtime.name,
                    greeting.device_count, session->runtime.device_count);
}
