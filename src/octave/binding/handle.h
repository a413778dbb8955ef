// What kernels, images, samplers and profiles have in common as Octave's values.
#pragma once

#include "library.h"

namespace switchcl {

// It prints as print_raw does, straight after its name.
class handle_value : public octave_base_value {
public:
  bool is_defined() const override { return true; }
  bool is_constant() const override { return true; }
  dim_vector dims() const override { return {1, 1}; }

  bool print_as_scalar() const override { return true; }
  bool print_name_tag(std::ostream &out, const std::string &name) const override {
    indent(out);
    out << name << " = ";
    return false;
  }
  void print(std::ostream &out, bool as_input) override {
    print_raw(out, as_input);
    newline(out);
  }
};

} // namespace switchcl
