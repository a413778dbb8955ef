// The Khronos types, constants and prototypes, deprecated ones too. Nothing links against the
// prototypes: they only check the signatures in entries.def.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>

// For the sake of a few slots that we never call, this one would bring in all of Direct3D.
#pragma push_macro("_WIN32")
#undef _WIN32
#include <CL/cl_icd.h>
#pragma pop_macro("_WIN32")

// OpenCL 3.1's one function. Most systems' headers are older.
extern CL_API_ENTRY cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue,
                                                                         cl_kernel, cl_uint,
                                                                         const size_t *,
                                                                         const size_t *, size_t *);

// `SWCL_RETURN_##shape call;` passes a result on, for any shape in entries.def.
#define SWCL_RETURN_STATUS return
#define SWCL_RETURN_OBJECT return
#define SWCL_RETURN_POINTER return
#define SWCL_RETURN_VOID
