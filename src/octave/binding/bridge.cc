#include "bridge.h"

#include "options.h"

#include <switchcl/operations.h>

#include <algorithm>
#include <set>

namespace switchcl {
namespace {

// Octave's values as the library's operands, which live as long as this does.
class operand_list {
public:
  explicit operand_list(swcl_device *device) : m_device(device) {}

  array on_device(const octave_value &value) const {
    const array *held = array_in(value);
    return held ? *held : upload(value, dtype_of(value), m_device);
  }
  void add(const array &held) { items.push_back({m_arrays.emplace_back(held).get(), nullptr}); }
  void add_number(const octave_value &value) {
    items.push_back({nullptr, &m_numbers.emplace_back(scalar_of(value, dtype_of(value)))});
  }

  std::vector<swcl_operand> items;

private:
  swcl_device *m_device;
  std::list<array> m_arrays;
  std::list<swcl_scalar> m_numbers;
};

bool is_host_scalar(const octave_value &value) { return !array_in(value) && value.numel() == 1; }

std::vector<int64_t> whole_numbers_in(const octave_value &value) {
  const NDArray numbers = ask_octave([&] { return gathered(value).array_value(); });
  if (value.iscomplex() || !numbers.all_integers() || numbers.any_element_is_inf_or_nan())
    misuse("expected whole numbers");
  const int64NDArray exact(numbers);
  return {exact.data(), exact.data() + exact.numel()};
}

std::map<std::string, octave_value> by_name(const octave_value_list &pairs) {
  if (pairs.length() % 2) misuse("expected pairs of a name and a value");
  std::map<std::string, octave_value> named;
  for (octave_idx_type i = 0; i < pairs.length(); i += 2)
    named[text_of(pairs(i), "a name")] = pairs(i + 1);
  return named;
}

bool names_axes(swcl_operation_takes takes) {
  return takes == SWCL_TAKES_AXIS || takes == SWCL_TAKES_AXES || takes == SWCL_TAKES_NEW_AXIS;
}

// The options of one call, with all that they point to.
class option_fields {
public:
  swcl_operation_options fields = {};

  option_fields() {
    fields.size = sizeof fields;
    fields.origin = 1;
  }

  void set(const swcl_operation_parameter &option, const octave_value &value, size_t rank) {
    void *field = reinterpret_cast<char *>(&fields) + option.offset;
    if (names_axes(option.takes)) {
      std::vector<size_t> axes;
      for (const int64_t dimension : whole_numbers_in(value))
        axes.push_back(rank + (option.takes == SWCL_TAKES_NEW_AXIS) - dimension);
      *static_cast<swcl_axis_list *>(field) = {reversed(axes), axes.size()};
    } else if (option.takes == SWCL_TAKES_SIZES || option.takes == SWCL_TAKES_PAIRS) {
      std::vector<int64_t> sizes = whole_numbers_in(value);
      for (size_t i = 1; option.takes == SWCL_TAKES_PAIRS && i < sizes.size(); i += 2)
        std::swap(sizes[i - 1], sizes[i]);
      *static_cast<swcl_size_list *>(field) = {reversed(sizes), sizes.size()};
    } else if (option.takes == SWCL_TAKES_FLAG) {
      *static_cast<bool *>(field) = value.is_true();
    } else {
      *static_cast<const void **>(field) = pointer_to(option, value);
    }
  }

private:
  template <class T> const T &keep(T value) {
    return *static_cast<const T *>(m_kept.emplace_back(std::make_shared<T>(value)).get());
  }

  template <class T> const T *reversed(std::vector<T> list) {
    std::reverse(list.begin(), list.end());
    list.emplace_back(); // so that an empty list is not null
    return keep(list).data();
  }

  const void *pointer_to(const swcl_operation_parameter &option, const octave_value &value) {
    switch (option.takes) {
    case SWCL_TAKES_NUMBER: return &keep(scalar_of(gathered(value), dtype_of(value)));
    case SWCL_TAKES_WORD: return keep(text_of(value, option.label)).c_str();
    case SWCL_TAKES_DTYPE:
      return &keep(value.is_string() ? dtype_named(value.string_value()) : dtype_of(value));
    case SWCL_TAKES_INTEGER:
      if (value.numel() != 1) misuse(std::string(option.label) + " must be a scalar");
      return &keep(whole_numbers_in(value)[0]);
    default: refuse(std::string("the option ") + option.name); // Octave's subscripts serve for it
    }
  }

  std::vector<std::shared_ptr<void>> m_kept;
};

array seen_with_rank(const array &x, size_t rank) {
  if (rank == 1) return x.reshaped({x.numel(), 1}).with_rank(1);
  if (x.numel() != 1 && rank < static_cast<size_t>(x.dims().ndims()))
    misuse("an array of " + x.dims().str() + " has too many dimensions");
  return x.with_rank(rank);
}

// Every array is owned before anything can raise.
octave_value_list values_made(const std::vector<swcl_array *> &made, bool are_views) {
  std::vector<array> arrays;
  for (swcl_array *one : made)
    if (one) arrays.emplace_back(own(one));
  octave_value_list values;
  for (const array &one : arrays) values.append(value_of(are_views ? one.copy() : one));
  return values;
}

} // namespace

octave_value_list operate(const std::string &name, const octave_value_list &arguments) {
  const swcl_operation *operation = swcl_operation_find(name.c_str());
  if (!operation) misuse("the library has no operation " + name);
  octave_idx_type count = 0;
  while (count < arguments.length() && !arguments(count).is_string()) count++;
  const octave_value_list values = arguments.slice(0, count);
  auto named = by_name(arguments.slice(count, arguments.length() - count));

  int64_t rank = 2;
  for (octave_idx_type i = 0; i < count; i++) rank = std::max<int64_t>(rank, values(i).ndims());
  std::vector<const swcl_operation_parameter *> given;
  for (size_t i = operation->operand_count;
       const swcl_operation_parameter *option = swcl_operation_parameter_at(operation, i); i++) {
    if (option->name == std::string("keep")) named.emplace("keep", true);
    if (!named.count(option->name)) continue;
    given.push_back(option);
    if (!names_axes(option->takes)) continue;
    for (const int64_t dimension : whole_numbers_in(named[option->name]))
      rank = std::max(rank, dimension - (option->takes == SWCL_TAKES_NEW_AXIS));
  }
  std::vector<int64_t> ranks(count, rank);
  if (named.count("ranks")) ranks = whole_numbers_in(named["ranks"]);
  if (named.size() != given.size() + named.count("ranks") || ranks.size() != size_t(count))
    misuse(name + " does not take these options");

  operand_list operands(device_of(values));
  octave_value changed;
  for (octave_idx_type i = 0; i < count; i++) {
    const size_t place = std::min<size_t>(i, operation->operand_count - 1);
    if (swcl_operation_parameter_at(operation, place)->takes == SWCL_TAKES_ARRAY_OR_NUMBER &&
        is_host_scalar(values(i))) {
      operands.add_number(values(i));
      continue;
    }
    array held = operands.on_device(values(i));
    if (i == 0 && operation->result_count == 0) changed = value_of(held = held.copy());
    operands.add(seen_with_rank(held, ranks[i]));
  }
  option_fields options;
  for (const swcl_operation_parameter *option : given)
    options.set(*option, named[option->name], ranks[0]);

  std::vector<swcl_array *> made(operation->result_count + 1);
  call(swcl_operation_call, operation, operands.items.data(), operands.items.size(),
       &options.fields, made.data());
  // An `array` must know whose memory it shares, or an assignment would change both.
  static const std::set<std::string> views = {"slice",   "t",       "transpose",
                                              "reshape", "bitcast", "diagonal"};
  return changed.is_defined() ? ovl(changed) : values_made(made, views.count(name));
}

const swcl_expression *expression_of(const std::string &text) {
  static auto &known = *new std::map<std::string, std::shared_ptr<swcl_expression>>;
  std::shared_ptr<swcl_expression> &expression = known[text];
  if (!expression)
    expression = make<swcl_expression>(swcl_expression_parse, text.data(), text.size());
  return expression.get();
}

octave_value_list express(const std::string &text, const octave_value_list &pairs) {
  const swcl_expression *expression = expression_of(text);
  const auto inputs = by_name(pairs);
  operand_list operands(device_of(pairs));
  size_t count = 0;
  const swcl_variable *variables = swcl_expression_variables(expression, &count);
  for (size_t i = 0; i < count; i++) {
    const auto input = inputs.find(variables[i].name);
    if (!variables[i].read)
      operands.items.emplace_back();
    else if (variables[i].written || input == inputs.end())
      misuse(std::string(variables[i].name) + " must be either a given input or an output");
    else if (is_host_scalar(input->second))
      operands.add_number(input->second);
    else
      operands.add(operands.on_device(input->second));
  }
  std::vector<swcl_array *> made(count);
  call(swcl_expression_run, expression, operands.items.data(), count, made.data());
  return values_made(made, false);
}

} // namespace switchcl
