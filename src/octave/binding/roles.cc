#include "roles.h"

#include <octave/defaults.h>
#include <octave/file-ops.h>
#include <octave/ov-fcn.h>

#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <sstream>

namespace switchcl {

std::set<std::string> words_in(const char *text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

namespace {

// They ask what a value is, hold it or pass it on. Operators have an attempt of their own, and
// arrayfun and bsxfun may not have one, for it could repeat a function's side effects.
const auto keeping = words_in(
    "__switchcl__ __fieldnames__ __methods__ __parent_classes__ assignin builtin cellfun class "
    "columns deal disp display end eval evalc evalin feval guidata is_dq_string is_function_handle "
    "is_sq_string isa isargout isbool iscell iscellstr ischar iscolumn iscomplex isempty isfield "
    "isfloat isinteger isjava islogical ismatrix isnull isnumeric isobject isreal isrow isscalar "
    "issparse issquare isstring isstruct isvarname isvector length metaclass ndims numel numfields "
    "properties rows setappdata size size_equal sizeof strcmp strcmpi strncmp strncmpi struct "
    "subsasgn subsindex subsref typeinfo "
    "arrayfun bsxfun and ctranspose eq ge gt ldivide le lt minus mldivide mpower mrdivide mtimes "
    "ne not or plus "
    "power rdivide times transpose uminus uplus");

// Built-in functions that leave the work to the value.
const auto mapping = words_in(
    "abs acos acosh angle arg asin asinh atan atanh cbrt ceil conj cos cosh dawson erf erfc "
    "erfcinv erfcx erfi erfinv exp expm1 fix floor gamma gammaln imag isfinite isinf isna isnan "
    "lgamma log log10 log1p log2 real round roundb sign signbit sin sinh sqrt tan tanh "
    "double int16 int32 int64 int8 single uint16 uint32 uint64 uint8");
const auto arranging =
    words_in("all any cellslices full ipermute nnz permute reshape resize squeeze vec");

const auto showing = words_in(
    "addproperty assert audiowrite cell colormap error fdisp fprintf fputs fread freqz_plot fscanf "
    "fseek fwrite get gplot image imagesc imshow imwrite int2str isequal isequaln ishghandle "
    "jsonencode mat2str num2str pause polyout printf puts rats rgbplot set sound soundsc sprintf "
    "spy strftime treeplot warning");

// These lie among the plotting functions, but draw nothing when they are asked for a result.
const auto computing = words_in("contourc cylinder ellipsoid hist isocaps isocolors isonormals "
                                "isosurface meshgrid ndgrid peaks reducevolume rose smooth3 "
                                "sombrero sphere stream2 stream3 surfnorm");

// The signs of the first two's vectors would not be those that the host's LAPACK gives, and the
// third works by the name of a class.
const auto host_only = words_in("null orth swapbytes");

role role_of_topic(const std::string &topic) {
  static const auto shown = words_in("gui io plot");
  static const auto kept = words_in("+matlab help java miscellaneous prefs testfun");
  return shown.count(topic) ? role::shows : kept.count(topic) ? role::keeps : role::tries;
}

// The user's own directories have none.
std::optional<role> find_role(const std::string &directory) {
  namespace fs = std::filesystem;
  const auto real = [](const std::string &name) {
    return fs::path(octave::sys::canonicalize_file_name(name));
  };
  const fs::path octaves = real(octave::config::fcn_file_dir());
  std::error_code ignored;
  for (fs::path at = real(directory); at.has_relative_path(); at = at.parent_path()) {
    if (at.parent_path() == octaves) return role_of_topic(at.filename());
    if (fs::exists(at / "packinfo", ignored))
      return fs::exists(at / "@gpuArray", ignored) ? role::keeps : role::packaged;
  }
  return std::nullopt;
}

std::optional<role> known_role(const std::string &directory) {
  static auto &known = *new std::map<std::string, std::optional<role>>;
  if (directory.empty()) return std::nullopt;
  const auto found = known.find(directory);
  return found != known.end() ? found->second : known[directory] = find_role(directory);
}

} // namespace

bool always_keeps(const std::string &name) { return keeping.count(name); }

bool maps_elements(const std::string &name) { return mapping.count(name); }

role role_of_directory(const std::string &directory) {
  return known_role(directory).value_or(role::keeps);
}

bool is_installed(const std::string &directory) { return known_role(directory).has_value(); }

role role_of(const octave_function &function, int results) {
  const std::string name = function.name();
  if (always_keeps(name)) return role::keeps;
  if (!function.is_user_code()) {
    if (function.is_classdef_meta()) return role::keeps;
    if (showing.count(name) || name.rfind("__go_", 0) == 0) return role::shows;
    return mapping.count(name) || arranging.count(name) ? role::tries : role::falls;
  }
  const role usual = role_of_directory(function.dir_name());
  if (usual == role::keeps && !function.is_system_fcn_file()) return usual;
  if (showing.count(name)) return role::shows;
  if (host_only.count(name)) return role::falls;
  return results > 0 && computing.count(name) ? role::tries : usual;
}

} // namespace switchcl
