// The user's terminal.
#pragma once

#include <stdbool.h>

// Whether standard error is a terminal that this process is in front of, and that takes the VT100's
// commands for the cursor.
bool swcl_errors_go_to_terminal(void);
