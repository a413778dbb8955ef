// __switchcl__, the one function through which the package's .m files reach the binding.
#include "bridge.h"
#include "devices.h"
#include "dispatch.h"
#include "image.h"
#include "infinities.h"
#include "kernel.h"
#include "operations.h"
#include "options.h"
#include "profile.h"
#include "standins.h"

#include <octave/interpreter.h>

#include <optional>

namespace switchcl {
namespace {

using arguments = const octave_value_list &;

struct command {
  octave_idx_type least; // arguments
  octave_value_list (*run)(arguments, int results);
};

octave_value_list after(arguments given, octave_idx_type count) {
  return given.slice(count, given.length() - count);
}

std::string name_in(arguments given) { return text_of(given(0), "the function"); }

swcl_dtype class_in(const octave_value &name) { return dtype_named(text_of(name, "the class")); }

octave_value to_device(const octave_value &value) {
  const swcl_dtype type = dtype_of(value);
  const array *held = array_in(value);
  if (!held) return value_of(upload(value, type, current_device()));
  return held->device() == current_device() ? value : value_of(held->copy_to(current_device()));
}

octave_value narrow(const octave_value &value) {
  return array_in(value) ? result_of(*array_in(value)) : value;
}

bool is_finite(const octave_value &value) {
  return all_finite(converted(value, dtype_of(value), device_of(ovl(value))));
}

// Only a call that reaches the driver tells whether it has crashed.
bool has_elements(const octave_value &value) {
  const array *held = array_in(value);
  try {
    if (!held || swcl_device_is_closed(held->device())) return false;
    if (held->numel() > 0)
      download(held->sliced(std::vector<swcl_slice>(value.ndims(), {0, 1, 1})));
    return true;
  } catch (const octave::execution_exception &) {
    return false;
  }
}

octave_value_list gather(octave_value_list values) {
  for (octave_idx_type i = 0; i < values.length(); i++) values(i) = pixels_of(values(i));
  return gathered(values);
}

octave_value join(const octave_value &along, bool loose, arguments parts) {
  const int dimension = ask_octave([&] { return gathered(along).int_value(true); });
  return concatenate(parts, dimension - 1, loose);
}

const std::map<std::string, command> commands = {
    {"upload", {1, [](arguments a, int) { return ovl(to_device(pixels_of(a(0)))); }}},
    {"gather", {0, [](arguments a, int) { return gather(a); }}},
    {"exists", {1, [](arguments a, int) { return ovl(has_elements(a(0))); }}},
    {"class", {1, [](arguments a, int) { return ovl(class_of(dtype_of(a(0)))); }}},
    {"create", {1, [](arguments a, int) { return ovl(create(name_in(a), after(a, 1))); }}},
    {"range", {2, [](arguments a, int) { return run_and_upload("colon", a); }}},
    {"cast", {2, [](arguments a, int) { return ovl(cast(a(0), class_in(a(1)))); }}},
    {"explain", {2, [](arguments a, int) { return ovl(explain_product(a(0), a(1))); }}},
    {"binary", {3, [](arguments a, int) { return ovl(binary(name_in(a), a(1), a(2))); }}},
    {"reduce", {2, [](arguments a, int n) { return reduce(name_in(a), after(a, 1), n); }}},
    {"join", {3, [](arguments a, int) { return ovl(join(a(0), a(1).is_true(), after(a, 2))); }}},
    {"operation", {2, [](arguments a, int) { return operate(name_in(a), after(a, 1)); }}},
    {"expression", {3, [](arguments a, int) { return express(name_in(a), after(a, 1)); }}},
    {"finite", {1, [](arguments a, int) { return ovl(is_finite(a(0))); }}},
    {"narrow", {1, [](arguments a, int) { return ovl(narrow(a(0))); }}},
    {"kernel", {2, [](arguments a, int) { return ovl(build_kernel(a)); }}},
    {"image", {1, [](arguments a, int) { return ovl(make_image(a(0), after(a, 1))); }}},
    {"sampler", {0, [](arguments a, int) { return ovl(make_sampler(a)); }}},
    {"runtimes", {0, [](arguments a, int) { return ovl(list_runtimes(a)); }}},
    {"device", {0, [](arguments, int) { return ovl(describe_device(current_device())); }}},
    {"default", {0, [](arguments, int) { return ovl(describe_device(default_device())); }}},
    {"reset", {1, [](arguments a, int) { return reset_device(a), ovl(); }}},
    {"use", {1, [](arguments a, int) { return use_device(a), ovl(); }}},
    {"profile", {1, [](arguments a, int n) { return run_profiled(a, std::max(n - 1, 0)); }}},
    {"wait", {0, [](arguments, int) { return finish_devices(), ovl(); }}},
    {"close", {0, [](arguments, int) { return close_devices(), ovl(); }}},
};

// Octave cannot forget a type, and values outlive `clear` and `pkg unload`. So the function is
// locked, and for those who unlock it the file is linked with -z nodelete.
void install(octave::interpreter &interpreter) {
  static bool installed = false;
  interpreter.mlock();
  if (installed) return;
  installed = true;
  register_kernel_type();
  register_image_types();
  register_profile_type();
  const int array_type = register_array_type(interpreter.get_type_info());
  install_operators(interpreter.get_type_info(), array_type);
  install_widening(interpreter.get_type_info(), array_type);
  install_stand_ins(interpreter.get_symbol_table());
  // In [G; 1 2] Octave looks for a method to join the row of host values, and has none.
  for (int type = 0; type <= btyp_bool; type++)
    if (type != btyp_complex && type != btyp_float_complex)
      interpreter.get_symbol_table().install_built_in_dispatch("horzcat", btyp_class_name[type]);
  update_dispatch();
}

} // namespace
} // namespace switchcl

// `load` can make a gpuArray only once the type is installed. This opens no driver.
// PKG_ADD: __switchcl__ ("gather");
DEFMETHOD_DLD(__switchcl__, interpreter, given, results,
              "The private part of the package switchcl. See `help gpuArray`.") {
  using namespace switchcl;
  install(interpreter);
  const auto found = given.empty() ? commands.end() : commands.find(name_in(given));
  if (found == commands.end()) misuse("__switchcl__ is private; see `help gpuArray`");
  if (given.length() <= found->second.least) misuse("too few arguments");
  std::optional<labelled> operation;
  if (found->first != "profile") operation.emplace(found->first);
  return found->second.run(after(given, 1), results);
}
