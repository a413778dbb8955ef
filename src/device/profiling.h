#pragma once

#include "profile/report.h"

// Does what swcl_profile_end does, from an exit handler. It waits for nothing.
swcl_status swcl_profile_end_at_exit(swcl_profile *profile, swcl_error *error);
