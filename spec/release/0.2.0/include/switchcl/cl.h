// A replacement for <CL/cl.h>, in C and C++. It has the same declarations, but the calls go through
// switchcl. See docs/embedding.md.
//
// Only the names that the linker sees change: clFinish becomes swcl_clFinish. No macro renames
// anything, so members and variables that are named after OpenCL functions are left alone.
#ifndef SWITCHCL_CL_H
#define SWITCHCL_CL_H

#ifndef __PRAGMA_REDEFINE_EXTNAME
#error "switchcl/cl.h needs #pragma redefine_extname, which GCC and Clang have"
#endif

// A function that has been declared may keep its name, and would then bypass switchcl.
#ifdef __OPENCL_CL_H
#error                                                                                             \
    "switchcl/cl.h must come before Khronos's headers; or build with pkg-config's switchcl-opencl"
#endif

#define SWCL_PRAGMA(text) _Pragma(#text)
#define SWCL_ENTRY(shape, type, name, ...) SWCL_PRAGMA(redefine_extname name swcl_##name)
#include <switchcl/entries.def>
#undef SWCL_ENTRY
#undef SWCL_PRAGMA

#include <CL/cl.h>

#endif
