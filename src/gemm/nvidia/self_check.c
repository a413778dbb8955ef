#include "gemm/nvidia/self_check.h"

#include "gemm/prove.h"

#include <stdlib.h>

// More than one tile each way, and deep enough to pass through every stage of any kernel.
enum { SIDE = 320, DEPTH = 576 };

// Both operands are read from one run of these numbers. A third are zero and the rest 1 or -1, so
// that every sum is an integer small enough for bf16 to hold.
static int number(int64_t index) { return (int)((uint32_t)index * 2654435761u >> 13) % 3 - 1; }

static int64_t index_in(const swcl_matrix *matrix, int64_t row, int64_t column) {
  return matrix->offset +
         (matrix->transposed ? row + column * matrix->ld : row * matrix->ld + column);
}

static swcl_status compare(const swcl_problem *problem, const char *result, swcl_error *error) {
  for (int64_t at = 0; at < (int64_t)SIDE * SIDE; at += 7) {
    int sum = 0;
    for (int64_t p = 0; p < DEPTH; p++)
      sum +=
          number(index_in(&problem->a, at / SIDE, p)) * number(index_in(&problem->b, p, at % SIDE));
    double found =
        swcl_scalar_load(problem->out, result + (size_t)at * swcl_dtypes[problem->out].size).re;
    if (found != sum && abs(sum) <= 256)
      return SWCL_FAIL(error, SWCL_DEVICE, "element %d of a known product was wrong", (int)at);
  }
  return SWCL_OK;
}

static swcl_status try_product(const swcl_problem *like, swcl_piece_fn run, const void *context,
                               swcl_array arrays[2], char *bytes, swcl_error *error) {
  const int64_t counts[] = {(int64_t)2 * SIDE * DEPTH, (int64_t)SIDE * SIDE};
  SWCL_TRY(swcl_array_make(like->device, like->in, 1, &counts[0], &arrays[0], error));
  SWCL_TRY(swcl_array_make(like->device, like->out, 1, &counts[1], &arrays[1], error));
  for (int64_t i = 0; i < counts[0]; i++)
    swcl_scalar_store(&(swcl_scalar){.re = number(i)}, like->in,
                      bytes + (size_t)i * swcl_dtypes[like->in].size, error);
  SWCL_TRY(swcl_array_write(&arrays[0], bytes, arrays[0].buffer->size, error));
  SWCL_TRY(swcl_array_fill(&arrays[1], &(swcl_scalar){.re = 0.5}, error));
  swcl_problem problem = *like;
  problem.m = problem.n = SIDE;
  problem.k = DEPTH;
  problem.batch = 1;
  problem.written = NULL;
  problem.alpha.re = 1;
  problem.beta.re = 0;
  problem.a =
      (swcl_matrix){arrays[0].buffer, 0, like->a.transposed ? SIDE : DEPTH, 0, like->a.transposed};
  problem.b = (swcl_matrix){arrays[0].buffer, counts[0] / 2, like->b.transposed ? DEPTH : SIDE, 0,
                            like->b.transposed};
  problem.c = (swcl_matrix){arrays[1].buffer, 0, SIDE, 0, false};
  SWCL_TRY(run(&problem, context, error));
  SWCL_TRY(swcl_array_read(&arrays[1], bytes, arrays[1].buffer->size, error));
  return compare(&problem, bytes, error);
}

typedef struct {
  const swcl_problem *like;
  swcl_piece_fn run;
  const void *context;
} product;

static swcl_status multiply(const void *context, swcl_error *error) {
  const product *self = context;
  swcl_array arrays[2] = {{0}};
  char *bytes = malloc((size_t)2 * SIDE * DEPTH * swcl_dtypes[self->like->in].size);
  swcl_status status = bytes
                           ? try_product(self->like, self->run, self->context, arrays, bytes, error)
                           : SWCL_NO_MEMORY(error);
  free(bytes);
  swcl_buffer_release(arrays[0].buffer);
  swcl_buffer_release(arrays[1].buffer);
  return status;
}

swcl_status swcl_self_check(const swcl_problem *like, const char *probe, swcl_piece_fn run,
                            const void *context, swcl_error *error) {
  return swcl_prove(like->device, probe, multiply, &(product){like, run, context}, error);
}
