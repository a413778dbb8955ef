#include "evaluate.h"

#include "bridge.h"
#include "trace.h"

namespace switchcl {

std::string conversion(const std::string &text, swcl_dtype from, swcl_dtype to) {
  const std::string cast = swcl_dtype_name(to);
  if (to == SWCL_BOOL && from != SWCL_BOOL) return "(" + text + ") ~= 0";
  if (is_integer(to) && is_float(from)) return cast + "(round(" + text + "))";
  if (is_integer(to) && is_integer(from) && from != to) return cast + "_sat(" + text + ")";
  return cast + "(" + text + ")";
}

// The library's variables are a, b and c; x, y and z are those after conversion.
array evaluate(const std::string &text, const std::vector<operand> &operands) {
  if (has_stand_in(operands)) return traced_evaluate(text, operands);
  octave_value_list values;
  for (const operand &one : operands) values.append(one.value);
  swcl_device *device = device_of(values);

  std::vector<array> arrays;
  std::vector<swcl_scalar> scalars(operands.size());
  std::vector<swcl_operand> given(operands.size() + 1); // the last is the result
  std::string lines;
  for (size_t i = 0; i < operands.size(); i++) {
    const auto &[value, type] = operands[i];
    const array *held = array_in(value);
    if (!held && value.numel() == 1) {
      scalars[i] = scalar_of(value, type);
      given[i].scalar = &scalars[i];
    } else {
      given[i].array = arrays.emplace_back(held ? *held : upload(value, type, device)).get();
    }
    lines += std::string("local ") + "xyz"[i] + " = ";
    lines += conversion({"abc"[i]}, held ? held->dtype() : type, type) + ";\n";
  }
  std::vector<swcl_array *> made(given.size());
  call(swcl_expression_run, expression_of(lines + text), given.data(), given.size(), made.data());
  return array(own(made.back()));
}

octave_value reduce_all(const char *name, const array &x, const swcl_reduce_options *options) {
  return download(array(make<swcl_array>(swcl_reduce, name, x.get(), nullptr, options)));
}

bool holds_anywhere(const std::string &condition, const std::vector<operand> &operands) {
  const array truths = evaluate(condition, operands);
  return truths.is_stand_in() ? traced_rarity(truths) : reduce_all("any", truths).is_true();
}

array converted(const octave_value &value, swcl_dtype type, swcl_device *device) {
  const array *held = array_in(value);
  if (!held) return upload(value, type, device);
  if (held->dtype() == type) return *held;
  // Any device can hold doubles, so that counts and indices have their usual class.
  if (!swcl_device_describe(device)->info.fp64 && (is_double(type) || is_double(held->dtype())))
    return upload(download(*held), type, device);
  return evaluate("x", {{value, type}});
}

void check_no_nan(const octave_value &value) {
  const swcl_dtype type = dtype_of(value);
  if (!is_float(type)) return;
  const char *complaint = "invalid conversion from NaN to logical value";
  if (array_in(value)) {
    if (holds_anywhere("isnan(x)", {{value, type}})) misuse(complaint);
  } else if (value.isnan().reshape({value.numel(), 1}).any().is_true()) {
    misuse(complaint);
  }
}

} // namespace switchcl
