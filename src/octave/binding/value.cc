#include "devices.h"
#include "dispatch.h"
#include "fallback.h"
#include "operations.h"
#include "trace.h"

#include <octave/ls-hdf5.h>
#include <octave/ls-oct-binary.h>
#include <octave/ls-oct-text.h>
#include <octave/ov-typeinfo.h>

#include <optional>

namespace switchcl {
namespace {

using subscript_lists = std::list<octave_value_list>;

int array_type_id = -1;
// Each gpuArray holds a share of it, so that they can be counted.
const auto &array_census = *new std::shared_ptr<char>(new char);

class gpu_array : public octave_base_value {
public:
  gpu_array() = default; // for Octave's table of types
  explicit gpu_array(const array &held) : m_array(held) {}

  const array &held() const {
    if (!m_array) refuse("this file format");
    return *m_array;
  }

  void hold(const array &other) { m_array = other; }

  // ---- Value semantics. Copies share their memory, and an assignment copies what is shared.

  octave_base_value *clone() const override { return new gpu_array(*this); }
  octave_base_value *empty_clone() const override {
    return new gpu_array(array(held().device(), type(), {0, 0}));
  }
  // A variable must not keep a large array alive for the sake of a few of its elements.
  void maybe_economize() override {
    if (m_array && m_array->is_part()) m_array = m_array->copy();
  }

  // ---- What it is. builtin_type() stays unknown, so Octave dispatches on class_name().

  int type_id() const override { return array_type_id; }
  std::string type_name() const override { return "gpuArray"; }
  std::string class_name() const override {
    if (m_array && passes_for_host("class")) return class_of(type());
    update_dispatch();
    return "gpuArray";
  }
  bool is_defined() const override { return true; }
  bool is_constant() const override { return true; }
  bool is_matrix_type() const override { return true; }
  // Brackets call horzcat only for an object.
  bool isobject() const override { return !passes_for_host("isobject"); }
  bool is_real_matrix() const override { return passes_for_matrix() && isreal(); }
  bool is_complex_matrix() const override { return passes_for_matrix() && iscomplex(); }
  // Octave's own functions choose their tolerances and result classes by isa (x, "single").
  bool is_instance_of(const std::string &name) const override { return name == class_of(type()); }
  bool isnumeric() const override { return !islogical(); }
  bool islogical() const override { return type() == SWCL_BOOL; }
  bool isinteger() const override { return is_integer(type()); }
  bool isfloat() const override { return is_float(type()); }
  bool is_single_type() const override { return is_single(type()); }
  bool is_double_type() const override { return is_double(type()); }
  bool iscomplex() const override { return is_complex(type()); }
  bool isreal() const override { return !iscomplex(); }
  dim_vector dims() const override { return held().dims(); }
  size_t byte_size() const override { return held().bytes(); }

  // ---- Indexing

  octave_value do_index_op(const octave_value_list &subscripts, bool) override {
    const labelled operation("subsref");
    return attempt(
        "indexing", [&] { return ovl(index(held(), subscripts)); },
        [&] {
          const octave_value part = download(held()).index_op(gathered(subscripts));
          return uploaded(ovl(part), held().device());
        })(0);
  }
  octave_value subsref(const std::string &kinds, const subscript_lists &lists) override {
    if (kinds[0] != '(') misuse("a gpuArray cannot be indexed with " + kinds.substr(0, 1));
    return do_index_op(lists.front(), false).next_subsref(kinds, lists);
  }
  octave_value_list subsref(const std::string &kinds, const subscript_lists &lists, int) override {
    return subsref(kinds, lists);
  }
  octave_value subsref(const std::string &kinds, const subscript_lists &lists, bool) override {
    return subsref(kinds, lists);
  }
  octave_value subsasgn(const std::string &kinds, const subscript_lists &lists,
                        const octave_value &value) override {
    if (kinds != "(" && isempty()) // it may become a cell or a struct
      return download(held()).assign(octave_value::op_asn_eq, kinds, lists, value);
    if (kinds != "(") misuse("an assignment to a gpuArray takes one pair of parentheses");
    const labelled operation("subsasgn");
    return attempt(
        "assignment", [&] { return ovl(switchcl::assign(held(), lists.front(), value)); },
        [&] {
          octave_value all = download(held());
          all.assign(octave_value::op_asn_eq, "(", {gathered(lists.front())}, gathered(value));
          return uploaded(ovl(all), device_of(ovl(self(), value)));
        })(0);
  }

  // ---- Where Octave needs elements on the host: in `if`, as a size or subscript, in H(i) = G.

  bool is_true() const override {
    if (held().is_stand_in()) return traced_truth(held());
    return ask_octave([&] { return download(held()).is_true(); });
  }
  octave::idx_vector index_vector(bool require_integers) const override {
    return download(held()).index_vector(require_integers);
  }
  type_conv_info numeric_conversion_function() const override {
    const auto convert = [](const octave_base_value &value) {
      if (value.numel() > 1 && in_library_code()) report_fallback(running_function());
      return download(static_cast<const gpu_array &>(value).held()).clone();
    };
    return {convert, sample_of(type(), numel() == 1).type_id()};
  }

  // ---- Octave's functions that ask the value itself

  octave_value map(unary_mapper_t mapper) const override {
    const std::string name = get_umap_name(mapper);
    return unary(mapper == umap_signum ? "sign" : mapper == umap_angle ? "arg" : name, self());
  }
  octave_value all(int dimension) const override { return along("all", dimension); }
  octave_value any(int dimension) const override { return along("any", dimension); }
  octave_idx_type nnz() const override { return count_nonzero(self()); }
  octave_value full_value() const override { return self(); }
  octave_value reshape(const dim_vector &to) const override {
    return switchcl::reshape(held(), to);
  }
  octave_value resize(const dim_vector &to, bool) const override {
    return switchcl::resize(held(), to);
  }
  octave_value squeeze() const override { return switchcl::squeeze(held()); }
  octave_value permute(const Array<int> &order, bool inverse) const override {
    return switchcl::permute(held(), order, inverse);
  }

  octave_value as_double() const override { return cast(self(), SWCL_F64); }
  octave_value as_single() const override { return cast(self(), SWCL_F32); }
#define INTEGER(name, dtype)                                                                       \
  octave_value as_##name() const override { return cast(self(), dtype); }                          \
  bool is_##name##_type() const override { return type() == (dtype); }                             \
  name##NDArray name##_array_value() const override { return for_caller().name##_array_value(); }  \
  octave_##name name##_scalar_value() const override { return for_caller().name##_scalar_value(); }
  INTEGER(int8, SWCL_I8)
  INTEGER(int16, SWCL_I16)
  INTEGER(int32, SWCL_I32)
  INTEGER(int64, SWCL_I64)
  INTEGER(uint8, SWCL_U8)
  INTEGER(uint16, SWCL_U16)
  INTEGER(uint32, SWCL_U32)
  INTEGER(uint64, SWCL_U64)

  // ---- For sizes, and for compiled code that gets a gpuArray from a cell or from a callback

#define ON_HOST(Result, method)                                                                    \
  Result method(bool force) const override { return for_caller().method(force); }
  ON_HOST(double, double_value)
  ON_HOST(float, float_value)
  ON_HOST(bool, bool_value)
  ON_HOST(Complex, complex_value)
  ON_HOST(FloatComplex, float_complex_value)
  ON_HOST(Matrix, matrix_value)
  ON_HOST(FloatMatrix, float_matrix_value)
  ON_HOST(ComplexMatrix, complex_matrix_value)
  ON_HOST(FloatComplexMatrix, float_complex_matrix_value)
  ON_HOST(boolMatrix, bool_matrix_value)
  ON_HOST(NDArray, array_value)
  ON_HOST(FloatNDArray, float_array_value)
  ON_HOST(ComplexNDArray, complex_array_value)
  ON_HOST(FloatComplexNDArray, float_complex_array_value)
  ON_HOST(boolNDArray, bool_array_value)
  ON_HOST(charNDArray, char_array_value)
  ON_HOST(SparseMatrix, sparse_matrix_value)
  ON_HOST(SparseComplexMatrix, sparse_complex_matrix_value)
  octave_value convert_to_str_internal(bool pad, bool force, char quote) const override {
    return for_caller().convert_to_str_internal(pad, force, quote);
  }

  // ---- Only `builtin` leads to these.

#define REFUSED(Result, method, ...)                                                               \
  Result method(__VA_ARGS__) const override { refuse("the built-in " + running_function()); }
  REFUSED(octave_map, map_value)
  REFUSED(octave_value, diag, octave_idx_type)
  REFUSED(octave_value, diag, octave_idx_type, octave_idx_type)
  REFUSED(octave_value, sort, octave_idx_type, sortmode)
  REFUSED(octave_value, sort, Array<octave_idx_type> &, octave_idx_type, sortmode)
  REFUSED(sortmode, issorted, sortmode)
  REFUSED(Array<octave_idx_type>, sort_rows_idx, sortmode)
  REFUSED(MatrixType, matrix_type)

  // ---- In a file it is a host array within a gpuArray, which loads on the device in use.

  bool save_ascii(std::ostream &out) override {
    return save_text_data(out, download(held()), "elements", false, 0);
  }
  bool save_binary(std::ostream &out, bool as_floats) override {
    return save_binary_data(out, download(held()), "elements", "", false, as_floats);
  }
  bool save_hdf5(octave_hdf5_id group, const char *name, bool as_floats) override {
    return add_hdf5_data(group, download(held()), name, "", false, as_floats);
  }
  bool load_hdf5(octave_hdf5_id group, const char *name) override {
    hdf5_callback_data elements;
    return hdf5_read_next_data(group, name, &elements) > 0 && load(elements.tc);
  }
  bool load_ascii(std::istream &in) override {
    octave_value elements;
    bool global = false;
    read_text_data(in, "", global, elements, 0);
    return load(elements);
  }
  bool load_binary(std::istream &in, bool swap, octave::mach_info::float_format format) override {
    octave_value elements;
    bool global = false;
    std::string help;
    read_binary_data(in, swap, format, "", global, elements, help);
    return load(elements);
  }

  // ---- Display: a heading, and then what the host would show

  bool print_name_tag(std::ostream &out, const std::string &name) const override {
    indent(out);
    out << name << " =";
    newline(out);
    newline(out);
    indent(out);
    out << "  " << dims().str() << (iscomplex() ? " complex " : " ") << class_of(type())
        << " gpuArray on " << swcl_device_describe(held().device())->label;
    newline(out);
    newline(out);
    return true;
  }
  void print(std::ostream &out, bool as_input) override { download(held()).print(out, as_input); }
  void print_raw(std::ostream &out, bool as_input) const override {
    download(held()).print_raw(out, as_input);
  }

private:
  swcl_dtype type() const { return held().dtype(); }
  octave_value self() const { return value_of(held()); }
  octave_value for_caller() const { return gathered_for_caller(self()); }
  // MATLAB's file formats have no place for another type, so they get an ordinary array.
  static bool is_being_saved() { return running_function() == "save"; }
  // quadcc takes nothing else from an integrand.
  static bool passes_for_matrix() { return is_being_saved() || running_function() == "quadcc"; }
  // Octave's own code says such things as zeros (n, class (x)), and means the elements' class.
  static bool passes_for_host(const char *asker) {
    return is_being_saved() || (running_function() == asker && in_library_code());
  }
  bool load(const octave_value &elements) {
    if (elements.is_defined()) m_array = upload(elements, dtype_of(elements), current_device());
    return elements.is_defined();
  }
  octave_value along(const std::string &name, int dimension) const {
    return reduce(name, dimension < 0 ? ovl(self()) : ovl(self(), dimension + 1), 1)(0);
  }

  std::optional<array> m_array;
  std::shared_ptr<char> m_counted = array_census;
};

} // namespace

int register_array_type(octave::type_info &types) {
  return array_type_id = types.register_type("gpuArray", "gpuArray", octave_value(new gpu_array));
}

// One share is the census's own, and one that of the value in Octave's table of types.
bool arrays_exist() { return array_census.use_count() > 2; }

octave_value value_of(const array &held) { return {new gpu_array(held)}; }

void replace(octave_base_value &value, const array &held) {
  static_cast<gpu_array &>(value).hold(held);
}

const array *array_in(const octave_value &value) {
  if (value.type_id() != array_type_id || array_type_id < 0) return nullptr;
  return &static_cast<const gpu_array &>(value.get_rep()).held();
}

} // namespace switchcl
