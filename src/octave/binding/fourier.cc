// Fourier transforms. That of a real array is exactly conjugate-symmetric, and that of such an
// array is real, so ifft (fft (x)) is real whatever the rounding.
#include "bridge.h"
#include "dispatch.h"
#include "evaluate.h"
#include "own_kernels.h"
#include "scatter.h"

#include <numeric>

namespace switchcl {
namespace {

// A work-item takes `run` neighbours in one column. `axes` has a bit for each dimension that is
// transformed, and along those the mirror image of the index i is -i, modulo the size.
constexpr const char *mirror_kernels = R"(
#define GEOMETRY uint8 sizes, uint axes, uint run
#if COMPLEX
#define PAIR(z) (z)
#else
#define PAIR(x) ((R2)((x), 0))
#endif
#define JOIN(a, b) a##b
#define VECTOR(type) JOIN(type, 2)
#define R2 VECTOR(R)

typedef struct {
  uint first, end, column, mirror;
} share;

uint mirrored(uint i, uint size, uint axes) { return (axes & 1) && i ? size - i : i; }

share share_of(GEOMETRY) {
  uint size[8], runs = (sizes.s0 + run - 1) / run, id = get_global_id(0);
  vstore8(sizes, 0, size);
  share s = {id % runs * run, 0, id / runs, 0};
  uint rest = s.column;
  for (uint d = 1, stride = 1; d < 8 && rest; stride *= size[d], rest /= size[d], d++)
    s.mirror += stride * mirrored(rest % size[d], size[d], axes >> d);
  if (!rest) s.end = min(s.first + run, sizes.s0);
  return s;
}

kernel void inspect(global const T *x, global int *found, GEOMETRY) {
  share s = share_of(sizes, axes, run);
  int asymmetric = 0, not_finite = 0;
  for (uint i = s.first; i < s.end; i++) {
    R2 z = PAIR(x[s.column * sizes.s0 + i]);
    R2 image = PAIR(x[s.mirror * sizes.s0 + mirrored(i, sizes.s0, axes)]);
    asymmetric |= isnotequal(z.x, image.x) | isnotequal(z.y, -image.y);
    not_finite |= !(isfinite(z.x) & isfinite(z.y));
  }
  if (asymmetric) found[0] = 1;
  if (not_finite) found[1] = 1;
}

// The whole transform of a real array, from the part that has the first half of each column.
kernel void unfold(global R2 *whole, global const R2 *part, uint inverse, uint count, GEOMETRY) {
  share s = share_of(sizes, axes, run);
  uint kept = sizes.s0 / 2 + 1;
  for (uint i = s.first; i < s.end; i++) {
    uint j = mirrored(i, sizes.s0, 1), own = i < j || (i == j && s.column <= s.mirror);
    R2 z = part[own ? s.column * kept + i : s.mirror * kept + j];
    z.y = i == j && s.column == s.mirror ? 0 : own == inverse ? -z.y : z.y;
    whole[s.column * sizes.s0 + i] = inverse ? z / (R)count : z;
  }
}
)";

constexpr octave_idx_type most_transformed = 1 << 30; // the library's limit, which fits a uint

// A plain array whose dimensions are all longer than 1, and those to transform, counted from 1.
struct sampled {
  array x;
  RowVector axes;

  RowVector lengths() const {
    RowVector lengths(axes.numel());
    for (octave_idx_type i = 0; i < axes.numel(); i++)
      lengths(i) = static_cast<double>(x.dims()(static_cast<int>(axes(i)) - 1));
    return lengths;
  }

  array through(const char *operation, const array &from) const {
    return *array_in(operate(operation, ovl(value_of(from), "axes", axes, "n", lengths()))(0));
  }

  void launch(const char *kernel, std::vector<kernel_operand> operands) const {
    const dim_vector dims = x.dims().redim(SWCL_MAX_RANK);
    std::vector<int64_t> sizes(SWCL_MAX_RANK);
    for (int i = 0; i < SWCL_MAX_RANK; i++) sizes[i] = dims(i);
    int64_t bits = 0;
    for (octave_idx_type i = 0; i < axes.numel(); i++) bits |= 1 << (static_cast<int>(axes(i)) - 1);
    // A GPU wants neighbouring work-items to read neighbouring elements.
    const int64_t run = swcl_device_describe(x.device())->info.type == std::string("gpu") ? 1 : 128;
    operands.insert(operands.end(), {sizes, bits, run});
    run_own_kernel(mirror_kernels, kernel, x.numel() / dims(0) * ((dims(0) + run - 1) / run),
                   operands);
  }
};

// Where a transform has infinities and NaNs depends on its algorithm, so those are refused.
bool is_symmetric(const sampled &signal) {
  const array found = upload(Matrix(2, 1, 0), SWCL_I32, signal.x.device());
  signal.launch("inspect", {signal.x, found});
  const NDArray flags = download(found).array_value();
  if (flags(1) != 0) refuse("the Fourier transform of an array that is not finite");
  return flags(0) == 0;
}

array transform_reals(const sampled &signal, bool inverse) {
  const array &x = signal.x;
  if (signal.axes(0) != 1) { // then it is the only axis
    std::vector<size_t> order(x.dims().ndims());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[0], order[static_cast<size_t>(signal.axes(0)) - 1]);
    return transform_reals({x.permuted(order), RowVector(1, 1)}, inverse).permuted(order);
  }
  array whole(x.device(), float_like(x.dtype(), true), x.dims());
  const auto count = static_cast<int64_t>(Matrix(signal.lengths()).prod(1)(0));
  signal.launch("unfold", {whole, signal.through("rfft", x).plain(), int64_t{inverse}, count});
  return whole;
}

array transform_sampled(const sampled &signal, bool inverse) {
  const array &x = signal.x;
  const bool symmetric = is_symmetric(signal), complex = is_complex(x.dtype());
  if (symmetric && complex && inverse) return signal.through("irfft", x);
  array result =
      complex ? signal.through(inverse ? "ifft" : "fft", x) : transform_reals(signal, inverse);
  if (!symmetric) return result;
  return evaluate("real(x)", {{value_of(result), result.dtype()}});
}

// __fourier__ (X, SIZE, DIMENSIONS, INVERSE) brings X to that size, and transforms it along
// DIMENSIONS, which are one, or the first few.
octave_value_list fourier(const octave_value_list &arguments, int) {
  if (arguments.length() != 4) misuse("__fourier__ is private");
  const octave_value &x = arguments(0);
  const Array<octave_idx_type> sizes = arguments(1).octave_idx_type_vector_value();
  const Array<int> wanted = arguments(2).int_vector_value();
  dim_vector dims = dim_vector(1, 1).redim(static_cast<int>(sizes.numel())), longer = {1, 1};
  RowVector axes;
  for (int i = 0, rank = 0; i < sizes.numel(); i++) {
    dims(i) = sizes(i);
    if (dims(i) == 1) continue;
    longer.resize(std::max(++rank, 2), 1);
    longer(rank - 1) = dims(i);
    if (std::count(wanted.data(), wanted.data() + wanted.numel(), i + 1))
      axes.resize(axes.numel() + 1, rank);
  }
  dims.chop_trailing_singletons();
  if (dims.safe_numel() > most_transformed) refuse("a Fourier transform of so many elements");
  const swcl_dtype type = float_like(dtype_of(x), x.iscomplex());
  const array signal = cut_or_padded(converted(x, type, device_of(ovl(x))), dims);
  if (axes.isempty()) return ovl(result_of(signal));
  const array result =
      transform_sampled({signal.reshaped(longer).plain(), axes}, arguments(3).is_true());
  return ovl(value_of(result.reshaped(dims)));
}

const method fourier_method("__fourier__", fourier);

} // namespace
} // namespace switchcl
