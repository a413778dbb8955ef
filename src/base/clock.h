#pragma once

#include <switchcl/base.h>

// Whether the host wants the calling thread's wait to end; see swcl_set_interrupt.
bool swcl_interrupted(void);
