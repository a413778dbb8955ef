// Runs the library's elementwise expressions on Octave's values.
#pragma once

#include "classes.h"

namespace switchcl {

// A gpuArray or a host value, and the type in which an expression sees it.
struct operand {
  octave_value value;
  swcl_dtype type;
};

// The text calls the operands x, y and z. One of them is a gpuArray, and their sizes broadcast.
array evaluate(const std::string &text, const std::vector<operand> &operands);
// One of the library's reductions over all the elements, as a host value. It waits for the device.
octave_value reduce_all(const char *name, const array &x,
                        const swcl_reduce_options *options = nullptr);
// Whether a condition is true of any element. It waits for the device.
bool holds_anywhere(const std::string &condition, const std::vector<operand> &operands);

// Text that converts as Octave does: reals are rounded, and integers saturate.
std::string conversion(const std::string &text, swcl_dtype from, swcl_dtype to);
// A gpuArray or a host value as an array of that type. It is a copy only if it has to be.
array converted(const octave_value &value, swcl_dtype type, swcl_device *device);
// Raises as Octave does if a value that is to become logical holds NaN.
void check_no_nan(const octave_value &value);

} // namespace switchcl
