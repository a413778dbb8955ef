// zeros, ones, rand and the like, with their elements set on the device, and the other functions
// that take the name of a class or "like".
#include "devices.h"
#include "dispatch.h"
#include "evaluate.h"
#include "fallback.h"
#include "operations.h"
#include "roles.h"

#include <map>

namespace switchcl {
namespace {

const std::map<std::string, double> constants = {{"zeros", 0}, {"ones", 1},       {"false", 0},
                                                 {"true", 1},  {"Inf", INFINITY}, {"inf", INFINITY},
                                                 {"NaN", NAN}, {"nan", NAN}};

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

bool has_word(const octave_value_list &arguments, octave_idx_type from_end, const char *word) {
  const octave_idx_type at = arguments.length() - from_end;
  return at >= 0 && arguments(at).is_string() && arguments(at).rows() == 1 &&
         arguments(at).string_value() == word;
}

// The gpuArray after "like", if there is one.
const array *model_in(const octave_value_list &arguments) {
  return has_word(arguments, 2, "like") ? array_in(arguments(arguments.length() - 1)) : nullptr;
}

// ---- class (G) is "gpuArray", but there is one such text for each class of elements, and a copy
// of it can be told from the others. So zeros (n, class (G)) has the class that it has on the host.

std::map<std::string, octave_value> &class_texts() {
  static auto &texts = *new std::map<std::string, octave_value>;
  return texts;
}

octave_value_list class_of_array(const octave_value_list &arguments, int results) {
  if (arguments.length() != 1) return call_function("class", arguments, results);
  const std::string elements = class_of(dtype_of(arguments(0)));
  if (in_library_code()) return ovl(elements);
  return class_texts().try_emplace(elements, "gpuArray").first->second;
}

octave_value class_meant_by(const octave_value &text) {
  for (const auto &[elements, known] : class_texts())
    if (text.is_copy_of(known)) return elements;
  return text;
}

// ---- Creating

struct request {
  octave_value_list sizes;
  swcl_dtype type;
  swcl_device *device;
};

request read_request(const octave_value_list &arguments, swcl_dtype type) {
  octave_value_list rest = arguments;
  const auto drop = [&](int count) { rest.resize(rest.length() - count); };
  if (has_word(rest, 2, "like")) {
    type = dtype_of(rest(rest.length() - 1));
    if (is_complex(type)) type = float_like(type, false);
    drop(2);
  } else {
    if (!rest.empty()) rest(rest.length() - 1) = class_meant_by(rest(rest.length() - 1));
    if (asks_for_device(rest)) drop(1);
    if (!rest.empty() && rest(rest.length() - 1).is_string()) {
      type = dtype_named(rest(rest.length() - 1).string_value());
      drop(1);
    }
  }
  const array *model = model_in(arguments);
  return {gathered(rest), type, model ? model->device() : current_device()};
}

// From Octave's generator, so that its state decides ours.
uint64_t draw_seed() {
  return static_cast<uint64_t>(std::ldexp(run_octave("rand", ovl())(0).double_value(), 53));
}

octave_value random_integers(const octave_value_list &arguments) {
  const request wanted = read_request(arguments, SWCL_F64);
  if (wanted.sizes.empty()) misuse("randi needs a greatest value");
  run_octave("randi", ovl(wanted.sizes(0), 1, class_of(wanted.type))); // for its checks
  const NDArray bounds = wanted.sizes(0).array_value();
  const double low = bounds.numel() > 1 ? bounds(0) : 1, high = bounds(bounds.numel() > 1);
  const swcl_dtype whole = low >= INT32_MIN && high <= INT32_MAX ? SWCL_I32 : SWCL_I64;
  const swcl_scalar least = scalar_of(low, whole), most = scalar_of(high, whole);
  const array result(wanted.device, whole,
                     read_dims("randi", wanted.sizes.slice(1, wanted.sizes.length() - 1)));
  call(swcl_array_fill_integers, result.get(), &least, &most, draw_seed());
  return cast(value_of(result), wanted.type);
}

// Without "like" and a gpuArray, or "gpuArray", a gpuArray among the arguments only gives a size.
octave_value_list create_or_size(const octave_value_list &arguments, int results) {
  const std::string name = running_function();
  if (model_in(arguments) || asks_for_device(arguments)) return create(name, arguments);
  return run_octave(name, gathered(arguments), results);
}

// realmax ("like", G), intmax (G) and their kin.
octave_value_list constant_of_class(const octave_value_list &arguments, int) {
  const std::string name = running_function();
  if (model_in(arguments)) return create(name, arguments);
  if (name.rfind("int", 0) != 0 && name != "flintmax") return run_octave(name, gathered(arguments));
  return uploaded(run_octave(name, samples_of(arguments)), device_of(arguments));
}

// As in MATLAB, the result is where the array after "like" is.
octave_value_list cast_to_class(const octave_value_list &arguments, int) {
  if (arguments.length() == 2 && array_in(arguments(0)) && arguments(1).is_string())
    return cast(arguments(0), dtype_named(class_meant_by(arguments(1)).string_value()));
  const array *model = model_in(arguments);
  if (arguments.length() != 3 || !model) return run_octave("cast", gathered(arguments));
  const octave_value x = as_number(arguments(0));
  const octave_value_list samples = samples_of(ovl(x, arguments(2)));
  const swcl_dtype type = dtype_of(run_octave("cast", ovl(samples(0), "like", samples(1)))(0));
  if (type == SWCL_BOOL) check_no_nan(x);
  const array result = converted(x, type, model->device());
  return value_of(result.device() == model->device() ? result : result.copy_to(model->device()));
}

const auto class_constants = words_in("NA e flintmax intmax intmin pi realmax realmin");

const bool creating_methods = [] {
  for (const std::string &name : creating_functions()) method(name, create_or_size);
  for (const std::string &name : class_constants) method(name, constant_of_class);
  return true;
}();
const method class_methods[] = {{"class", class_of_array}, {"cast", cast_to_class}};

} // namespace

std::set<std::string> creating_functions() {
  return words_in("Inf NaN eye false inf nan ones rand randi randn true zeros");
}

bool asks_for_device(const octave_value_list &arguments) {
  return has_word(arguments, 1, "gpuArray");
}

octave_value create(const std::string &name, const octave_value_list &arguments) {
  const labelled operation(name);
  if (name == "randi") return random_integers(arguments);
  const bool logical = name == "true" || name == "false";
  auto [sizes, type, device] = read_request(arguments, logical ? SWCL_BOOL : SWCL_F64);
  if (name == "eps" || class_constants.count(name))
    return uploaded(run_octave(name, sizes.append(class_of(type))), device)(0);
  const bool takes_any = name == "zeros" || name == "ones" || name == "eye";
  if (logical ? type != SWCL_BOOL : !takes_any && !is_float(type))
    misuse(name + " cannot make an array of " + class_of(type));
  const dim_vector dims = read_dims(name, sizes);
  if (name == "eye" && dims.ndims() > 2) misuse("eye takes one or two sizes");

  const array result(device, type, dims);
  if (name == "eye")
    call(swcl_array_fill_identity, result.get());
  else if (name == "rand" || name == "randn")
    call(name == "rand" ? swcl_array_randomize : swcl_array_fill_normal, result.get(), draw_seed());
  else
    result.fill(constants.at(name));
  return value_of(result);
}

} // namespace switchcl
