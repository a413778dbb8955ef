// Octave finds an operator by the types of both operands, so each is installed for a gpuArray
// beside every other type.
#include "fallback.h"
#include "operations.h"

#include <octave/ov-typeinfo.h>

namespace switchcl {
namespace {

using base = const octave_base_value &;

// Octave lends an operand without its reference count.
octave_value borrow(base operand) { return {const_cast<octave_base_value *>(&operand), true}; }

octave_value apply(octave_value::binary_op op, const octave_value &x, const octave_value &y) {
  switch (op) {
  case octave_value::op_mul: return product({x}, {y});
  case octave_value::op_pow: return matrix_power(x, y);
  case octave_value::op_ldiv: return left_quotient(x, y);
  case octave_value::op_el_ldiv: return binary("rdivide", y, x);
  case octave_value::op_div: return quotient(x, y);
  default: return binary(octave_value::binary_op_fcn_name(op), x, y);
  }
}

octave_value apply(octave_value::unary_op op, const octave_value &x) {
  if (op != octave_value::op_transpose && op != octave_value::op_hermitian)
    return unary(octave_value::unary_op_fcn_name(op), x);
  const octave_value view = transpose(x);
  if (op == octave_value::op_hermitian && x.iscomplex()) return unary("conj", view);
  return result_of(*array_in(view));
}

// Octave's names for the operators are those of functions too.
octave_value guarded(octave_value::binary_op op, const octave_value &x, const octave_value &y) {
  const std::string name = octave_value::binary_op_fcn_name(op);
  const labelled operation(name);
  return attempt(
      name, [&] { return ovl(apply(op, x, y)); }, [&] { return run_on_host(name, ovl(x, y)); })(0);
}

octave_value guarded(octave_value::unary_op op, const octave_value &x) {
  const std::string name = octave_value::unary_op_fcn_name(op);
  const labelled operation(name);
  return attempt(
      name, [&] { return ovl(apply(op, x)); }, [&] { return run_on_host(name, ovl(x)); })(0);
}

// A transpose is only a view, but its conjugate would be a copy. Octave's parser makes one
// operator of x' * y, and of x * y'.
factor adjoint(const octave_value &x) {
  if (!array_in(x)) return {octave::unary_op(octave_value::op_hermitian, x)};
  return {transpose(x), x.iscomplex()};
}

// x' * y, or else x * y'.
template <bool left> octave_value adjoint_product(base first, base second) {
  const octave_value x = borrow(first), y = borrow(second);
  const labelled operation("mtimes");
  return attempt(
      "mtimes", [&] { return ovl(left ? product(adjoint(x), {y}) : product({x}, adjoint(y))); },
      [&] {
        const auto op = left ? octave_value::op_herm_mul : octave_value::op_mul_herm;
        return uploaded(ovl(octave::binary_op(op, gathered(x), gathered(y))), device_of(ovl(x, y)));
      })(0);
}

// x++ and x--. Without these, Octave would bring x to the host.
template <int step> void increase(octave_base_value &x) {
  const octave_value sum =
      guarded(step > 0 ? octave_value::op_add : octave_value::op_sub, borrow(x), 1);
  replace(x, *array_in(sum));
}

// Octave passes an operator no context, so each needs a function of its own.
template <octave_value::binary_op... ops> void install(octave::type_info &types, int x, int y) {
  (types.install_binary_op(ops, x, y,
                           [](base a, base b) { return guarded(ops, borrow(a), borrow(b)); }),
   ...);
}

template <octave_value::unary_op... ops> void install(octave::type_info &types, int x) {
  (types.install_unary_op(ops, x, [](base a) { return guarded(ops, borrow(a)); }), ...);
}

void install_pair(octave::type_info &types, int x, int y) {
  using v = octave_value;
  install<v::op_add, v::op_sub, v::op_mul, v::op_div, v::op_pow, v::op_ldiv, v::op_lt, v::op_le,
          v::op_eq, v::op_ge, v::op_gt, v::op_ne, v::op_el_mul, v::op_el_div, v::op_el_pow,
          v::op_el_ldiv, v::op_el_and, v::op_el_or>(types, x, y);
  types.install_binary_op(v::op_herm_mul, x, y, adjoint_product<true>);
  types.install_binary_op(v::op_mul_herm, x, y, adjoint_product<false>);
}

} // namespace

void install_operators(octave::type_info &types, int array_type) {
  using v = octave_value;
  install<v::op_not, v::op_uplus, v::op_uminus, v::op_transpose, v::op_hermitian>(types,
                                                                                  array_type);
  types.install_non_const_unary_op(v::op_incr, array_type, increase<1>);
  types.install_non_const_unary_op(v::op_decr, array_type, increase<-1>);
  install_pair(types, array_type, array_type);
  for (int other = 0; other < array_type; other++) {
    install_pair(types, array_type, other);
    install_pair(types, other, array_type);
  }
}

} // namespace switchcl
