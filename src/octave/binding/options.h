// The name and value pairs at the end of a call, in the form that the library takes.
#pragma once

#include "library.h"

#include <list>
#include <map>
#include <vector>

namespace switchcl {

// The strings that it gives out live as long as it does.
class options {
public:
  // Raises for a name that is not `known`.
  options(const octave_value_list &pairs, const std::vector<std::string> &known);

  // Each gives `otherwise`, null, 0 or nothing for an option that was left out.
  bool flag(const std::string &name, bool otherwise) const;
  double positive(const std::string &name) const;
  const char *text(const std::string &name);
  std::vector<const char *> texts(const std::string &name); // from one or a cell; ends in null
  std::vector<std::pair<const char *, octave_value>> fields(const std::string &name); // a struct's

  const char *keep(const std::string &text) { return m_kept.emplace_back(text).c_str(); }

private:
  std::map<std::string, octave_value> m_given;
  std::list<std::string> m_kept;
};

// Raises unless the value is one row of characters, with no NUL. `what` names it.
std::string text_of(const octave_value &value, const std::string &what);

} // namespace switchcl
