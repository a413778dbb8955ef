// A profile once it has ended: its own copy of the records, and the rows that sum them up.
#pragma once

#include "profile/recording.h"

struct swcl_profile {
  swcl_bookmark began;
  bool ended;
  swcl_recording recording; // by the host's clock, in the order of tracks and then of time
  swcl_text rows, table;
  swcl_profile_totals totals;
};

// Stops recording, and fills in all but the table. False when out of memory.
bool swcl_report_make(swcl_profile *profile, int64_t ended);
// Leaves it empty.
void swcl_report_clear(swcl_profile *profile);

const char *swcl_activity_kind_name(swcl_activity_kind kind);
// What the record is called in a row or a trace.
const char *swcl_activity_title(const swcl_recording *recording, const swcl_activity *record);

// Appends text with U+FFFD for each byte that is not UTF-8. For JSON, it escapes quotes,
// backslashes and control characters; else it replaces the last too.
void swcl_put_readable(swcl_text *text, const char *string, bool for_json);
