#include "label.h"

#include "roles.h"

#include <octave/interpreter.h>
#include <octave/pt-eval.h>
#include <switchcl/profile.h>

#include <filesystem>
#include <utility>

namespace switchcl {
namespace {

const labelled *innermost_label = nullptr;

} // namespace

// A function of Octave's or of a package stands for all that it calls.
labelled::labelled(const std::string &name) {
  if (!swcl_profile_is_recording()) return;
  const auto frames = octave::interpreter::the_interpreter()->get_evaluator().backtrace_info();
  m_name = name;
  m_depth = frames.size();
  bool is_named = false;
  for (const octave::frame_info &frame : frames) {
    const std::string function = frame.fcn_name();
    is_named |= function == "switchcl_profile"; // it was given one of those functions
    if (!is_installed(std::filesystem::path(frame.file_name()).parent_path())) {
      m_file = frame.file_name();
      m_line = frame.line();
      break;
    }
    if (is_named) continue;
    m_name = function.substr(0, function.find('>'));
    m_depth--;
  }
  if (innermost_label && innermost_label->m_depth == m_depth) return;
  m_active = true;
  m_outer = std::exchange(innermost_label, this);
  announce();
}

labelled::~labelled() {
  if (!m_active) return;
  innermost_label = m_outer;
  if (m_outer)
    m_outer->announce();
  else
    swcl_profile_unlabel();
}

void labelled::announce() const {
  swcl_profile_label(m_name.c_str(), !m_name.empty(), m_file.c_str(), m_line);
}

} // namespace switchcl
