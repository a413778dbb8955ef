#include "library.h"

namespace switchcl {

void fail(swcl_status kind, const std::string &message) {
  const std::string name = swcl_status_name(kind);
  error_with_id(("switchcl:" + name).c_str(), "switchcl: %s: %s", name.c_str(), message.c_str());
}

void refuse(const std::string &what) {
  fail(SWCL_UNSUPPORTED, what + " is not supported for a gpuArray; gather it first");
}

// Octave's handler of SIGINT only counts, so none of ours is needed.
void begin_call() {
  swcl_set_interrupt([](void *) { return octave_interrupt_state > 0; }, nullptr);
}

void end_call(swcl_status status, const swcl_error &error) {
  swcl_set_interrupt(nullptr, nullptr);
  if (status == SWCL_OK) return;
  octave_quit(); // Ctrl-C is no error: try must not catch it
  fail(status, error.message);
}

} // namespace switchcl
