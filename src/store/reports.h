#pragma once

// Makes an empty folder for a crash report, and removes all but the newest 20. Returns its path for
// the caller to free, or NULL. A report with a `topic` replaces the last one with that topic.
char *swcl_report_folder_create(const char *topic);
