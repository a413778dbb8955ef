// Matrix products.
#include "evaluate.h"
#include "operations.h"

#include <cmath>

namespace switchcl {
namespace {

octave_value resolved(const factor &x) { return x.conjugate ? unary("conj", x.value) : x.value; }

// Octave never multiplies by the zeros of such a matrix as eye (n), so they spread no NaN.
octave_value diagonal_of(const octave_value &matrix) {
  if (!matrix.is_diag_matrix() || matrix.rows() != matrix.columns())
    refuse("a product with a permutation or an oblong diagonal matrix that is not full");
  return matrix.diag();
}

bool is_structured(const octave_value &x) { return x.is_diag_matrix() || x.is_perm_matrix(); }

octave_value scaled(const char *name, const octave_value &matrix, const octave_value &scalar) {
  octave_value all = binary(name, matrix, scalar);
  if (!matrix.is_diag_matrix() || !all.isfloat()) return all;
  const octave_value diagonal = DiagMatrix(matrix.rows(), matrix.columns(), 1.0);
  return result_of(
      evaluate("where(y, x, 0)", {{all, dtype_of(all)}, {diagonal.full_value(), SWCL_BOOL}}));
}

// The class of x * y. Raises if there is no such product.
swcl_dtype check_product(const octave_value &x, const octave_value &y) {
  const swcl_dtype result = dtype_of(run_octave("mtimes", samples_of(ovl(x, y)))(0));
  if (x.ndims() > 2 || y.ndims() > 2 || x.columns() != y.rows())
    misuse("operator *: nonconformant arguments (op1 is " + x.dims().str() + ", op2 is " +
           y.dims().str() + ")");
  return result;
}

// The library sees each matrix transposed, and (x y)' is y' x'.
struct gemm_operands {
  array a, b, c;
};

gemm_operands prepare(const octave_value &x, const octave_value &y, swcl_dtype result) {
  swcl_device *device = device_of(ovl(x, y));
  const swcl_dtype type = float_like(result, x.iscomplex() || y.iscomplex());
  return {converted(y, type, device).with_rank(2), converted(x, type, device).with_rank(2),
          array(device, type, {x.rows(), y.columns()})};
}

} // namespace

octave_value product(const factor &left, const factor &right) {
  const octave_value x = as_number(left.value), y = as_number(right.value);
  if (x.numel() == 1) return scaled("times", resolved(right), resolved(left));
  if (y.numel() == 1) return scaled("times", resolved(left), resolved(right));
  const swcl_dtype result = check_product(x, y);
  if (is_structured(x)) return binary("times", diagonal_of(x), resolved(right));
  if (is_structured(y))
    return binary("times", resolved(left), diagonal_of(y).reshape({1, y.rows()}));
  const auto [a, b, c] = prepare(x, y, result);
  swcl_gemm_options options = {};
  options.conjugate_a = right.conjugate;
  options.conjugate_b = left.conjugate;
  call(swcl_gemm, a.get(), b.get(), c.get(), &options);
  return is_integer(result) ? cast(value_of(c), result) : result_of(c);
}

octave_value quotient(const octave_value &x, const octave_value &y) {
  if (y.numel() != 1) refuse("division by a matrix");
  return scaled("rdivide", x, y);
}

octave_value explain_product(const octave_value &x, const octave_value &y) {
  const auto [a, b, c] = prepare(x, y, check_product(x, y));
  swcl_gemm_choice choice;
  call(swcl_gemm_explain, a.get(), b.get(), c.get(), nullptr, &choice);
  octave_scalar_map map;
  map.assign("kernel", choice.kernel);
  map.assign("record", choice.record);
  map.assign("skipped", choice.skipped);
  return map;
}

octave_value matrix_power(const octave_value &x, const octave_value &y) {
  if (x.numel() == 1 && y.numel() == 1) return binary("power", x, y);
  const bool plain = y.is_real_scalar() && y.is_double_type() && x.isfloat();
  const double exponent = plain ? y.double_value() : 0;
  if (exponent < 1 || exponent > INT_MAX || exponent != std::trunc(exponent))
    refuse("a matrix power other than a positive whole one");
  if (x.ndims() > 2 || x.rows() != x.columns()) misuse("for x^y, x must be a square matrix");
  octave_value result, square = x;
  for (int left = static_cast<int>(exponent); left; left >>= 1) {
    if (left & 1) result = result.is_defined() ? product({result}, {square}) : square;
    if (left > 1) square = product({square}, {square});
  }
  return result;
}

} // namespace switchcl
