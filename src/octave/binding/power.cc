// x .^ y
#include "evaluate.h"
#include "operations.h"

#include <cmath>

namespace switchcl {
namespace {

constexpr double max_unrolled = 64;

// Squares and multiplies, in Octave's order, so that 1i .^ 2 is real and 3 .^ 2 exact.
std::string unrolled(int exponent, const std::string &times, const std::string &reciprocal) {
  const auto product = [&](const std::string &a, const std::string &b) {
    return times + "(" + a + ", " + b + ")";
  };
  std::string lines, result, square = "x";
  for (int left = std::abs(exponent); left; left >>= 1) {
    if (left & 1) result = result.empty() ? square : product(result, square);
    const std::string next = square + "x";
    if (left > 1) lines += "local " + next + " = " + product(square, square) + "\n";
    square = next;
  }
  return lines + (exponent < 0 ? reciprocal : "") + result;
}

// y, if it is a host scalar that is small and whole; else 0.
int small_exponent(const octave_value &y) {
  if (array_in(y) || y.numel() != 1 || y.iscomplex()) return 0;
  const double value = y.double_value();
  return value == std::trunc(value) && std::abs(value) <= max_unrolled ? static_cast<int>(value)
                                                                       : 0;
}

array integer_power(const octave_value &x, const octave_value &y, swcl_dtype type) {
  const int exponent = small_exponent(y);
  if (exponent > 0 && x.isinteger())
    return evaluate(unrolled(exponent, "mul_sat", ""), {{x, type}});
  if (is_wide(type)) refuse("this power of " + class_of(type));
  // Between two integers, a negative power is cut towards zero, and 0 has no reciprocal.
  const char *text =
      x.isinteger() && y.isinteger() ? "where(y < 0 and abs(x) ~= 1, 0, x ^ y)" : "x ^ y";
  return evaluate(conversion(text, SWCL_F64, type), {{x, SWCL_F64}, {y, SWCL_F64}});
}

} // namespace

array power(const octave_value &x, const octave_value &y, swcl_dtype type) {
  if (is_integer(type)) return integer_power(x, y, type);
  const operand base = {x, float_like(type, x.iscomplex())};
  const operand exponent = {y, float_like(type, y.iscomplex())};
  const int small = small_exponent(y);
  if (small && (x.iscomplex() || (small >= -1 && small <= 3)))
    return evaluate(unrolled(small, "mul", "1 / "), {base});
  if (x.iscomplex() || y.iscomplex())
    return evaluate("x ^ y", {{x, float_like(type, true)}, exponent});
  const bool escapes =
      !small && holds_anywhere("x < 0 and (y ~= trunc(y) or isinf(y))", {base, exponent});
  // A positive base keeps its real power, whatever the other elements need.
  return evaluate(escapes ? "where(x > 0, complex(x ^ y, 0), complex(x, 0) ^ y)" : "x ^ y",
                  {base, exponent});
}

} // namespace switchcl
