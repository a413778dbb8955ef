#pragma once

#include "profile/report.h"

// Writes the table of a profile whose rows have been made. False when out of memory.
bool swcl_report_tabulate(swcl_profile *profile);
