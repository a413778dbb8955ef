#include "isolate/incident.h"

#include "isolate/addresses.h"
#include "isolate/report.h"
#include "isolate/suspects.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void put_ending(swcl_error *out, const swcl_link *link) {
  char seconds[32];
  swcl_format_real(round(link->patience * 1000) / 1000, seconds);
  switch (link->broken) {
  case SWCL_TOO_SLOW:
    swcl_error_append(out, "was stopped at its deadline of %s s", seconds);
    return;
  case SWCL_INTERRUPTED: swcl_error_append(out, "was interrupted"); return;
  case SWCL_GARBLED:
    swcl_error_append(out, "sent nonsense, as if its memory were damaged,");
    return;
  case SWCL_STARVED:
    swcl_error_append(out, "was stopped because the host is out of memory,");
    return;
  case SWCL_DISABLED: swcl_error_append(out, "became unusable (%s)", link->reason); return;
  default:
    swcl_error_append(out, "%s", link->reason);
    if (!link->reason[0]) swcl_ending_describe(&link->process.bulletin, out);
  }
}

static void put_activity(swcl_error *out, const char *routine, const swcl_incident_facts *facts) {
  if (!facts->loaded) {
    swcl_error_append(out, " as it loaded");
  } else if (facts->kernel_count) {
    swcl_error_append(out, "%s",
                      facts->kernel_count == 1 ? " while running kernel"
                                               : " while running one of these kernels:");
    for (size_t i = 0; i < facts->kernel_count; i++)
      swcl_error_append(out, "%s '%s'", i ? "," : "", facts->kernels[i]->kernel->name);
    if (facts->session->unlisted.launch) swcl_error_append(out, " or an earlier one");
    if (facts->kernel_count > 1) swcl_error_append(out, " (SWITCHCL_SYNC=1 tells which)");
    if (routine[0]) swcl_error_append(out, ", during %s", routine);
  } else {
    swcl_error_append(out, routine[0] ? " in %s" : " between calls%s", routine);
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
  // One code says that the source is to blame, so that building it again would be in vain; another
  // that the binary is.
  bool by_itself =
      !late && link->broken != SWCL_STARVED && !swcl_process_was_killed(&link->process);
  bool blames_binary = link->unpacking && (by_itself || link->broken == SWCL_TOO_SLOW);
  swcl_error *error = &link->incident; // filled in place, since memory may have run out
  swcl_incident_facts facts = {.session = session,
                               .loaded = loaded,
                               .building = program,
                               .kernels = kernels,
                               .kernel_count =
                                   holds_objects ? swcl_suspects_list(session, kernels) : 0,
                               .output = swcl_trim(link->process.bulletin.output)};
  swcl_error_set(error, late ? SWCL_TIMEOUT : SWCL_CRASH, "the driver %s ", runtime->name);
  put_ending(error, link);
  put_activity(error, routine, &facts);
  facts.summary = error->message;
  char *report =
      session->reports && link->broken != SWCL_INTERRUPTED ? swcl_report_write(&facts) : NULL;
  if (loaded)
    swcl_error_append(error, "%s",
                      !holds_objects ? ". No array was lost"
                      : runtime->server
                          ? ". Its arrays are lost; the next call connects again"
                          : ". Its arrays are lost; the device and its programs still work");
  if (report) swcl_error_append(error, "\nreport: %s", report);
  if (facts.output[0]) swcl_error_append(error, "\nits last output:\n%s", facts.output);
  error->code = !holds_objects && program && by_itself ? CL_COMPILER_NOT_AVAILABLE
                : blames_binary                        ? CL_INVALID_BINARY
                                                       : CL_DEVICE_NOT_AVAILABLE;
  snprintf(error->routine, sizeof error->routine, "%s", routine);
  if (runtime->announces)
    fprintf(stderr, "switchcl: %s: %s\n", swcl_status_name(error->kind), error->message);
  swcl_link_close(link);
  if (holds_objects) {
    runtime->epoch++;
    runtime->process = 0;
    swcl_addresses_lose(session);
    swcl_suspects_clear(session, NULL, session->launches);
  }
  free(report);
  return swcl_fault_from(error, error->code);
}

cl_int swcl_reply_code(swcl_link *link, const swcl_request *request) {
  const swcl_reply *reply = &request->reply;
  if (reply->kind == SWCL_OK) return reply->code;
  swcl_process_ask(&link->process, true);
  const char *output = swcl_trim(link->process.bulletin.output);
  cl_int otherwise = reply->kind == SWCL_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_DEVICE_NOT_AVAILABLE;
  return swcl_fault(reply->kind, reply->code ? reply->code : otherwise,
                    swcl_routine_of(reply->operation), "%s%s%s", swcl_text_string(&request->answer),
                    output[0] ? "\nthe driver's last output:\n" : "", output);
}
