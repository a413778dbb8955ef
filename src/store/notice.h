// A note on the terminal that says what a long wait is for. Each thread has its own.
#pragma once

#include <stddef.h>

// The thread now waits for the compiler to build `what`, and `more` after it. The note shows once
// such waits have added up to a second and a half. `what` must last until the note is changed.
void swcl_notice_set(const char *what, size_t more);
// The present note's `what`, or NULL.
const char *swcl_notice_subject(void);
// Call often during a wait. It does nothing unless there is a note.
void swcl_notice_tick(void);
void swcl_notice_clear(void);
