// What a driver replaces here is the filter of unhandled exceptions, as LLVM does. Handlers of
// Ctrl-C form a chain, and lose nothing when another joins.
#include "os/signals.h"

#include "os/fork.h"
#include "os/windows/system.h"

static LPTOP_LEVEL_EXCEPTION_FILTER saved;
static unsigned open_brackets;

// The filter can only be read by replacing it.
void swcl_signals_save(void) {
  swcl_lock(SWCL_SIGNALS_LOCK);
  if (open_brackets++ == 0) SetUnhandledExceptionFilter(saved = SetUnhandledExceptionFilter(NULL));
  swcl_unlock(SWCL_SIGNALS_LOCK);
}

void swcl_signals_restore(bool keep_sigfpe) {
  (void)keep_sigfpe;
  swcl_lock(SWCL_SIGNALS_LOCK);
  if (open_brackets && --open_brackets == 0) SetUnhandledExceptionFilter(saved);
  swcl_unlock(SWCL_SIGNALS_LOCK);
}
