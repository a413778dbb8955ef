// Reductions and running totals along a dimension.
#include "array_method.h"
#include "evaluate.h"
#include "operations.h"
#include "order.h"
#include "scatter.h"

namespace switchcl {
namespace {

// One call, such as sum (x, 2).
struct reduction {
  octave_value x;
  swcl_dtype type; // of the result
  int dimension;   // from 0
  bool running;

  // Runs one of the library's reductions, in `as` if that is given.
  array run(const std::string &name, const array &source, const swcl_dtype *as = nullptr) const {
    // Beyond the last dimension, each element is on its own.
    const dim_vector dims = source.dims();
    const bool beyond = dimension >= dims.ndims();
    const array viewed = beyond ? source.reshaped({dims.numel(), 1}) : source;
    const size_t rank = beyond ? 2 : dims.ndims(), axis = beyond ? 0 : rank - 1 - dimension;
    const swcl_reduce_options options = {&axis, 1, true, as, 1};
    const array whole = viewed.with_rank(rank);
    const array result(
        running ? make<swcl_array>(swcl_scan, name.c_str(), whole.get(), &options)
                : make<swcl_array>(swcl_reduce, name.c_str(), whole.get(), nullptr, &options));
    return beyond ? result.reshaped(dims) : result;
  }

  const array &held() const { return *array_in(x); }
  octave_idx_type length() const { return length_along(x.dims(), dimension); }
  octave_value finish(const array &result) const { return cast(value_of(result), type); }
};

// Octave saturates at every step, so a total is only the saturated true one if nothing comes back
// from the limit. Of two terms, as in a median, nothing can.
array saturating_sum(const reduction &job) {
  const swcl_dtype wide = SWCL_I64;
  if ((is_unsigned(job.type) || job.length() <= 2) && !is_wide(job.type))
    return job.run("sum", job.held(), &wide);
  const array bound = job.run("sum", evaluate("abs(x)", {{job.x, SWCL_F32}}));
  if (holds_anywhere("x * 1.001 > y",
                     {{value_of(bound), SWCL_F32}, {ceiling_of(job.type), SWCL_F32}}))
    refuse("a native sum of " + class_of(job.type) + " that may saturate on the way");
  return job.run("sum", job.held(), &job.type);
}

octave_value total(const std::string &name, const reduction &job) {
  const swcl_dtype from = job.held().dtype();
  if (job.type == SWCL_BOOL) return value_of(job.run(name == "sum" ? "max" : "min", job.held()));
  if (is_integer(job.type) && name != "sum") refuse("a product in " + class_of(job.type));
  if (is_integer(job.type)) return job.finish(saturating_sum(job));
  // Counting in integers is as exact, and needs no doubles on the device.
  const bool counts = name == "sum" && !is_float(from) && !is_wide(from);
  const swcl_dtype as = counts ? SWCL_I64 : float_like(job.type, is_complex(from));
  return job.finish(job.run(name, job.held(), &as));
}

octave_value sum_of_squares(const reduction &job) {
  if (is_integer(job.type)) refuse("sumsq of integers");
  const operand x = {job.x, float_like(job.type, job.x.iscomplex())};
  const char *square = job.x.iscomplex() ? "real(x) * real(x) + imag(x) * imag(x)" : "x * x";
  return value_of(job.run("sum", evaluate(square, {x})));
}

octave_value_list complex_extreme(const std::string &name, const reduction &job) {
  const std::vector<array> keys = complex_keys(job.held());
  const swcl_dtype part = keys[0].dtype();
  const array angles =
      evaluate("where(y ~= z, nan, x)", {{value_of(keys[1]), part},
                                         {value_of(keys[0]), part},
                                         {value_of(job.run("nan" + name, keys[0])), part}});
  const array places = job.run("nanarg" + name, angles);
  return ovl(result_of(take_along(job.held(), places, job.dimension)), as_doubles(places));
}

// Where each running extreme was first met, which is the last place where it changed.
array places_of_changes(const reduction &job, const array &extremes) {
  const octave_idx_type length = job.length();
  const array steps = indices_along(extremes.device(), length, job.dimension);
  array changes = filled(extremes.device(), steps.dtype(), extremes.dims(), 1);
  if (length == 1) return changes;
  const auto part = [&](const array &x, int first) {
    return operand{value_of(part_of(x, job.dimension, first, length - 1)), x.dtype()};
  };
  array_in(part(changes, 1).value)
      ->assign(evaluate("where(x == y or isnan(x), 1, z)",
                        {part(extremes, 1), part(extremes, 0), part(steps, 1)}));
  return job.run("max", changes);
}

octave_value_list extreme(const std::string &name, const reduction &job, int results) {
  if (job.running && job.x.iscomplex()) refuse("cum" + name + " of complex numbers");
  if (job.x.iscomplex()) return complex_extreme(name, job);
  const array values = job.run("nan" + name, job.held());
  if (results < 2) return job.finish(values);
  return ovl(job.finish(values), as_doubles(job.running ? places_of_changes(job, values)
                                                        : job.run("nanarg" + name, job.held())));
}

// NaN is true to `all`, and false to `any`.
octave_value truth(const std::string &name, const reduction &job) {
  if (name == "all" || !job.x.isfloat()) return value_of(job.run(name, job.held()));
  return value_of(job.run(name, evaluate("x ~= 0 and not isnan(x)", {{job.x, dtype_of(job.x)}})));
}

// The last argument that is a number; by default the first dimension that is not 1.
int dimension_in(const octave_value_list &arguments) {
  for (octave_idx_type i = arguments.length() - 1; i > 0; i--) {
    if (arguments(i).is_string()) continue;
    const int number = arguments(i).int_value();
    if (number < 0) refuse("this dimension"); // Octave lets -Inf pass
    return number - 1;
  }
  return arguments(0).dims().first_non_singleton();
}

} // namespace

octave_value_list reduce(const std::string &name, const octave_value_list &given, int results) {
  const octave_value_list rest = gathered(given.slice(1, given.length() - 1));
  const octave_value &x = given(0);
  if (!array_in(x)) return run_octave(name, ovl(x).append(rest), results);
  const octave_value_list arguments = ovl(x).append(rest);
  if (x.isempty()) return run_and_upload(name, arguments, results);
  const octave_value sample = run_octave(name, samples_of(ovl(x)).append(rest), results)(0);
  const bool running = name.rfind("cum", 0) == 0;
  const std::string kind = name.substr(running ? 3 : 0);
  const int dimension = dimension_in(arguments);
  const reduction job = {
      x, dtype_of(sample),
      dimension < 0 ? x.dims().first_non_singleton() : std::min(dimension, x.ndims()), running};
  if (kind == "min" || kind == "max") return extreme(kind, job, results);
  if (kind == "any" || kind == "all") return ovl(truth(kind, job));
  return ovl(kind == "sumsq" ? sum_of_squares(job) : total(kind, job));
}

octave_idx_type count_nonzero(const octave_value &x) {
  if (x.isempty()) return 0;
  const array truths = evaluate("x", {{x, SWCL_BOOL}});
  const swcl_dtype wide = SWCL_I64;
  const swcl_reduce_options options = {nullptr, 0, false, &wide, 0};
  return reduce_all("sum", truths, &options).idx_type_value();
}

} // namespace switchcl
