// Elements at any positions along a dimension. Dimensions count from 0, and indices from 1.
//
// A `picker` is a vector of integers, or a mask that is as long as the dimension. Following one
// waits for the device, and raises if an index is out of range.
#pragma once

#include "classes.h"

namespace switchcl {

array filled(swcl_device *device, swcl_dtype type, const dim_vector &dims, double value);
// x with that size, and zeros for its new elements. It is x itself if it has the size already.
array cut_or_padded(const array &x, const dim_vector &dims);
// The indices 1 to `count`, laid along a dimension.
array indices_along(swcl_device *device, octave_idx_type count, int dimension);
// The indices of the elements that are not zero, as a column. It waits for the device.
array indices_of_nonzeros(const array &x);

// A column of int32, with 0 for each number that is no index. The largest int32 stands for itself
// and all that are larger.
array as_indices(const array &numbers);
// The greatest of those, or 0 if one of them is 0 or the largest int32. It waits for the device.
octave_idx_type extent_of(const array &indices);

// A view of `count` slices along a dimension. `first` counts from 0.
array part_of(const array &x, int dimension, int64_t first, int64_t count, int64_t step = 1);
array take(const array &from, const array &picker, int dimension);
// Each row along the dimension has its own indices.
array take_along(const array &from, const array &indices, int dimension);

struct pick {
  array picker;
  int dimension;
};
// Sets the elements at every combination of the picks, whose dimensions ascend. `from` has one
// element, or the shape of those that are set. Where an index is repeated, the last value stays.
void put(const array &to, const std::vector<pick> &picks, const array &from);

} // namespace switchcl
