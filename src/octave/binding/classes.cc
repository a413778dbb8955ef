#include "classes.h"

#include "value.h"

#include <octave/ov-complex.h>
#include <octave/ov-cx-mat.h>
#include <octave/ov-flt-complex.h>
#include <octave/ov-flt-cx-mat.h>

namespace switchcl {
namespace {

template <class Host> octave_value unnarrowed(const Host &host) { return host; }

octave_value unnarrowed(const ComplexNDArray &host) {
  if (host.numel() == 1) return {new octave_complex(host(0))};
  return {new octave_complex_matrix(host)};
}

octave_value unnarrowed(const FloatComplexNDArray &host) {
  if (host.numel() == 1) return {new octave_float_complex(host(0))};
  return {new octave_float_complex_matrix(host)};
}

template <class Host> host_array convert(const octave_value &value) {
  const Host host = octave_value_extract<Host>(value);
  return {std::make_shared<Host>(host), host.data(), unnarrowed(host)};
}

template <class Host> octave_value read(const array &from) {
  Host host(from.dims());
  call(swcl_array_read, from.get(), host.fortran_vec(), from.bytes());
  return unnarrowed(host);
}

struct host_class {
  swcl_dtype dtype;
  builtin_type_t builtin;
  host_array (*convert)(const octave_value &);
  octave_value (*read)(const array &);
};

template <class Host> constexpr host_class entry(swcl_dtype dtype, builtin_type_t builtin) {
  return {dtype, builtin, convert<Host>, read<Host>};
}

constexpr host_class classes[] = {
    entry<NDArray>(SWCL_F64, btyp_double),
    entry<FloatNDArray>(SWCL_F32, btyp_float),
    entry<ComplexNDArray>(SWCL_C128, btyp_complex),
    entry<FloatComplexNDArray>(SWCL_C64, btyp_float_complex),
    entry<int8NDArray>(SWCL_I8, btyp_int8),
    entry<int16NDArray>(SWCL_I16, btyp_int16),
    entry<int32NDArray>(SWCL_I32, btyp_int32),
    entry<int64NDArray>(SWCL_I64, btyp_int64),
    entry<uint8NDArray>(SWCL_U8, btyp_uint8),
    entry<uint16NDArray>(SWCL_U16, btyp_uint16),
    entry<uint32NDArray>(SWCL_U32, btyp_uint32),
    entry<uint64NDArray>(SWCL_U64, btyp_uint64),
    entry<boolNDArray>(SWCL_BOOL, btyp_bool),
};

const host_class &class_for(swcl_dtype type) {
  for (const host_class &one : classes)
    if (one.dtype == type) return one;
  fail(SWCL_UNSUPPORTED, std::string("Octave has no class for ") + swcl_dtype_name(type));
}

} // namespace

std::string class_of(swcl_dtype type) { return btyp_class_name[class_for(type).builtin]; }

swcl_dtype dtype_named(const std::string &name) {
  for (const host_class &one : classes)
    if (name == btyp_class_name[one.builtin]) return one.dtype;
  misuse("'" + name + "' is not a numeric class");
}

swcl_dtype dtype_of(const octave_value &value) {
  if (const array *held = array_in(value)) return held->dtype();
  if (value.issparse()) fail(SWCL_UNSUPPORTED, "a gpuArray cannot be sparse; use full first");
  for (const host_class &one : classes)
    if (one.builtin == value.builtin_type()) return one.dtype;
  misuse("expected a numeric or logical array, got a " + value.class_name());
}

host_array on_host(const octave_value &value, swcl_dtype type) {
  return ask_octave([&] { return class_for(type).convert(value); });
}

array upload(const octave_value &value, swcl_dtype type, swcl_device *device) {
  array result(device, type, value.dims());
  call(swcl_array_write, result.get(), on_host(value, type).elements, result.bytes());
  return result;
}

octave_value download(const array &from) {
  const labelled operation("gather");
  return class_for(from.dtype()).read(from);
}

swcl_scalar scalar_of(const octave_value &value, swcl_dtype type) {
  return swcl_scalar_load(type, on_host(value, type).elements);
}

octave_value sample_of(swcl_dtype type, bool scalar) {
  const dim_vector dims = scalar ? dim_vector(1, 1) : dim_vector(2, 2);
  if (is_complex(type)) return on_host(ComplexNDArray(dims, {1, 1}), type).value;
  return on_host(NDArray(dims, 1), type).value;
}

} // namespace switchcl
