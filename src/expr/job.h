// One launch of a generated kernel: a typed expression, its arrays, two loops and a template.
//
// A kernel is specialised for the types, the ranks of the loops, and whether each array's innermost
// fast stride is 0, 1 or something else. Sizes, offsets, other strides and the host's numbers reach
// it as `words`, one struct passed by value.
#pragma once

#include "base/text.h"
#include "expr/loop.h"
#include "expr/numbers.h"
#include "expr/typing.h"
#include "program/grid.h"

#include <string.h>

// How a device likes its work cut up. A tile is what one work-group covers in one step.
typedef struct {
  bool serial;   // one work-item loops over a tile, for a CPU's compiler to vectorise
  bool lockstep; // lanes run side by side: barriers are cheap, and scattered loads dear
} swcl_style;
// See kernels/scalar.cl. A job has SWCL_LANES lanes, unless its kernel cannot run with so many.
enum { SWCL_LANES = 256, SWCL_PACK = 4, SWCL_TEMPLATE_WORDS = 6 };
// A CPU prefetches only along a run of memory, and so wants pages of each row at a time.
enum { SWCL_BROAD_LANES = 4096 };

swcl_style swcl_style_of(const swcl_device *device);

typedef struct {
  const char *name;     // of its kernel
  const char *parts[3]; // of its source; known by address. See source.c for those with folds
  const char *defines;
  bool packed;        // it may use fetch_pack and store_pack
  size_t local_bytes; // that it declares for each lane, at most
  bool broad;         // its lanes cross a matrix, and on a CPU there are SWCL_BROAD_LANES of them
  const char *fold;   // the name of the reduction that it makes, for messages; or NULL
} swcl_template;

typedef struct {
  swcl_device *device;
  swcl_typing typing;
  swcl_array arrays[SWCL_MAX_OPERANDS]; // by variable, broadcast; no buffer for any other kind
  swcl_loop slow, fast;                 // neighbouring lanes take neighbouring steps of `fast`
  swcl_template template;
  int64_t sizes[SWCL_TEMPLATE_WORDS]; // for the template, as its first words
  int64_t lanes;                      // a power of two; these two are swcl_job_prepare's
  swcl_library_kernel *kernel;
} swcl_job;

// How many elements of each input a parallel lane loads before it uses the first.
int swcl_job_items(const swcl_job *job);
// Whether a lane can move SWCL_PACK neighbours of each array at once, and would gain by it.
bool swcl_job_can_pack(const swcl_job *job);

// Finds the kernel for the loops and the template, building it if it is new.
swcl_status swcl_job_prepare(swcl_job *job, swcl_error *error);
// Queues `groups` work-groups, which take `elements` steps of the loops in all. `extras` are the
// buffers that the template declares after PARAMETERS.
swcl_status swcl_job_run(const swcl_job *job, int64_t groups, int64_t elements,
                         const cl_mem *extras, size_t count, swcl_error *error);

#define SWCL_SET_SIZES(job, ...)                                                                   \
  memcpy((job)->sizes, (int64_t[SWCL_TEMPLATE_WORDS]){__VA_ARGS__}, sizeof(job)->sizes)

static inline int64_t swcl_pieces(int64_t count, int64_t size) {
  return count / size + (count % size != 0);
}

// ---- What launch.c and source.c agree on

// After the template's, words hold the numbers that are passed in, by node and then by type; then
// the sizes of the slow and the fast dimensions; then for each array its offset and its strides in
// that order. This gives the first word of a node's number; past the last node, that of the sizes.
size_t swcl_number_word(const swcl_typing *typing, size_t node, swcl_dtype dtype);
// 0, 1, or 2 for any other stride.
int swcl_stride_class(const swcl_job *job, size_t variable);

swcl_status swcl_job_source(const swcl_job *job, swcl_text *source, swcl_error *error);
// The part of that which is the body of `compute`; see statements.c.
swcl_status swcl_job_statements(const swcl_typing *typing, swcl_text *source, swcl_error *error);
// The body of a fold's `term`, with the nodes that swcl_expression_needs marks for its operand.
swcl_status swcl_job_term(const swcl_typing *typing, size_t fold, const bool *needed,
                          swcl_text *source, swcl_error *error);
// How OpenCL C spells the type that values of `dtype` are computed in.
static inline const char *swcl_c_type(swcl_dtype dtype) {
  return swcl_dtypes[swcl_working(dtype)].c_name;
}
