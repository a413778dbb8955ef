// For operations that are composed of several steps. The steps run with the device entered, and
// make their arrays by value. The work owns those, so a step that fails has nothing to release.
#pragma once

#include "array/array.h"
#include "ops/call.h"

enum { SWCL_WORK_ARRAYS = 64 };

typedef struct {
  swcl_device *device;
  swcl_error *error;
  swcl_array *made; // see swcl_work_adopt
  size_t count;
  swcl_buffer *held[SWCL_WORK_ARRAYS];
} swcl_work;

// If `status` is SWCL_OK, hands over those of the `count` arrays that have a buffer. Then it
// releases all that the work holds.
swcl_status swcl_work_finish(swcl_work *work, swcl_status status, const swcl_array *arrays,
                             size_t count, swcl_array **results);

// The operands have been checked to be alive, and on one device.
typedef swcl_status swcl_steps(swcl_work *work, const swcl_call *call, swcl_array *results);
swcl_status swcl_work_run(swcl_steps *steps, const swcl_call *call, swcl_array **results,
                          swcl_error *error);
// Defines the runner of a row of operations.def, from the steps that have its name.
#define SWCL_RUN_STEPS(name)                                                                       \
  swcl_status swcl_run_##name(const swcl_call *call, swcl_array **results, swcl_error *error) {    \
    return swcl_work_run(name, call, results, error);                                              \
  }

// Takes over the array that a public function, which returned `status`, has put in `work->made`.
swcl_status swcl_work_adopt(swcl_work *work, swcl_status status, swcl_array *array);
// Releases one of its arrays before the end.
void swcl_work_drop(swcl_work *work, const swcl_array *array);

// A new row-major array with the rank and the sizes of `shape`.
swcl_status swcl_work_make(swcl_work *work, swcl_dtype dtype, const swcl_layout *shape,
                           swcl_array *array);
swcl_status swcl_work_vector(swcl_work *work, swcl_dtype dtype, int64_t count, swcl_array *array);
// An array with no dimensions.
swcl_status swcl_work_number(swcl_work *work, swcl_dtype dtype, const swcl_scalar *number,
                             swcl_array *array);
swcl_status swcl_work_copy(swcl_work *work, const swcl_array *from, swcl_array *array);

// These give a view of `from` if that will do. Here and above, `array` may be `from`.
swcl_status swcl_work_dense(swcl_work *work, const swcl_array *from, swcl_array *array);
swcl_status swcl_work_cast(swcl_work *work, const swcl_array *from, swcl_dtype dtype,
                           swcl_array *array);
swcl_status swcl_work_reshape(swcl_work *work, const swcl_array *from, const swcl_layout *shape,
                              swcl_array *array);
// A dense vector of all the elements.
swcl_status swcl_work_flatten(swcl_work *work, const swcl_array *from, swcl_array *array);

// Waits for one element of a vector.
swcl_status swcl_work_read(swcl_work *work, const swcl_array *vector, int64_t index,
                           swcl_scalar *element);

// Refuses a type that the device cannot compute in. `what` names the operation.
swcl_status swcl_check_computable(const swcl_device *device, swcl_dtype dtype, const char *what,
                                  swcl_error *error);

// A view of `count` places along the last dimension.
swcl_array swcl_last_part(const swcl_array *array, int64_t first, int64_t count);
// A view in which one dimension has moved to another place.
swcl_array swcl_move_axis(const swcl_array *array, size_t from, size_t to);
