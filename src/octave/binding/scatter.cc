#include "scatter.h"

#include "bridge.h"
#include "evaluate.h"

#include <switchcl/subscripts.h>

#include <algorithm>

namespace switchcl {
namespace {

dim_vector line_along(octave_idx_type count, int dimension) {
  dim_vector dims = dim_vector(1, 1).redim(std::max(dimension + 1, 2));
  dims(dimension) = count;
  return dims;
}

int rank_to_reach(const array &x, int dimension) {
  return std::max(static_cast<int>(x.dims().ndims()), dimension + 1);
}

// The library's subscripts that take all of x, in its order.
std::vector<swcl_subscript> all_subscripts(const array &x, int rank) {
  std::vector<swcl_subscript> subscripts;
  for (const swcl_slice &slice : whole(x.dims(), rank))
    subscripts.insert(subscripts.begin(), {nullptr, slice});
  return subscripts;
}

array as_vector(const array &x) { return x.reshaped({x.numel(), 1}).with_rank(1); }

// The picks are along neighbouring dimensions, so the library leaves those where they are.
void put_side_by_side(const array &to, const std::vector<pick> &picks, const array &from) {
  const int rank = rank_to_reach(to, picks.back().dimension);
  std::vector<swcl_subscript> subscripts = all_subscripts(to, rank);
  std::vector<array> pickers;
  for (const auto &[picker, dimension] : picks) {
    // Lists that lie along different dimensions broadcast to all their combinations.
    const int place = static_cast<int>(pickers.size());
    const bool listed = picks.size() > 1 && picker.dtype() == SWCL_BOOL;
    const array list = listed ? indices_of_nonzeros(picker) : picker;
    pickers.push_back(list.reshaped(line_along(list.numel(), place)).with_rank(place + 1));
    subscripts[rank - 1 - dimension].array = pickers.back().get();
  }
  const array source = from.with_rank(rank);
  const swcl_operand values = {source.get(), nullptr};
  call(swcl_array_scatter, to.with_rank(rank).get(), subscripts.data(), subscripts.size(), 1,
       &values);
}

} // namespace

array filled(swcl_device *device, swcl_dtype type, const dim_vector &dims, double value) {
  array result(device, type, dims);
  result.fill(value);
  return result;
}

array cut_or_padded(const array &x, const dim_vector &dims) {
  if (x.dims() == dims) return x;
  std::vector<swcl_slice> common = whole(x.dims(), dims.ndims());
  for (int i = 0; i < static_cast<int>(common.size()); i++)
    common[i].count = std::min(common[i].count, length_along(dims, i));
  array result = filled(x.device(), x.dtype(), dims, 0);
  result.sliced(common).assign(x.sliced(common));
  return result;
}

array indices_along(swcl_device *device, octave_idx_type count, int dimension) {
  array result(device, count > INT32_MAX ? SWCL_I64 : SWCL_I32, line_along(count, dimension));
  const swcl_scalar one = {swcl_scalar::SWCL_SIGNED, 0, 0, 1};
  call(swcl_array_fill_range, result.get(), &one, &one);
  return result;
}

array indices_of_nonzeros(const array &x) {
  return *array_in(operate("nonzero", ovl(value_of(x), "ranks", 1))(0));
}

array as_indices(const array &numbers) {
  const char *text = is_float(numbers.dtype()) ? "i32(where(x == trunc(x) and x > 0, x, 0))"
                                               : "maximum(i32_sat(x), 0)";
  return evaluate(text, {{value_of(numbers), numbers.dtype()}}).reshaped({numbers.numel(), 1});
}

octave_idx_type extent_of(const array &indices) {
  // 0 wraps around to the top.
  const array lowered = evaluate("u32(x - 1)", {{value_of(indices), SWCL_I32}});
  const octave_idx_type extent = reduce_all("max", lowered).idx_type_value() + 1;
  return extent < INT32_MAX ? extent : 0;
}

array part_of(const array &x, int dimension, int64_t first, int64_t count, int64_t step) {
  std::vector<swcl_slice> slices = whole(x.dims(), dimension + 1);
  slices[dimension] = {first, count, step};
  return x.sliced(slices);
}

array take(const array &from, const array &picker, int dimension) {
  const int rank = rank_to_reach(from, dimension);
  const array vector = as_vector(picker);
  std::vector<swcl_subscript> subscripts = all_subscripts(from, rank);
  subscripts[rank - 1 - dimension].array = vector.get();
  return array(make<swcl_array>(swcl_array_gather, from.with_rank(rank).get(), subscripts.data(),
                                subscripts.size(), 1));
}

array take_along(const array &from, const array &indices, int dimension) {
  return *array_in(
      operate("take_along_axis", ovl(value_of(from), value_of(indices), "axis", dimension + 1))(0));
}

void put(const array &to, const std::vector<pick> &picks, const array &from) {
  if (picks.size() == 1) return put_side_by_side(to, picks, from);
  std::vector<size_t> order;
  std::vector<pick> in_front;
  for (const auto &[picker, dimension] : picks) {
    in_front.push_back({picker, static_cast<int>(order.size())});
    order.push_back(dimension);
  }
  for (size_t i = 0, rank = rank_to_reach(to, picks.back().dimension); i < rank; i++)
    if (!std::count(order.begin(), order.end(), i)) order.push_back(i);
  put_side_by_side(to.permuted(order), in_front, from.permuted(order));
}

} // namespace switchcl
