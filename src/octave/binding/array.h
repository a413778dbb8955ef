// An array on a device, as Octave sees it.
//
// Octave is column-major and switchcl row-major, so an m x n matrix is the library's array of shape
// {n, m}. The bytes are the same, and nothing is ever transposed to cross over.
#pragma once

#include "library.h"

#include <vector>

namespace switchcl {

class array {
public:
  // Takes a new array from the library.
  explicit array(const std::shared_ptr<swcl_array> &made) : m_view(made), m_memory(made) {}
  // Its elements are not yet set.
  array(swcl_device *device, swcl_dtype dtype, const dim_vector &dims);

  swcl_array *get() const;
  swcl_device *device() const { return swcl_array_device(m_view.get()); }
  swcl_dtype dtype() const { return layout().dtype; }
  dim_vector dims() const;
  octave_idx_type numel() const { return dims().numel(); }
  size_t bytes() const { return numel() * swcl_dtype_size(dtype()); }

  // Whether a kernel can take it: its elements lie in order from the start of its memory.
  bool is_plain() const { return layout().offset == 0 && is_dense(); }
  // Whether writing to it would change another array.
  bool is_shared() const;
  // Whether it keeps more memory alive than it shows.
  bool is_part() const { return numel() < array(m_memory).numel(); }

  array copy() const { return copy_to(device()); }
  array copy_to(swcl_device *other) const;
  array plain() const { return is_plain() ? *this : copy(); }

  // Views. Only `reshaped` may have to copy.
  array reshaped(const dim_vector &dims) const;
  array with_rank(size_t rank) const; // adds or drops trailing dimensions of size 1
  array permuted(const std::vector<size_t> &order) const;
  array transposed() const { return permuted({1, 0}); }
  array sliced(std::vector<swcl_slice> slices) const; // one for each dimension
  array repeated(const dim_vector &dims) const;       // along each dimension of size 1

  // These write in place.
  void fill(double value) const;
  void assign(const array &from) const;

  // A stand-in for a step of a trace (trace.h) has a type and a size, but `get` refuses it.
  array standing_for(size_t step) const;
  bool is_stand_in() const { return m_step != no_step; }
  size_t step() const { return m_step; }

private:
  static constexpr size_t no_step = SIZE_MAX;

  const swcl_layout &layout() const { return *swcl_array_layout(m_view.get()); }
  bool is_dense() const;
  array holding(std::shared_ptr<swcl_array> view) const;
  array viewed(const swcl_layout &layout) const;

  std::shared_ptr<swcl_array> m_view;
  std::shared_ptr<swcl_array> m_memory; // the array that it is a view of, or itself
  size_t m_step = no_step;
};

// The slices that take all of an array of that size, with ones added to make at least `rank`.
std::vector<swcl_slice> whole(const dim_vector &dims, octave_idx_type rank);
// It is 1 past the last dimension.
inline octave_idx_type length_along(const dim_vector &dims, int dimension) {
  return dimension < dims.ndims() ? dims(dimension) : 1;
}

} // namespace switchcl
