// What each of Octave's functions does with a gpuArray, if the package has no method for it.
#pragma once

#include "library.h"

#include <set>

namespace switchcl {

enum class role {
  keeps,    // takes the gpuArray as it is: the user's functions, and those such as size and deal
  tries,    // is Octave's, and may work on the device through the operations beneath it
  packaged, // the same, but from a package, so that nothing is known of its side effects
  shows,    // draws, prints or writes, or only wants a size, so it gathers without a warning
  falls     // is compiled, and knows only host arrays
};

role role_of(const octave_function &function, int results);
// Of the functions in a directory that are written in Octave, but for those known by name.
role role_of_directory(const std::string &directory);
// Whether it is Octave's own or a package's, this one included.
bool is_installed(const std::string &directory);
// Whether that is so whichever file defines it.
bool always_keeps(const std::string &name);
// Whether a built-in function of that name is one of those, like sin and int8, that map elements.
bool maps_elements(const std::string &name);

std::set<std::string> words_in(const char *text);

} // namespace switchcl
