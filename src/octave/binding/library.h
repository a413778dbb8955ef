// How the binding calls switchcl: a status becomes an Octave error, Ctrl-C ends a wait, and what a
// call gives out is released by its last owner. Octave's errors are C++ exceptions, so none may be
// raised in a callback, whose caller is C.
#pragma once

#include "label.h"

#include <octave/oct.h>
#include <switchcl/array.h>
#include <switchcl/image.h>
#include <switchcl/profile.h>

#include <climits>
#include <memory>
#include <string>

namespace switchcl {

// Raises "switchcl: KIND: message", with the identifier switchcl:KIND.
[[noreturn]] void fail(swcl_status kind, const std::string &message);
[[noreturn]] inline void misuse(const std::string &message) { fail(SWCL_ARGUMENT, message); }
[[noreturn]] void refuse(const std::string &what);

void begin_call();
void end_call(swcl_status status, const swcl_error &error);

// Calls a function whose last parameter is the error.
template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
  swcl_error error;
  const labelled unless_in_an_operation("");
  begin_call();
  end_call(function(arguments..., &error), error);
}

inline void release(swcl_device *device) { swcl_device_release(device); }
inline void release(swcl_array *array) { swcl_array_release(array); }
inline void release(swcl_expression *expression) { swcl_expression_release(expression); }
inline void release(swcl_program *program) { swcl_program_release(program); }
inline void release(swcl_kernel *kernel) { swcl_kernel_release(kernel); }
inline void release(swcl_image *image) { swcl_image_release(image); }
inline void release(swcl_sampler *sampler) { swcl_sampler_release(sampler); }
inline void release(swcl_profile *profile) { swcl_profile_release(profile); }
inline void release(swcl_survey *survey) { swcl_survey_free(survey); }

template <class T> std::shared_ptr<T> own(T *object) {
  return {object, [](T *owned) { release(owned); }};
}

// Calls a function whose last parameters are a new object and the error.
template <class T, class Function, class... Arguments>
std::shared_ptr<T> make(Function function, Arguments... arguments) {
  T *object = nullptr;
  call(function, arguments..., &object);
  return own(object);
}

// Runs some of Octave's own code on the caller's arguments. Its complaint becomes one of ours.
template <class Action> auto ask_octave(Action action) {
  try {
    return action();
  } catch (const octave::index_exception &complaint) {
    misuse(complaint.message());
  } catch (const octave::execution_exception &complaint) {
    if (complaint.identifier().rfind("switchcl:", 0) == 0) throw;
    misuse(complaint.message());
  }
}

} // namespace switchcl
