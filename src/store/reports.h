#pragma once

// Makes an empty folder for a crash report, and removes all but the newest 20. Returns its path for
// the caller to free, or NULL.
char *swcl_report_folder_create(void);
