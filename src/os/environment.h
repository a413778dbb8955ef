// The process's variables and locale, and what it runs on.
#pragma once

#include "base/text.h"

// NULL if it is not set, or if the process has privileges that whoever set it lacks, as under
// setuid. Use getenv only to see a variable as a driver or another library does.
const char *swcl_variable(const char *name);
bool swcl_variable_set(const char *name, const char *value);
// Adds each as NAME=value.
void swcl_variables_list(swcl_strings *settings);

// strtod with a decimal point, whatever the host's locale. False when out of memory. A system also
// provides its counterpart, swcl_format_real.
bool swcl_read_real(const char *text, double *real, char **end);

long swcl_process_id(void);
// Appends the system's name, its release and its processor.
void swcl_system_describe(swcl_text *text);
