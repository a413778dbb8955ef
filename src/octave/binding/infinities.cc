#include "infinities.h"

#include "value.h"

namespace switchcl {
namespace {

// u and v are x and y with no NaN, and with an infinity shrunk to its direction.
const std::string directions = R"(
  local p = real(x)
  local q = imag(x)
  local r = real(y)
  local s = imag(y)
  local u1 = where(isinf(p), sign(p), where(isinf(x) or isnan(p), 0, p))
  local u2 = where(isinf(q), sign(q), where(isinf(x) or isnan(q), 0, q))
  local v1 = where(isinf(r), sign(r), where(isinf(y) or isnan(r), 0, r))
  local v2 = where(isinf(s), sign(s), where(isinf(y) or isnan(s), 0, s))
  local u = complex(u1, u2)
  local v = complex(v1, v2))";

constexpr const char *recovered_product = R"(
  local plain = x * y
  local w = u * v
  local overflows = isinf(p * r) or isinf(q * s) or isinf(p * s) or isinf(q * r)
  where(isnan(real(plain)) and isnan(imag(plain)) and (isinf(x) or isinf(y) or overflows),
        complex(inf * real(w), inf * imag(w)), plain))";

constexpr const char *recovered_quotient = R"(
  local plain = x / y
  local w = u * conj(v)
  local lost = isnan(real(plain)) and isnan(imag(plain))
  where(y == 0, complex(copysign(inf, r) * p, copysign(inf, r) * q),
  where(lost and isinf(x) and isfinite(y), complex(inf * real(w), inf * imag(w)),
  where(lost and isinf(y) and isfinite(x), complex(0 * real(w), 0 * imag(w)), plain))))";

// Looking at the result costs far less than the long formula does.
array recovering(const char *plain, const char *recovered, const operand &x, const operand &y) {
  const array result = evaluate(plain, {x, y});
  return all_finite(result) ? result : evaluate(directions + recovered, {x, y});
}

} // namespace

bool all_finite(const array &x) {
  if (x.is_stand_in()) return !holds_anywhere("not isfinite(x)", {{value_of(x), x.dtype()}});
  return octave::math::isfinite(reduce_all("sum", x).complex_value());
}

array only_finite(const array &result, const std::string &what) {
  if (!all_finite(result)) refuse(what + " that is not finite");
  return result;
}

array complex_product(const operand &x, const operand &y) {
  return recovering("x * y", recovered_product, x, y);
}

array complex_quotient(const operand &x, const operand &y) {
  return recovering("x / y", recovered_quotient, x, y);
}

} // namespace switchcl
