// The verdicts of probes, a file each, so that two writers never lose each other's.
#pragma once

#include "base/hash.h"

// `device` identifies a device and its driver's version. False if there is no readable verdict.
bool swcl_probe_load(swcl_hash device, const char *name, bool *passed);
swcl_status swcl_probe_save(swcl_hash device, const char *name, bool passed, const char *detail,
                            swcl_error *error);
