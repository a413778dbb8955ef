// Elements at any positions. The library has only views, so this is a kernel of the binding's own.
#include "operations.h"

#include <map>

namespace switchcl {
namespace {

// Element i goes from from[at[i]] to to[i]; or if `puts`, from from[i * step] to to[at[i]].
constexpr char mover_source[] = R"(
kernel void move(global void *to, global const void *from, global const long *at, long count,
                 int puts, long step) {
  long i = get_global_id(0);
  if (i >= count || at[i] < 0) return;
  ELEMENT element = ((global const ELEMENT *)from)[puts ? i * step : at[i]];
  ((global ELEMENT *)to)[puts ? at[i] : i] = element;
})";

// A kernel keeps its device alive, so no other device gets the address that is its key.
swcl_kernel *mover_for(swcl_device *device, size_t element_size) {
  static auto &known =
      *new std::map<std::pair<swcl_device *, size_t>, std::shared_ptr<swcl_kernel>>;
  static const std::map<size_t, const char *> elements = {
      {1, "uchar"}, {2, "ushort"}, {4, "uint"}, {8, "ulong"}, {16, "ulong2"}};
  std::shared_ptr<swcl_kernel> &kernel = known[{device, element_size}];
  if (kernel) return kernel.get();
  const swcl_define defines[] = {{"ELEMENT", elements.at(element_size), {}}, {}};
  swcl_build_options options = {};
  options.defines = defines;
  const auto program = make<swcl_program>(swcl_program_build, device, mover_source,
                                          sizeof mover_source - 1, &options);
  kernel = make<swcl_kernel>(swcl_kernel_create, program.get(), "move");
  return kernel.get();
}

swcl_argument whole_number(int64_t value) {
  return {swcl_argument::SWCL_ARG_SCALAR, nullptr, {swcl_scalar::SWCL_SIGNED, 0, 0, value}, {}, 0};
}

swcl_argument memory_of(const array &held) {
  return {swcl_argument::SWCL_ARG_ARRAY, held.get(), {}, nullptr, 0};
}

void move_elements(const array &to, const array &from, const int64NDArray &positions, bool puts) {
  const octave_idx_type count = positions.numel();
  if (count == 0) return;
  const array at = upload(positions.as_column(), SWCL_I64, to.device()), source = from.plain();
  swcl_kernel *kernel = mover_for(to.device(), swcl_dtype_size(to.dtype()));
  // One size of group for all counts, since PoCL compiles anew for each.
  const size_t group = std::min<size_t>(64, swcl_kernel_describe(kernel)->max_group_size);
  const swcl_range range = {1, {(count + group - 1) / group * group}, {group}, {}};
  const swcl_argument arguments[] = {memory_of(to),      memory_of(source),
                                     memory_of(at),      whole_number(count),
                                     whole_number(puts), whole_number(from.numel() > 1)};
  call(swcl_kernel_launch, kernel, &range, arguments, std::size(arguments), nullptr);
}

} // namespace

int64NDArray count_up(const dim_vector &dims) {
  int64NDArray positions(dims);
  for (octave_idx_type i = 0; i < positions.numel(); i++) positions.xelem(i) = i;
  return positions;
}

array take(const array &from, const int64NDArray &positions) {
  array result(from.device(), from.dtype(), positions.dims());
  move_elements(result, from, positions, false);
  return result;
}

void put(const array &to, int64NDArray positions, const array &from) {
  std::vector<bool> taken(to.numel());
  for (octave_idx_type i = positions.numel(); i-- > 0;) {
    const int64_t position = positions(i).value();
    if (taken[position]) positions(i) = -1;
    taken[position] = true;
  }
  move_elements(to, from, positions, true);
}

} // namespace switchcl
