// Tells a profile which operation the library's calls belong to, and the line of the user's script.
#pragma once

#include <string>

namespace switchcl {

// While it lives, the library's calls count as one call of that operation. Inside another it does
// nothing, unless a function of the user's has come between.
class labelled {
public:
  explicit labelled(const std::string &name);
  ~labelled();
  labelled(const labelled &) = delete;
  labelled &operator=(const labelled &) = delete;

private:
  void announce() const;

  const labelled *m_outer = nullptr;
  bool m_active = false;
  size_t m_depth = 0; // of the user's function in the call stack
  std::string m_name, m_file;
  int m_line = 0;
};

} // namespace switchcl
