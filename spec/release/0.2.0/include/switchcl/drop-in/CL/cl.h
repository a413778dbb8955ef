// Found before Khronos's header of this name, which all of their others include.
#pragma GCC system_header
#include <switchcl/cl.h>

#include_next <CL/cl.h>
