// The same elements in another arrangement.
#include "evaluate.h"
#include "operations.h"
#include "scatter.h"

#include <octave/Cell.h>

#include <algorithm>
#include <functional>

namespace switchcl {
namespace {

template <class Test> bool any_of(const octave_value_list &values, Test test) {
  for (octave_idx_type i = 0; i < values.length(); i++)
    if (test(values(i))) return true;
  return false;
}

// Beside a cell, a gpuArray is one element, or none if it is empty.
octave_value concatenate_on_host(octave_value_list parts, int dimension, bool loose) {
  for (octave_idx_type i = 0; i < parts.length(); i++)
    if (array_in(parts(i))) parts(i) = parts(i).isempty() ? Cell() : Cell(parts(i));
  if (loose) return run_octave(dimension == 0 ? "vertcat" : "horzcat", parts)(0);
  return run_octave("cat", ovl(dimension + 1).append(parts))(0);
}

} // namespace

octave_value reshape(const array &x, const dim_vector &dims) {
  if (dims.safe_numel() != x.numel())
    misuse("reshape: can't reshape " + x.dims().str() + " array to " + dims.str() + " array");
  return result_of(x.reshaped(dims));
}

octave_value resize(const array &x, const dim_vector &dims) {
  if (dims.any_neg() || dims.ndims() < x.dims().ndims()) refuse("this resize");
  return result_of(cut_or_padded(x, dims));
}

// dim_vector has a squeeze too, but that makes a row of what Octave's function makes a column.
octave_value squeeze(const array &x) {
  dim_vector dims = x.dims();
  if (dims.ndims() > 2) dims.chop_all_singletons();
  return reshape(x, dims);
}

octave_value permute(const array &x, const Array<int> &given, bool inverse) {
  const size_t rank = given.numel();
  std::vector<size_t> order(rank, rank);
  for (size_t i = 0; i < rank; i++) {
    const size_t from = given(static_cast<octave_idx_type>(i));
    if (from < rank) order[inverse ? from : i] = inverse ? i : from;
  }
  std::vector<size_t> sorted = order;
  std::sort(sorted.begin(), sorted.end());
  if (rank < static_cast<size_t>(x.dims().ndims()) || sorted.back() == rank ||
      std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end())
    misuse("permute: PERM is not a valid permutation vector");
  return result_of(x.permuted(order));
}

octave_value transpose(const octave_value &x) {
  if (x.ndims() > 2) misuse("transpose not defined for N-D objects");
  return value_of(array_in(x)->transposed());
}

octave_value concatenate(const octave_value_list &parts, int dimension, bool loose) {
  if (!any_of(parts, array_in) || any_of(parts, std::mem_fn(&octave_value::iscell)))
    return concatenate_on_host(parts, dimension, loose);
  swcl_device *device = device_of(parts);
  if (dimension < 0) misuse("cat: DIM must be a valid dimension");
  if (dimension >= SWCL_MAX_RANK) refuse("a dimension past " + std::to_string(SWCL_MAX_RANK));
  octave_value_list samples = parts;
  dim_vector dims = parts(0).dims();
  for (octave_idx_type i = 0; i < parts.length(); i++) {
    if (parts(i).is_string()) refuse("text");
    samples(i) = sample_of(dtype_of(parts(i)));
    const dim_vector before = dims, next = parts(i).dims();
    if (i > 0 && !(loose ? dims.hvcat(next, dimension) : dims.concat(next, dimension)))
      misuse("dimension mismatch in concatenation (" + before.str() + " vs " + next.str() + ")");
  }
  const array result(device, dtype_of(run_octave("horzcat", samples)(0)), dims);
  std::vector<swcl_slice> place = whole(dims, dimension + 1);
  for (octave_idx_type i = 0; i < parts.length(); i++) {
    if (parts(i).isempty()) continue;
    place[dimension].count = length_along(parts(i).dims(), dimension);
    result.sliced(place).assign(converted(parts(i), result.dtype(), device));
    place[dimension].first += place[dimension].count;
  }
  return result_of(result);
}

} // namespace switchcl
