// x(...), x(...) = y and x(...) = [], with Octave's rules for their shapes and classes.
#include "evaluate.h"
#include "operations.h"
#include "selection.h"

namespace switchcl {
namespace {

bool is_colon(const octave_value &subscript) {
  return subscript.is_magic_colon() ||
         (subscript.is_string() && subscript.numel() == 1 && subscript.string_value() == ":");
}

// x(i) has the shape of i, but that a vector from a vector keeps its direction.
dim_vector linear_shape(const dim_vector &dims, const dim_vector &own) {
  const bool follows = dims.numel() != 1 && dims.is_nd_vector() && own.is_nd_vector();
  return follows ? dims.make_nd_vector(own.numel()) : own;
}

dim_vector without_ones(dim_vector dims) {
  dims.chop_all_singletons();
  return dims;
}

dim_vector grown_shape(const dim_vector &dims, const selection &chosen, octave_idx_type count) {
  if (chosen.reach == chosen.space) return dims;
  if (count >= dims.ndims()) return chosen.reach;
  if (count > 1 || (!dims.isvector() && dims.numel() != 1))
    misuse("A(I) = X: unable to resize A, which is " + dims.str());
  return dims(0) == 1 ? dim_vector(1, chosen.reach(0)) : chosen.reach;
}

// An array with x's elements that may be written.
array writable(const array &x, swcl_dtype type, const dim_vector &dims) {
  if (dims == x.dims() && type == x.dtype()) return x.is_shared() || !x.is_plain() ? x.copy() : x;
  return cut_or_padded(converted(value_of(x), type, x.device()), dims);
}

// Octave's own assignment, to a host value.
octave_value assign_on_host(octave_value x, const octave_value_list &subscripts,
                            const octave_value &y) {
  return ask_octave([&] { return x.assign(octave_value::op_asn_eq, "(", {subscripts}, y); });
}

// The class of x after an assignment of y to a part of it.
swcl_dtype assigned_type(const array &x, const octave_value &y) {
  if (dtype_of(y) == x.dtype()) return x.dtype();
  const octave_value_list samples = samples_of(ovl(value_of(x), y));
  const octave_value places = y.numel() == 1 ? octave_value(1) : octave::range<double>(1, 4);
  const swcl_dtype type = dtype_of(assign_on_host(samples(0), ovl(places), samples(1)));
  // A real y may cover all of the sample, but not all of x.
  return is_complex(x.dtype()) && is_float(type) ? float_like(type, true) : type;
}

// x(mask) = y for a scalar y, without bringing the mask to the host.
bool is_masked(const array &x, const octave_value_list &subscripts, const octave_value &y) {
  return subscripts.length() == 1 && array_in(subscripts(0)) && subscripts(0).islogical() &&
         subscripts(0).dims() == x.dims() && y.numel() == 1;
}

// The only subscript that is not a colon, if the subscripts name slices of x or its elements.
std::optional<int> deleted_dimension(const dim_vector &dims, const octave_value_list &subscripts) {
  if (dims.numel() < 2 || dims.ndims() != std::max<octave_idx_type>(subscripts.length(), 2))
    return {};
  std::optional<int> found;
  for (int i = 0; i < subscripts.length(); i++) {
    if (is_colon(subscripts(i))) continue;
    if (found) return {};
    found = i;
  }
  return found;
}

// Nothing if Octave has to be asked. What is left of a matrix is a row if Octave sees that one run
// of elements goes. Of the subscripts that are no ranges, only a mask of the first few can show
// that.
std::optional<array> remainder_of(const array &x, const octave_value_list &subscripts) {
  const dim_vector dims = x.dims();
  const std::optional<int> dimension = deleted_dimension(dims, subscripts);
  if (!dimension) return {};
  const octave_value &going = subscripts(*dimension);
  const bool linear = subscripts.length() == 1, flattens = linear && !dims.isvector();
  if (flattens && (!array_in(going) || going.numel() == 1)) return {};
  const array all = filled(x.device(), SWCL_BOOL, {linear ? dims.numel() : dims(*dimension), 1}, 1);
  const array kept = *array_in(assign(all, ovl(going, 1), false));
  if (kept.numel() != all.numel()) return {}; // an index is out of bounds
  const array rest = take(linear ? x.reshaped(all.dims()) : x, kept, *dimension);
  const octave_idx_type gone = x.numel() - rest.numel();
  if (gone == 0) return x;
  if (flattens && going.islogical() && count_nonzero(value_of(part_of(kept, 0, 0, gone))) == 0)
    return {};
  return linear && dims(0) == 1 ? rest.reshaped({1, rest.numel()}) : rest;
}

octave_value without(const array &x, const octave_value_list &subscripts,
                     const octave_value &null) {
  if (const std::optional<array> rest = remainder_of(x, subscripts)) return result_of(*rest);
  const dim_vector dims = x.dims();
  // Octave's other rules follow no pattern, so it shows which positions it would keep.
  const octave_value positions = octave_value(octave::range<double>(1, double(dims.numel())));
  const octave_value kept = assign_on_host(positions.reshape(dims), gathered(subscripts), null);
  return reshape(*array_in(index(x, ovl(kept))), kept.dims());
}

} // namespace

octave_value index(const array &x, const octave_value_list &subscripts) {
  if (subscripts.empty()) return value_of(x);
  const selection chosen(x, subscripts);
  for (int i = 0; i < chosen.space.ndims(); i++)
    if (chosen.reach(i) != chosen.space(i))
      misuse("index " + std::to_string(chosen.reach(i)) + " in position " + std::to_string(i + 1) +
             " is out of bound " + std::to_string(chosen.space(i)) + "; the array is " +
             x.dims().str());
  std::optional<array> result;
  try {
    const bool none = chosen.counts.any_zero() && !chosen.has_device_subscript();
    result = none ? array(x.device(), x.dtype(), chosen.counts) : chosen.read(x);
  } catch (const octave::execution_exception &complaint) {
    // The library has met a bad index. On the host, it gets Octave's words.
    if (complaint.identifier() != "switchcl:argument" || !chosen.has_device_subscript()) throw;
    return index(x, gathered(subscripts));
  }
  if (subscripts.length() > 1 || is_colon(subscripts(0))) return result_of(*result);
  const dim_vector own = chosen.first_shape(subscripts(0), result->numel());
  return result_of(result->reshaped(linear_shape(x.dims(), own)));
}

octave_value assign(const array &x, const octave_value_list &subscripts, const octave_value &y) {
  if (subscripts.empty()) misuse("an assignment to a part of an array needs a subscript");
  if (y.isnull()) return without(x, subscripts, y);
  swcl_device *device = device_of(ovl(value_of(x), y));
  if (y.is_string()) refuse("text");
  const swcl_dtype type = assigned_type(x, y);
  if (type == SWCL_BOOL) check_no_nan(y);
  if (x.numel() == 0) { // it takes its shape from y, by rules that are best left to Octave
    const octave_value result = assign_on_host(download(x), gathered(subscripts), gathered(y));
    return value_of(upload(result, dtype_of(result), device));
  }
  if (is_masked(x, subscripts, y))
    return result_of(
        evaluate("where(z, y, x)", {{value_of(x), type}, {y, type}, {subscripts(0), SWCL_BOOL}}));

  selection chosen(x, subscripts);
  if (!chosen.measure()) return assign(x, gathered(subscripts), y);
  const octave_idx_type count = chosen.counts.safe_numel();
  const bool matches = subscripts.length() == 1
                           ? y.numel() == count
                           : without_ones(y.dims()) == without_ones(chosen.counts);
  if (y.numel() != 1 && !matches) {
    if (count == 0 && y.isempty()) return value_of(x);
    misuse("=: nonconformant arguments (op1 is " + chosen.counts.str() + ", op2 is " +
           y.dims().str() + ")");
  }
  const array source = converted(y, type, device);
  const array result = writable(x, type, grown_shape(x.dims(), chosen, subscripts.length()));
  if (count > 0) chosen.write(result, source);
  return result_of(result);
}

} // namespace switchcl
