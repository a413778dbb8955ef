// A reduction is one or more passes of kernels/reduce.cl. A pass cuts each output's terms into
// chunks; with more than one, it leaves a state for each, and the next pass reduces those.
#include "array/weight.h"
#include "base/embed.h"
#include "ops/reductions.h"

SWCL_EMBED(reduce_source, "ops/kernels/reduce.cl");

enum {
  // Terms that one lane takes. With more, a GPU idles while its last groups finish; and llvmpipe
  // silently ends a work-item's loops after 65,535 turns.
  LEAST_STEPS = 64,
  MOST_STEPS = 256,
  GROUPS_PER_UNIT = 32, // wanted, to even out the load
  FEW_OUTPUTS = 32,
};

static swcl_status run_pass(swcl_fold *fold, const swcl_loop *kept, const swcl_loop *reduced,
                            const swcl_array *earlier, int64_t length, swcl_error *error) {
  swcl_job *job = &fold->job;
  int64_t outputs = kept->count;
  // Lanes share one output where its terms are the nearer in memory; else each has its own.
  bool nearer = earlier || swcl_loop_is_nearer(reduced, kept, SWCL_FOLD_INPUT);
  bool along = outputs < FEW_OUTPUTS || (nearer && length >= SWCL_LANES / 2);
  int64_t wanted = (int64_t)job->device->about.info.compute_units * GROUPS_PER_UNIT;
  int64_t steps = outputs * length / SWCL_LANES / (wanted ? wanted : 1);
  steps = steps < LEAST_STEPS ? LEAST_STEPS : steps > MOST_STEPS ? MOST_STEPS : steps;
  int64_t span = along ? steps * SWCL_LANES : steps, chunks = swcl_pieces(length, span);

  job->slow = along ? *kept : *reduced;
  job->fast = along ? *reduced : *kept;
  swcl_fold_template(fold, "reduce", reduce_source, earlier != NULL, along);
  job->template.broad = !along && !nearer;
  job->template.packed = along && !earlier && !fold->paired && swcl_job_can_pack(job);
  SWCL_TRY(swcl_job_prepare(job, error));
  swcl_array states = {0};
  if (chunks > 1) SWCL_TRY(swcl_fold_states(fold, outputs, chunks, &states, error));
  const cl_mem extras[] = {earlier ? earlier->buffer->memory : NULL,
                           states.buffer ? states.buffer->memory : NULL};
  SWCL_SET_SIZES(job, outputs, length, span, chunks, reduced->count, fold->origin);
  swcl_status status =
      swcl_job_run(job, chunks * (along ? outputs : swcl_pieces(outputs, job->lanes)),
                   outputs * length, extras, SWCL_COUNT(extras), error);
  if (status == SWCL_OK && states.buffer)
    status = run_pass(fold, kept, reduced, &states, chunks, error);
  swcl_buffer_release(states.buffer);
  return status;
}

static swcl_status run(swcl_fold *fold, swcl_array *result, swcl_error *error) {
  const swcl_reduction *reduction = fold->reduction;
  if (swcl_layout_count(&result->layout) == 0) return SWCL_OK;
  if (swcl_layout_count(&fold->shape) == 0) {
    if (reduction->kind == SWCL_PICKS || reduction->kind == SWCL_FINDS)
      return SWCL_FAIL(error, SWCL_ARGUMENT, "%s needs at least one element, but the shape is %s",
                       reduction->name, SWCL_SHAPE(&fold->shape));
    return swcl_array_fill(result, &(swcl_scalar){.re = reduction->of_nothing}, error);
  }
  SWCL_TRY(swcl_fold_aim(fold, result, error));
  swcl_loop kept, reduced;
  size_t count = fold->expression.variable_count;
  swcl_loop_make(&kept, &fold->shape, ~fold->axes, fold->job.arrays, count, SWCL_FOLD_INPUT);
  swcl_loop_make(&reduced, &fold->shape, fold->axes, fold->job.arrays, count,
                 reduction->kind == SWCL_FINDS ? SWCL_IN_ORDER : SWCL_FOLD_INPUT);
  return run_pass(fold, &kept, &reduced, NULL, reduced.count, error);
}

static swcl_status reduce(const char *name, const swcl_array *a, const swcl_array *b,
                          const swcl_reduce_options *options, swcl_array **published,
                          swcl_error *error) {
  swcl_fold fold;
  SWCL_TRY(swcl_fold_prepare(&fold, name, a, b, options, error));
  int64_t ones[SWCL_MAX_RANK], rest[SWCL_MAX_RANK];
  size_t rank = 0;
  for (size_t i = 0; i < fold.shape.rank; i++)
    if (fold.axes >> i & 1)
      ones[i] = 1;
    else
      ones[i] = rest[rank++] = fold.shape.shape[i];
  swcl_array result;
  SWCL_TRY(swcl_array_make(fold.job.device, fold.result, fold.shape.rank, ones, &result, error));
  swcl_status status = run(&fold, &result, error);
  if (status != SWCL_OK) return swcl_buffer_release(result.buffer), status;
  if (!options->keep) result.layout = swcl_layout_dense(fold.result, rank, rest);
  return swcl_array_publish(&result, published, error);
}

swcl_status swcl_reduce(const char *reduction, const swcl_array *a, const swcl_array *b,
                        const swcl_reduce_options *options, swcl_array **result,
                        swcl_error *error) {
  SWCL_OPTIONAL(error);
  const swcl_reduce_options defaults = {0};
  SWCL_PROFILED_HELPER("reduce", swcl_weight(a) + swcl_weight(b));
  return SWCL_WITH(swcl_device_of(a), error,
                   reduce(reduction, a, b, options ? options : &defaults, result, error));
}

swcl_status swcl_run_reduce(const swcl_call *call, swcl_array **results, swcl_error *error) {
  const swcl_reduce_options options = swcl_fold_options(&call->options);
  return swcl_reduce(call->operation->name, call->operands[0].array,
                     call->count > 1 ? call->operands[1].array : NULL, &options, results, error);
}
