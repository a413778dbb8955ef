#include "linalg/dense.h"

#include "base/embed.h"

#include <stdio.h>
#include <string.h>

SWCL_EMBED(dense_source, "linalg/kernels/dense.cl");

swcl_array swcl_as_matrices(const swcl_array *array, const bool present[3]) {
  const swcl_layout *from = &array->layout;
  swcl_array result = {array->buffer, {from->dtype, 3, {1, 1, 1}, {0, 1, 1}, from->offset}};
  for (size_t i = 0, next = 0; i < 3; i++) {
    if (!present[i]) continue;
    result.layout.shape[i] = from->shape[next];
    result.layout.strides[i] = from->strides[next++];
  }
  return result;
}

swcl_array swcl_block(const swcl_array *matrix, int64_t top, int64_t left, int64_t rows,
                      int64_t columns) {
  swcl_array block = *matrix;
  swcl_layout *layout = &block.layout;
  layout->offset += top * layout->strides[1] + left * layout->strides[2];
  layout->shape[1] = rows;
  layout->shape[2] = columns;
  return block;
}

swcl_status swcl_dense_make(const swcl_array *like, int64_t rows, int64_t columns, swcl_array *made,
                            swcl_error *error) {
  bool pads = rows > 1 && columns > 16; // short rows would grow by too large a share
  const int64_t shape[] = {swcl_batch(like), rows, pads ? swcl_round_up(columns, 4) : columns};
  SWCL_TRY(swcl_array_make(swcl_device_of(like), like->layout.dtype, 3, shape, made, error));
  made->layout.shape[2] = columns;
  return SWCL_OK;
}

swcl_status swcl_dense_product(const swcl_array *a, const swcl_array *b, const swcl_array *c,
                               const swcl_dense_form *form, swcl_error *error) {
  swcl_array result = *c;
  swcl_gemm_options options = {.alpha = &form->alpha,
                               .beta = &form->beta,
                               .backend = form->backend,
                               .math = form->math,
                               .conjugate_a = form->conjugate_a,
                               .conjugate_b = form->conjugate_b};
  return swcl_gemm(a, b, &result, &options, error);
}

swcl_status swcl_dense_kernel(const swcl_array *matrix, swcl_dense_source source, const char *name,
                              swcl_library_kernel **kernel, swcl_error *error) {
  swcl_device *device = swcl_device_of(matrix);
  swcl_dtype dtype = matrix->layout.dtype;
  char defines[512];
  snprintf(defines, sizeof defines, "#define WIDE %d\n#define COMPLEX %d\n%s",
           swcl_accumulator(dtype) == SWCL_F64, swcl_is_complex(dtype),
           source.defines ? source.defines : "");
  const char *options =
      device->traits.exact_division ? "-cl-fp32-correctly-rounded-divide-sqrt" : NULL;
  swcl_unit unit = {.name = source.name,
                    .defines = defines,
                    .parts = {swcl_prelude, dense_source, source.text},
                    .options = options};
  return swcl_library_find(device, &unit, name, kernel, error);
}

swcl_raw swcl_layout_raw(const swcl_array *matrix, int64_t room[8]) {
  const swcl_layout *layout = &matrix->layout;
  memcpy(room, layout->shape, 3 * sizeof *room);
  memcpy(room + 3, layout->strides, 3 * sizeof *room);
  room[6] = layout->offset;
  return swcl_raw_intmax(swcl_device_of(matrix), room, 8);
}

swcl_raw swcl_scalar_raw(const swcl_scalar *scalar, swcl_dtype dtype, double room[2]) {
  room[0] = scalar->re;
  room[1] = scalar->im;
  if (swcl_accumulator(dtype) == SWCL_F32)
    memcpy(room, (float[]){(float)scalar->re, (float)scalar->im}, 2 * sizeof(float));
  return (swcl_raw){room, swcl_dtypes[dtype].size};
}
