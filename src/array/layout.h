// Arithmetic on shapes and strides. Layouts are checked when they are made, so none of it
// overflows.
#pragma once

#include "array/dtype.h"

// A row-major layout at offset 0, for a shape that swcl_shape_bytes accepts.
swcl_layout swcl_layout_dense(swcl_dtype dtype, size_t rank, const int64_t *shape);

// With its last two dimensions swapped. It must have two.
swcl_layout swcl_layout_transposed(const swcl_layout *layout);

// Refuses a layout that reaches outside `size` bytes of memory.
swcl_status swcl_layout_check(const swcl_layout *layout, size_t size, swcl_error *error);

int64_t swcl_layout_count(const swcl_layout *layout);
static inline size_t swcl_layout_bytes(const swcl_layout *layout) {
  return (size_t)swcl_layout_count(layout) * swcl_dtypes[layout->dtype].size;
}
// The byte of its memory at which its first element starts.
static inline size_t swcl_layout_origin(const swcl_layout *layout) {
  return (size_t)layout->offset * swcl_dtypes[layout->dtype].size;
}

// Whether its elements lie side by side in row-major order.
bool swcl_layout_is_dense(const swcl_layout *layout);
// Whether two indices may name one element, which makes it unsafe to write.
bool swcl_layout_may_repeat(const swcl_layout *layout);
// Whether two layouts on one memory may share a byte.
bool swcl_layouts_may_meet(const swcl_layout *a, const swcl_layout *b);
bool swcl_same_shape(const swcl_layout *a, const swcl_layout *b);

// "3x4"; "scalar" for rank 0.
typedef struct {
  char text[SWCL_MAX_RANK * 21];
} swcl_shape_text;
swcl_shape_text swcl_shape_format(size_t rank, const int64_t *shape);
#define SWCL_SHAPE(layout) (swcl_shape_format((layout)->rank, (layout)->shape).text)
