// zeros, ones, rand and the like, with their elements set on the device.
#include "devices.h"
#include "operations.h"

#include <map>

namespace switchcl {
namespace {

const std::map<std::string, double> constants = {{"zeros", 0}, {"ones", 1},       {"false", 0},
                                                 {"true", 1},  {"Inf", INFINITY}, {"NaN", NAN}};

// (), (n), ([m n ...]) or (m, n, ...)
dim_vector read_dims(const std::string &name, const octave_value_list &sizes) {
  std::vector<double> numbers;
  for (octave_idx_type i = 0; i < sizes.length(); i++) {
    const NDArray some = ask_octave([&] { return sizes(i).array_value(); });
    if (some.numel() != 1 && (sizes.length() > 1 || !some.dims().isvector()))
      misuse(name + ": the sizes must be scalars, or one vector");
    numbers.insert(numbers.end(), some.data(), some.data() + some.numel());
  }
  if (numbers.size() < 2) numbers.assign(2, numbers.empty() ? sizes.empty() : numbers[0]);
  dim_vector dims = dim_vector::alloc(static_cast<int>(numbers.size()));
  for (int i = 0; i < dims.ndims(); i++) {
    if (numbers[i] != std::trunc(numbers[i]) || numbers[i] >= ceiling_of(SWCL_I64))
      misuse(name + ": a size must be a whole number");
    dims(i) = static_cast<octave_idx_type>(std::max(numbers[i], 0.0));
  }
  dims.chop_trailing_singletons();
  return dims;
}

bool ends_in_like(const octave_value_list &arguments) {
  const octave_idx_type at = arguments.length() - 2;
  return at >= 0 && arguments(at).is_string() && arguments(at).string_value() == "like";
}

// From Octave's generator, so that its state decides ours.
uint64_t draw_seed() {
  return static_cast<uint64_t>(std::ldexp(run_octave("rand", ovl())(0).double_value(), 53));
}

} // namespace

// The sizes may be followed by a class, or by "like" and an array.
octave_value create(const std::string &name, const octave_value_list &arguments) {
  octave_idx_type count = arguments.length();
  const bool logical = name == "true" || name == "false";
  swcl_dtype type = logical ? SWCL_BOOL : SWCL_F64;
  const array *model = nullptr;
  if (ends_in_like(arguments)) {
    type = dtype_of(arguments(count - 1));
    if (is_complex(type)) type = float_like(type, false);
    model = array_in(arguments(count - 1));
    count -= 2;
  } else if (count > 0 && arguments(count - 1).is_string()) {
    type = dtype_named(arguments(--count).string_value());
  }
  const bool takes_any = name == "zeros" || name == "ones" || name == "eye";
  if (logical ? type != SWCL_BOOL : !takes_any && !is_float(type))
    misuse(name + " cannot make an array of " + class_of(type));
  const dim_vector dims = read_dims(name, gathered(arguments.slice(0, count)));
  if (name == "eye" && dims.ndims() > 2) misuse("eye takes one or two sizes");

  const array result(model ? model->device() : current_device(), type, dims);
  if (name == "eye")
    call(swcl_array_fill_identity, result.get());
  else if (name == "rand" || name == "randn")
    call(name == "rand" ? swcl_array_randomize : swcl_array_fill_normal, result.get(), draw_seed());
  else
    result.fill(constants.at(name));
  return value_of(result);
}

octave_value create_like(const std::string &name, const octave_value_list &arguments) {
  if (ends_in_like(arguments) && array_in(arguments(arguments.length() - 1)))
    return create(name, arguments);
  return run_octave(name, gathered(arguments))(0);
}

} // namespace switchcl
