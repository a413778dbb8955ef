// Octave has no hook for a missing method. But it looks for a method first in a classdef of the
// same name, then in @gpuArray, and then in the parent classes. So two classdefs are made here:
// gpuArray, with an entry for each method, and a parent with one for each of Octave's functions.
// Calls without a gpuArray never look at either.
#include "dispatch.h"

#include "fallback.h"
#include "roles.h"

#include <octave/cdef-manager.h>
#include <octave/interpreter.h>
#include <octave/load-path.h>
#include <octave/oct-env.h>
#include <octave/oct-string.h>
#include <octave/ov-usr-fcn.h>
#include <octave/parse.h>
#include <octave/pt-eval.h>

#include <map>
#include <set>

namespace switchcl {
namespace {

octave::interpreter &interpreter() { return *octave::interpreter::the_interpreter(); }

// Never destroyed, for Octave's values must not outlive the interpreter's end.
struct dispatch_tables {
  std::map<std::string, method::body> compiled;
  std::map<std::string, octave_value> files; // of @gpuArray; undefined until first called
  std::set<std::string> methods, functions;  // the entries that have been made
  std::string path;                          // when they were
};

dispatch_tables &tables() {
  static auto &all = *new dispatch_tables;
  return all;
}

bool has_handle(const octave_value_list &arguments) {
  for (octave_idx_type i = 0; i < arguments.length(); i++)
    if (arguments(i).is_function_handle() || arguments(i).is_inline_function()) return true;
  return false;
}

// In [~, i] = f (G) the tildes are meant for f, and not for the first function that it calls.
octave_value_list call_compiled(const method::body &run, const octave_value_list &arguments,
                                int results) {
  octave::tree_evaluator &evaluator = interpreter().get_evaluator();
  const auto *outputs = evaluator.lvalue_list();
  const octave::unwind_action restore([&] { evaluator.set_lvalue_list(outputs); });
  evaluator.set_lvalue_list(nullptr);
  return run(arguments, results);
}

octave_value method_file(const std::string &name) {
  octave_value &function = tables().files.at(name);
  if (function.is_undefined()) {
    std::string directory;
    const std::string file = interpreter().get_load_path().find_method("gpuArray", name, directory);
    function = octave::load_fcn_from_file(file, directory, "gpuArray");
  }
  return function;
}

octave_value_list call_method(const std::string &name, const octave_value_list &arguments,
                              int results) {
  const auto compiled = tables().compiled.find(name);
  const work run = [&] {
    if (compiled != tables().compiled.end())
      return call_compiled(compiled->second, arguments, results);
    return octave::feval(method_file(name), arguments, results);
  };
  if (!tables().functions.count(name)) return run(); // the host has nothing to offer
  const work instead = [&] { return run_on_host(name, arguments, results); };
  if (all_are_empty(arguments)) return attempt_quietly(run, instead);
  return (has_handle(arguments) ? attempt_in_full : attempt)(name, run, instead);
}

// A graphics object may keep a gpuArray for the user.
octave_value_list gathered_to_show(octave_value_list arguments) {
  for (octave_idx_type i = 0; i < arguments.length(); i++) {
    const octave_value before = i > 0 ? arguments(i - 1) : octave_value();
    if (!before.is_string() || before.rows() != 1 ||
        !octave::string::strcmpi(before.string_value(), "userdata"))
      arguments(i) = gathered_deeply(arguments(i));
  }
  return arguments;
}

class dispatch_entry : public octave_function {
public:
  explicit dispatch_entry(const std::string &name) : octave_function(name) {}

  octave_function *function_value(bool) override { return this; }
  octave_value_list execute(octave::tree_evaluator &, int results,
                            const octave_value_list &arguments) override {
    const labelled operation(name());
    const bool is_method = tables().compiled.count(name()) || tables().files.count(name());
    return (is_method ? call_method : call_function)(name(), arguments, results);
  }
};

void add_entry(const char *class_name, std::set<std::string> &made, const std::string &name) {
  if (!made.insert(name).second) return;
  octave::cdef_manager &classes = interpreter().get_cdef_manager();
  octave::cdef_class owner = classes.find_class(class_name, false, false);
  if (!owner.ok()) owner = classes.make_class(class_name);
  owner.install_method(classes.make_method(owner, name, octave_value(new dispatch_entry(name))));
}

constexpr const char *parent_class = "__gpuArray_on_host__";

void add_function(const std::string &name) {
  if (!always_keeps(name)) add_entry(parent_class, tables().functions, name);
}

// The user's own .m files get no entry, so nothing comes between them and their callers.
void add_directory(const std::string &directory) {
  const bool all = role_of_directory(directory) != role::keeps;
  const string_vector files = interpreter().get_load_path().files(directory);
  for (octave_idx_type i = 0; i < files.numel(); i++) {
    const size_t dot = files(i).rfind('.');
    if (all || files(i).substr(dot + 1) != "m") add_function(files(i).substr(0, dot));
  }
}

// builtin ("sum", G) looks for no method, and the built-in function knows only host arrays.
octave_value_list call_built_in(const octave_value_list &arguments, int results) {
  const std::string name = arguments(0).is_string() ? arguments(0).string_value() : "";
  const octave_value function = interpreter().get_symbol_table().builtin_find(name);
  if (name == "cat" || function.is_undefined() ||
      role_of(*function.function_value(), results) != role::falls)
    return call_function("builtin", arguments, results);
  report_fallback(name);
  return run_on_host("builtin", arguments, results);
}

const method built_in_method("builtin", call_built_in);

} // namespace

method::method(const std::string &name, const body &run) { tables().compiled[name] = run; }

octave_value_list call_function(const std::string &name, const octave_value_list &arguments,
                                int results) {
  // The user may have hidden Octave's function since its entry was made.
  const octave_value function = interpreter().get_symbol_table().find_function(name);
  if (function.is_undefined())
    error_with_id("Octave:undefined-function", "'%s' undefined", name.c_str());
  const work run = [&] { return octave::feval(function, arguments, results); };
  const work instead = [&] { return run_on_host(name, arguments, results); };
  switch (role_of(*function.function_value(), results)) {
  case role::keeps: return run();
  case role::tries: {
    if (all_are_empty(arguments) && function.is_user_code()) return instead();
    // Such a function may collect its result in a host array. A test's answer is better left there.
    const bool upload = function.is_user_code() && name.rfind("is", 0) != 0 && !in_library_code();
    const work finished = [&] { return upload ? uploaded(run(), device_of(arguments)) : run(); };
    return (has_handle(arguments) ? attempt_in_full : attempt)(name, finished, instead);
  }
  case role::packaged: return attempt_in_full(name, run, instead);
  case role::shows: return octave::feval(function, gathered_to_show(arguments), results);
  default: return fall_back(name, arguments, results);
  }
}

void update_dispatch() {
  octave::load_path &path = interpreter().get_load_path();
  const std::string now = octave::sys::env::get_current_directory() + path.path();
  if (now == tables().path) return;
  if (tables().path.empty()) {
    octave::symbol_table &symbols = interpreter().get_symbol_table();
    symbols.add_to_parent_map("gpuArray", {parent_class});
    for (const std::string &name : symbols.built_in_function_names()) add_function(name);
    for (const char *name : {"assert", "cast", "swapbytes"})
      add_function(name); // unlike their neighbours
    // 0.1.0 had these as methods, so `ismethod` must go on finding them.
    for (const std::string &name : words_in("fprintf isequal mat2str num2str printf sprintf"))
      add_entry("gpuArray", tables().methods, name);
  }
  tables().path = now;
  for (const std::string &directory : path.dir_list()) add_directory(directory);
  for (const std::string &name : interpreter().autoloaded_functions()) add_function(name);
  tables().files.clear();
  for (const std::string &name : path.methods("gpuArray")) tables().files[name] = octave_value();
  for (const auto &[name, run] : tables().compiled) add_entry("gpuArray", tables().methods, name);
  for (const auto &[name, file] : tables().files) add_entry("gpuArray", tables().methods, name);
}

std::string running_function() {
  const octave_function *function = interpreter().get_evaluator().current_function();
  return function ? function->name() : "";
}

bool in_library_code() {
  const octave_user_code *code = interpreter().get_evaluator().current_user_code();
  return code && role_of_directory(code->dir_name()) != role::keeps;
}

octave_value gathered_for_caller(const octave_value &value) {
  const octave_function *function = interpreter().get_evaluator().current_function();
  if (function && !function->is_user_code() && value.numel() > 1) {
    const std::string name = function->name();
    const bool is_size = name == "reshape" || name == "permute" || name == "ipermute";
    const role its = role_of(*function, 1);
    if (its != role::keeps && its != role::shows && !is_size && name != "save")
      report_fallback(name);
  }
  return gathered(value);
}

} // namespace switchcl
