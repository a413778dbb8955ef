// A user's kernel, as a value that Octave can call.
#pragma once

#include "value.h"

namespace switchcl {

void register_kernel_type();

// Source, a kernel's name, and then pairs of options.
octave_value build_kernel(const octave_value_list &arguments);

} // namespace switchcl
