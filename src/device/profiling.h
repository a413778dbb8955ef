#pragma once

#include "profile/report.h"

// Ends a profile as swcl_profile_end does, but waits for neither a device nor its lock.
swcl_status swcl_profile_end_at_once(swcl_profile *profile, swcl_error *error);
