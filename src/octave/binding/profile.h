// The reports of switchcl_profile.
#pragma once

#include "library.h"

namespace switchcl {

void register_profile_type();

// Calls a function with the arguments after it. Gives the report, and then `results` of its own.
octave_value_list run_profiled(const octave_value_list &call_of_it, int results);

} // namespace switchcl
