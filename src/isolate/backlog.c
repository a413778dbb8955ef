#include "isolate/backlog.h"

bool swcl_backlog_post(swcl_session *session, swcl_command command, const void *payload,
                       size_t length, swcl_request *request) {
  swcl_link *link = &session->link;
  swcl_gate *gate = session->last_gate;
  if (!gate || swcl_gate_is_void(session, gate) || link->broken)
    return swcl_link_post(link, command, payload, length, request);
  char *place = swcl_text_extend(&gate->commands, sizeof command + length);
  // A command that is missing would leave the worker's objects unlike the host's.
  if (!place) return swcl_link_break(link, SWCL_STARVED);
  if (request) command.sequence = swcl_link_expect(link, request);
  command.length = (uint32_t)length;
  memcpy(place, &command, sizeof command);
  memcpy(place + sizeof command, payload, length);
  return true;
}

void swcl_backlog_send(swcl_session *session, const swcl_gate *gate) {
  swcl_command command;
  for (size_t at = 0; at < gate->commands.length; at += sizeof command + command.length) {
    const char *place = gate->commands.data + at;
    memcpy(&command, place, sizeof command);
    if (!swcl_link_post(&session->link, command, place + sizeof command, command.length, NULL))
      return;
  }
}
