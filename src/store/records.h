// Tuning records, a file each, so that two writers never lose each other's. The rest of their
// functions are public.
#pragma once

#include "base/hash.h"

#include <switchcl/store.h>

// Counts this process's changes to the records. It costs no system call.
unsigned swcl_records_changes(void);
// Differs once any process has added, replaced or removed a record.
swcl_hash swcl_records_stamp(void);
