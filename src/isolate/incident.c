#include "isolate/incident.h"

#include "isolate/addresses.h"
#include "isolate/report.h"
#include "isolate/suspects.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void put_ending(swcl_text *out, const swcl_link *link) {
  char seconds[32];
  swcl_format_real(round(link->patience * 1000) / 1000, seconds);
  switch (link->broken) {
  case SWCL_TOO_SLOW: swcl_text_format(out, "was stopped at its deadline of %s s", seconds); return;
  case SWCL_INTERRUPTED: swcl_text_put(out, "was interrupted"); return;
  case SWCL_GARBLED: swcl_text_put(out, "sent nonsense, as if its memory were damaged,"); return;
  case SWCL_DISABLED: swcl_text_format(out, "became unusable (%s)", link->reason); return;
  default:
    swcl_text_put(out, link->reason);
    if (!link->reason[0]) swcl_ending_describe(&link->process.bulletin, out);
  }
}

static void put_activity(swcl_text *out, const char *routine, const swcl_incident_facts *facts) {
  if (!facts->loaded) {
    swcl_text_put(out, " as it loaded");
  } else if (facts->kernel_count) {
    swcl_text_put(out, facts->kernel_count == 1 ? " while running kernel"
                                                : " while running one of these kernels:");
    for (size_t i = 0; i < facts->kernel_count; i++)
      swcl_text_format(out, "%s '%s'", i ? "," : "", facts->kernels[i]->kernel->name);
    if (facts->session->unlisted.launch) swcl_text_put(out, " or an earlier one");
    if (facts->kernel_count > 1) swcl_text_put(out, " (SWITCHCL_SYNC=1 tells which)");
    if (routine[0]) swcl_text_format(out, ", during %s", routine);
  } else {
    swcl_text_format(out, routine[0] ? " in %s" : " between calls%s", routine);
  }
}

cl_int swcl_incident(swcl_session *session, swcl_link *link, swcl_proxy *program) {
  if (!link->broken) return swcl_fault_from(&link->incident, link->incident.code);
  swcl_runtime *runtime = &session->runtime;
  bool holds_objects = link == &session->link, loaded = link->greeting.state == SWCL_ANSWERED;
  const char *routine = !program                    ? swcl_routine_of(link->doing)
                        : program->program->routine ? program->program->routine
                                                    : "clBuildProgram";
  swcl_proxy *kernels[SWCL_MAX_SUSPECTS];
  bool late = link->broken == SWCL_TOO_SLOW || link->broken == SWCL_INTERRUPTED;
  swcl_text message = {0};
  swcl_incident_facts facts = {.session = session,
                               .loaded = loaded,
                               .building = program,
                               .kernels = kernels,
                               .kernel_count =
                                   holds_objects ? swcl_suspects_list(session, kernels) : 0,
                               .output = swcl_trim(link->process.bulletin.output)};
  swcl_text_format(&message, "the driver %s ", runtime->name);
  put_ending(&message, link);
  put_activity(&message, routine, &facts);
  facts.summary = swcl_text_string(&message);
  char *report =
      session->reports && link->broken != SWCL_INTERRUPTED ? swcl_report_write(&facts) : NULL;
  if (loaded)
    swcl_text_put(&message, !holds_objects ? ". No array was lost"
                            : runtime->server
                                ? ". Its arrays are lost; the next call connects again"
                                : ". Its arrays are lost; the device and its programs still work");
  if (report) swcl_text_format(&message, "\nreport: %s", report);
  if (facts.output[0]) swcl_text_format(&message, "\nits last output:\n%s", facts.output);
  // One code says that the source is to blame, so that building it again would be in vain; another
  // that the binary is.
  bool by_itself = !late && !swcl_process_was_killed(&link->process);
  bool blames_binary = link->unpacking && (by_itself || link->broken == SWCL_TOO_SLOW);
  cl_int code = swcl_fault(late ? SWCL_TIMEOUT : SWCL_CRASH,
                           !holds_objects && program && by_itself ? CL_COMPILER_NOT_AVAILABLE
                           : blames_binary                        ? CL_INVALID_BINARY
                                                                  : CL_DEVICE_NOT_AVAILABLE,
                           routine, "%s", swcl_text_string(&message));
  swcl_fault_take(&link->incident);
  if (runtime->announces)
    fprintf(stderr, "switchcl: %s: %s\n", swcl_status_name(link->incident.kind),
            link->incident.message);
  swcl_link_close(link);
  if (holds_objects) {
    runtime->epoch++;
    runtime->process = 0;
    swcl_addresses_lose(session);
    swcl_suspects_clear(session, NULL, session->launches);
  }
  free(report);
  swcl_text_free(&message);
  return swcl_fault_from(&link->incident, code);
}

cl_int swcl_reply_code(swcl_link *link, const swcl_request *request) {
  const swcl_reply *reply = &request->reply;
  if (reply->kind == SWCL_OK) return reply->code;
  swcl_process_ask(&link->process, true);
  const char *output = swcl_trim(link->process.bulletin.output);
  return swcl_fault(reply->kind, reply->code ? reply->code : CL_DEVICE_NOT_AVAILABLE,
                    swcl_routine_of(reply->operation), "%s%s%s", swcl_text_string(&request->answer),
                    output[0] ? "\nthe driver's last output:\n" : "", output);
}
