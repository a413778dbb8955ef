// The functions by which an ICD loader knows a layer. Khronos declares them in CL/cl_layer.h, which
// older systems lack. ocl-icd 2.3.1 calls clInitLayer, and 2.3.5 wants the two after it instead.
#include "embed/layer.h"

#include "loader/query.h"

enum { LAYER_API_VERSION = 0x4240, LAYER_API_VERSION_100 = 100 };

SWCL_API cl_int CL_API_CALL clGetLayerInfo(cl_uint, size_t, void *, size_t *);
SWCL_API cl_int CL_API_CALL clInitLayer(cl_uint, const cl_icd_dispatch *, cl_uint *,
                                        const cl_icd_dispatch **);
SWCL_API cl_int CL_API_CALL clInitLayerWithProperties(cl_uint, const cl_icd_dispatch *, cl_uint *,
                                                      const cl_icd_dispatch **, const cl_ulong *);
SWCL_API cl_int CL_API_CALL clDeinitLayer(void);

cl_int CL_API_CALL clGetLayerInfo(cl_uint property, size_t size, void *value, size_t *size_ret) {
  if (property != LAYER_API_VERSION) return CL_INVALID_VALUE;
  return swcl_answer(&(cl_uint){LAYER_API_VERSION_100}, sizeof(cl_uint), size, value, size_ret);
}

cl_int CL_API_CALL clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                               const cl_icd_dispatch **dispatch_ret) {
  return swcl_start_layer(count, target, count_ret, dispatch_ret);
}

cl_int CL_API_CALL clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target,
                                             cl_uint *count_ret,
                                             const cl_icd_dispatch **dispatch_ret,
                                             const cl_ulong *properties) {
  if (properties && properties[0]) return CL_INVALID_PROPERTY;
  return swcl_start_layer(count, target, count_ret, dispatch_ret);
}

cl_int CL_API_CALL clDeinitLayer(void) { return CL_SUCCESS; }
