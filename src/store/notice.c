#include "store/notice.h"

#include "os/clock.h"
#include "os/environment.h"
#include "os/terminal.h"

#include <stdio.h>
#include <string.h>

#define DELAY 1.5 // seconds of waiting before a note shows
#define LULL 2.0  // seconds without a wait after which they are counted afresh

// The note follows the cursor, which does not move, so a script's half-written line stays whole.
#define ERASE "\033[K"
#define SHOW "\0337\033[?7l%s" ERASE "\033[?7h\0338" // without wrapping

static _Thread_local struct {
  const char *subject; // NULL between waits
  char text[160];
  bool shown, stale;
  double waited, last;
} note;

static bool is_wanted(void) {
  const char *setting = swcl_variable("SWITCHCL_PROGRESS");
  return !(setting && strcmp(setting, "0") == 0) && swcl_errors_go_to_terminal();
}

void swcl_notice_tick(void) {
  if (!note.subject) return;
  double now = swcl_now();
  note.waited += now - note.last;
  note.last = now;
  if (note.waited < DELAY || !note.stale) return;
  note.stale = false;
  if ((note.shown = is_wanted())) fprintf(stderr, SHOW, note.text);
}

void swcl_notice_set(const char *what, size_t more) {
  char text[sizeof note.text], rest[40] = "";
  if (more) snprintf(rest, sizeof rest, " and %zu more", more);
  snprintf(text, sizeof text, "[switchcl is compiling %.60s%s]", what, rest);
  for (char *at = text; *at; at++)
    if (*at < ' ' || *at > '~') *at = '?'; // a file's name could hold a terminal's commands
  if (!note.subject) {
    if (swcl_now() - note.last > LULL) note.waited = 0;
    note.last = swcl_now();
  }
  note.stale |= strcmp(text, note.text) != 0;
  memcpy(note.text, text, sizeof text);
  note.subject = what;
  swcl_notice_tick();
}

const char *swcl_notice_subject(void) { return note.subject; }

void swcl_notice_clear(void) {
  note.stale = false;
  swcl_notice_tick();
  if (note.shown) fputs(ERASE, stderr);
  note.subject = NULL;
  note.text[0] = '\0';
  note.shown = false;
}
