#include "gemm/problem.h"

bool swcl_matrix_from(const swcl_array *array, swcl_matrix *matrix) {
  const int64_t *shape = array->layout.shape, *strides = array->layout.strides;
  *matrix =
      (swcl_matrix){array->buffer, array->layout.offset, 0, shape[0] > 1 ? strides[0] : 0, false};
  for (int inner = 2, outer = 1; inner > 0; inner--, outer++) {
    matrix->transposed = inner == 1;
    matrix->ld = shape[outer] > 1 ? strides[outer] : shape[inner];
    // A single column counts as transposed if that makes it contiguous.
    bool contiguous =
        shape[inner] > 1 ? strides[inner] == 1 : inner == 1 || matrix->ld != 1 || shape[outer] == 1;
    if (contiguous && matrix->ld >= shape[inner] && matrix->batch >= 0) return true;
  }
  return false;
}

swcl_array swcl_matrix_array(const swcl_matrix *matrix, swcl_dtype dtype, int64_t batch,
                             int64_t rows, int64_t columns) {
  bool transposed = matrix->transposed;
  return (swcl_array){matrix->buffer,
                      {dtype,
                       3,
                       {batch, rows, columns},
                       {matrix->batch, transposed ? 1 : matrix->ld, transposed ? matrix->ld : 1},
                       matrix->offset}};
}

swcl_status swcl_matrix_repack(swcl_matrix *matrix, swcl_dtype dtype, int64_t batch, int64_t rows,
                               int64_t columns, bool transposed, int64_t alignment,
                               swcl_error *error) {
  if (matrix->batch == 0) batch = 1;
  int64_t ld = swcl_round_up(transposed ? rows : columns, alignment);
  int64_t size = ld * (transposed ? columns : rows);
  swcl_matrix packed = {NULL, 0, ld, batch > 1 ? size : 0, transposed};
  SWCL_TRY(swcl_buffer_create(matrix->buffer->resource.device,
                              (size_t)(batch * size) * swcl_dtypes[dtype].size, &packed.buffer,
                              error));
  swcl_array from = swcl_matrix_array(matrix, dtype, batch, rows, columns);
  swcl_array to = swcl_matrix_array(&packed, dtype, batch, rows, columns);
  swcl_status status = swcl_copy_elements(&to, &from, error);
  if (status == SWCL_OK)
    *matrix = packed;
  else
    swcl_buffer_release(packed.buffer);
  return status;
}

static void advance(swcl_matrix *matrix, int64_t batch, int64_t row, int64_t column) {
  matrix->offset += batch * matrix->batch +
                    (matrix->transposed ? row + column * matrix->ld : row * matrix->ld + column);
}

swcl_status swcl_in_pieces(const swcl_problem *problem, swcl_piece_limits limits, swcl_piece_fn run,
                           const void *context, swcl_error *error) {
  for (int64_t z = 0; z < problem->batch; z += limits.batch)
    for (int64_t j = 0; j < problem->n; j += limits.n)
      for (int64_t i = 0; i < problem->m; i += limits.m)
        for (int64_t p = 0; p < problem->k; p += limits.k) {
          swcl_problem piece = *problem;
          piece.batch = swcl_min(limits.batch, problem->batch - z);
          piece.m = swcl_min(limits.m, problem->m - i);
          piece.n = swcl_min(limits.n, problem->n - j);
          piece.k = swcl_min(limits.k, problem->k - p);
          advance(&piece.a, z, i, p);
          advance(&piece.b, z, p, j);
          advance(&piece.c, z, i, j);
          if (p > 0) piece.beta = (swcl_scalar){.kind = SWCL_COMPLEX, .re = 1};
          SWCL_TRY(run(&piece, context, error));
          if (problem->written) *problem->written = true;
        }
  return SWCL_OK;
}

swcl_status swcl_read_factor(const char *name, const swcl_scalar *given, double otherwise,
                             swcl_dtype in, swcl_scalar *factor, swcl_error *error) {
  char element[SWCL_MAX_ELEMENT];
  swcl_dtype dtype = swcl_is_complex(in) ? in : swcl_accumulator(in);
  if (swcl_scalar_store(given ? given : &(swcl_scalar){.re = otherwise}, dtype, element, error)) {
    swcl_error_prefix(error, "%s: ", name);
    return swcl_failure(error);
  }
  *factor = swcl_scalar_load(dtype, element);
  factor->kind = SWCL_COMPLEX;
  return SWCL_OK;
}

swcl_status swcl_check_precision(const swcl_device *device, swcl_dtype dtype, swcl_error *error) {
  if (swcl_accumulator(dtype) != SWCL_F64 || device->about.info.fp64) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s has no double precision, which %s needs",
                   device->about.label, swcl_dtype_name(dtype));
}

int64_t swcl_longest_sum(const swcl_device *device) {
  return swcl_is_llvmpipe(&device->about.info) ? 2048 : 1 << 28;
}
