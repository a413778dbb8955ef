// sort, and the built-in functions beneath sortrows, median and the set functions.
#include "order.h"

#include "array_method.h"
#include "bridge.h"
#include "evaluate.h"
#include "operations.h"
#include "scatter.h"

namespace switchcl {
namespace {

// OpenCL's hypot may be 4 ulp off, which would part numbers that tie on the host, such as 1 + 7i
// and 5 + 5i. So singles go through double, and doubles get the correction of Borges, "An Improved
// Algorithm for hypot(a,b)" (2019).
constexpr const char *single_magnitude = R"(
  local p = f64(real(x)); local q = f64(imag(x)); local size = f32(sqrt(p * p + q * q));)";
constexpr const char *double_magnitude = R"(
  local p = fmax(abs(real(x)), abs(imag(x))); local q = fmin(abs(real(x)), abs(imag(x)));
  local h = sqrt(p * p + q * q); local near = h <= 2 * q; local d = h - where(near, q, p);
  local excess = where(near, p * (2 * d - p) + (d - 2 * (p - q)) * d,
                       2 * d * (p - 2 * q) + ((4 * d - q) * q + d * d));
  local size = where(q > 1e-130 and p < 1e150, h - excess / (2 * h), abs(x));)";

array order_of(const array &key, int dimension, bool descending) {
  return *array_in(
      operate("argsort", ovl(value_of(key), "axis", dimension + 1, "descending", descending))(0));
}

// The first key decides, and each later one settles the ties that are left.
array order_by(const std::vector<array> &keys, int dimension, bool descending) {
  array order = order_of(keys.back(), dimension, descending);
  for (auto key = keys.rbegin() + 1; key != keys.rend(); key++) {
    const array next = order_of(take_along(*key, order, dimension), dimension, descending);
    order = take_along(order, next, dimension);
  }
  return order;
}

array sorted_elements(const array &x, int dimension, bool descending) {
  if (is_complex(x.dtype())) return sort_along(x, dimension, descending).elements;
  return *array_in(
      operate("sort", ovl(value_of(x), "axis", dimension + 1, "descending", descending))(0));
}

array order_of_rows(const array &x, bool descending) {
  const bool complex = is_complex(x.dtype());
  if (x.dims().ndims() > 2) refuse("the rows of an N-D array");
  const std::vector<operand> whole = {{value_of(x), x.dtype()}};
  if (complex && holds_anywhere("isnan(x)", whole)) refuse("ordering complex rows with NaN");
  const std::vector<array> parts = complex ? complex_keys(x) : std::vector{x};
  std::vector<array> keys;
  for (octave_idx_type column = 0; column < x.dims()(1); column++)
    for (const array &part : parts) keys.push_back(part_of(part, 1, column, 1));
  return order_by(keys, 0, descending);
}

bool is_descending(const array_call &c, int option) {
  c.take_at_most(option + 1);
  if (!c.has(option)) return false;
  const octave_value &mode = c.options(option);
  const std::string word = mode.is_string() && mode.rows() == 1 ? mode.string_value() : "";
  if (word != "ascend" && word != "descend") refuse("this mode");
  return word == "descend";
}

octave_value_list sort_array(const array_call &c) {
  const bool has_dimension = c.has(0) && !c.options(0).is_string();
  const int dimension = has_dimension ? c.dimension_at(0) : c.x.dims().first_non_singleton();
  const bool descending = is_descending(c, has_dimension);
  if (c.results == 1) return result_of(sorted_elements(c.x, dimension, descending));
  if (c.results > 2 || dimension == c.x.dims().ndims()) refuse("these indices");
  const sorting sorted = sort_along(c.x, dimension, descending);
  return ovl(result_of(sorted.elements), as_doubles(sorted.indices));
}

octave_value_list sort_rows(const array_call &c) {
  return as_doubles(order_of_rows(c.x, is_descending(c, 0)));
}

bool rows_are_sorted(const array &x, bool descending) {
  const octave_idx_type rows = x.dims()(0);
  if (rows == 1) return true;
  if (x.dims()(1) > 1 || is_complex(x.dtype())) // a stable sort then moves nothing
    return !holds_anywhere("x ~= y", {{value_of(order_of_rows(x, descending)), SWCL_I32},
                                      {value_of(indices_along(x.device(), rows, 0)), SWCL_I32}});
  return !holds_anywhere("x > y or isnan(x) and not isnan(y)",
                         {{value_of(part_of(x, 0, descending, rows - 1)), x.dtype()},
                          {value_of(part_of(x, 0, !descending, rows - 1)), x.dtype()}});
}

octave_value_list test_sorted(const array_call &c) {
  // The words for the directions differ between versions.
  const auto accepts = [&](double step) {
    ColumnVector pair(2, 0);
    pair(1) = step;
    return run_octave("issorted", ovl(pair).append(c.options))(0).is_true();
  };
  const bool up = accepts(1), down = accepts(-1);
  const bool by_rows = c.has(0) && c.options(0).string_value() == "rows";
  if (c.x.dims().ndims() > 2 || !(by_rows || c.x.dims().isvector())) refuse("this shape");
  // Octave guesses the direction from all columns at once, and answers false if they disagree.
  if (by_rows && up && down && c.x.dims()(1) > 1) refuse("rows in either direction");
  const array x = by_rows ? c.x : c.x.reshaped({c.x.numel(), 1});
  return ovl((up && rows_are_sorted(x, false)) || (down && rows_are_sorted(x, true)));
}

octave_value_list nth_elements(const array_call &c) {
  c.take_at_most(2);
  if (!c.has(0) || !c.options(0).isnumeric() || c.options(0).isempty()) refuse("these ranks");
  const int dimension = c.dimension_at(1);
  const octave::idx_vector ranks = ask_octave([&] { return c.options(0).index_vector(); });
  const octave_idx_type count = ranks.length(), step = count > 1 && ranks(1) < ranks(0) ? -1 : 1;
  const octave_idx_type length = length_along(c.x.dims(), dimension);
  for (octave_idx_type i = 0; i < count; i++)
    if (ranks(i) != ranks(0) + i * step || ranks(i) >= length) refuse("these ranks");
  const array sorted = sorted_elements(c.x, dimension, false);
  return result_of(part_of(sorted, dimension, ranks(0), count, step));
}

// Octave's own mode loops over the columns on the host. Like it, this finds runs by differences,
// so that no two infinities are equal.
octave_value_list most_frequent(const array_call &c) {
  c.take_at_most(1);
  const int dimension = c.dimension_at(0);
  const octave_idx_type length = length_along(c.x.dims(), dimension);
  if (c.results > 2) refuse("the third result of mode");
  if (length == 1)
    return ovl(result_of(c.x), value_of(filled(c.x.device(), SWCL_F64, c.x.dims(), 1)));
  const array sorted = sorted_elements(c.x, dimension, false);
  const array places = indices_along(c.x.device(), length, dimension);
  const array starts = filled(c.x.device(), places.dtype(), c.x.dims(), 1);
  const auto later = [&](const array &x) { return part_of(x, dimension, 1, length - 1); };
  later(starts).assign(
      evaluate("where(x ~= y or not isfinite(x), z, 1)",
               {{value_of(later(sorted)), sorted.dtype()},
                {value_of(part_of(sorted, dimension, 0, length - 1)), sorted.dtype()},
                {value_of(later(places)), places.dtype()}}));
  const auto along = [&](const char *name, const array &x) {
    return *array_in(operate(name, ovl(value_of(x), "axis", dimension + 1))(0));
  };
  const array firsts = along("cummax", starts);
  const array runs = evaluate(
      "x - y + 1", {{value_of(places), places.dtype()}, {value_of(firsts), places.dtype()}});
  const array first = take_along(firsts, along("argmax", runs), dimension);
  return ovl(result_of(take_along(sorted, first, dimension)), as_doubles(along("max", runs)));
}

const method order_methods[] = {{"sort", on_array<sort_array>},
                                {"__sort_rows_idx__", on_array<sort_rows>},
                                {"issorted", on_array<test_sorted>},
                                {"nth_element", on_array<nth_elements>},
                                {"mode", on_array<most_frequent>}};

} // namespace

std::vector<array> complex_keys(const array &x) {
  const std::string magnitude = is_double(x.dtype()) ? double_magnitude
                                : swcl_device_describe(x.device())->info.fp64
                                    ? single_magnitude
                                    : "local size = abs(x);";
  const octave_value_list keys = express(magnitude + R"(
    first = where(isnan(x), nan, size);
    second = where(isnan(x), nan, where(angle(x) == -pi, pi, angle(x))))",
                                         ovl("x", value_of(x)));
  return {*array_in(keys(0)), *array_in(keys(1))};
}

sorting sort_along(const array &x, int dimension, bool descending) {
  if (is_complex(x.dtype())) {
    const array order = order_by(complex_keys(x), dimension, descending);
    return {take_along(x, order, dimension), order};
  }
  // Only this operation gives both results from one sort.
  const octave_idx_type length = length_along(x.dims(), dimension);
  const octave_value_list both = operate(
      "topk", ovl(value_of(x), "k", length, "axis", dimension + 1, "smallest", !descending));
  return {*array_in(both(0)), *array_in(both(1))};
}

} // namespace switchcl
