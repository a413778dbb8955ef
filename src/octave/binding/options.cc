#include "options.h"

#include <octave/Cell.h>
#include <octave/oct-map.h>

#include <algorithm>
#include <cmath>

namespace switchcl {

std::string text_of(const octave_value &value, const std::string &what) {
  if (!value.is_string() || value.ndims() > 2 || value.rows() > 1)
    misuse(what + " must be a string, got a " + value.dims().str() + " " + value.class_name());
  std::string text = value.string_value();
  if (text.find('\0') != std::string::npos) misuse(what + " must not hold a NUL character");
  return text;
}

options::options(const octave_value_list &pairs, const std::vector<std::string> &known) {
  for (octave_idx_type i = 0; i < pairs.length(); i += 2) {
    const std::string name = text_of(pairs(i), "the name of an option");
    if (std::find(known.begin(), known.end(), name) == known.end()) {
      std::string message = "there is no option '" + name + "'; there are:";
      for (const std::string &one : known) message += " " + one;
      misuse(message);
    }
    if (i + 1 == pairs.length()) misuse("the option " + name + " needs a value");
    m_given[name] = pairs(i + 1);
  }
}

bool options::flag(const std::string &name, bool otherwise) const {
  if (!m_given.count(name)) return otherwise;
  const octave_value &value = m_given.at(name);
  if (!value.is_real_scalar()) misuse(name + " must be true or false");
  return value.double_value() != 0;
}

double options::positive(const std::string &name) const {
  if (!m_given.count(name)) return 0;
  const octave_value &value = m_given.at(name);
  const double number = value.is_real_scalar() ? value.double_value() : 0;
  if (!(number > 0) || std::isinf(number)) misuse(name + " must be a positive number");
  return number;
}

const char *options::text(const std::string &name) {
  return m_given.count(name) ? keep(text_of(m_given[name], name)) : nullptr;
}

std::vector<const char *> options::texts(const std::string &name) {
  if (!m_given.count(name)) return {nullptr};
  if (!m_given[name].iscell()) return {text(name), nullptr};
  const Cell cell = m_given[name].cell_value();
  std::vector<const char *> result(cell.numel() + 1);
  for (octave_idx_type i = 0; i < cell.numel(); i++) result[i] = keep(text_of(cell(i), name));
  return result;
}

std::vector<std::pair<const char *, octave_value>> options::fields(const std::string &name) {
  if (!m_given.count(name)) return {};
  if (!m_given[name].isstruct() || m_given[name].numel() != 1) misuse(name + " must be a struct");
  const octave_scalar_map map = m_given[name].scalar_map_value();
  std::vector<std::pair<const char *, octave_value>> result;
  for (auto field = map.begin(); field != map.end(); field++)
    result.emplace_back(keep(map.key(field)), map.contents(field));
  return result;
}

} // namespace switchcl
