// When any device was at work. A host that waits meanwhile is not the cause of that time.
#pragma once

#include "profile/recording.h"

// Fills a zeroed `busy` from records that are all by the host's clock. False when out of memory.
bool swcl_busy_find(const swcl_activity *records, size_t count, swcl_text *busy);
// The nanoseconds between two times for which that was so.
int64_t swcl_busy_between(const swcl_text *busy, int64_t start, int64_t end);
