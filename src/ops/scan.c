// A running reduction, by kernels/scan.cl or group_scan.cl. A long line is cut into chunks: one
// pass totals each, the totals are scanned in the same way, and a last pass starts each chunk from
// those before it. A long sum takes one pass of chained_scan.cl where the device allows.
#include "array/weight.h"
#include "base/embed.h"
#include "ops/reductions.h"

#include <stdio.h>

SWCL_EMBED(scan_source, "ops/kernels/scan.cl");
SWCL_EMBED(group_scan_source, "ops/kernels/group_scan.cl");
SWCL_EMBED(chained_scan_source, "ops/kernels/chained_scan.cl");

// Parallel lanes that walk along memory share cache lines only if their chunks are short.
enum { SPAN = 128, NEAR_SPAN = 4, LONGEST_WHOLE = 8 }; // the last in spans
enum { RUN = 5, GROUP_SPAN = 8 * RUN * SWCL_LANES };   // see group_scan.cl
enum { PATIENCE = 1 << 14 };                           // polls, which take some milliseconds in all

typedef struct {
  cl_mem terms; // states to scan in place; NULL for the operand's elements
  cl_mem totals;
  int64_t length, span, chunks;
  bool near; // neighbouring chunks of a line are nearer in memory than neighbouring lines
} level;

static bool lines_are_near(const swcl_job *job) {
  return job->slow.count == 1 || swcl_loop_is_nearer(&job->fast, &job->slow, SWCL_FOLD_INPUT);
}

// Whether a chunk goes to a whole group, and not to one lane.
static bool is_grouped(const swcl_job *job) {
  return swcl_style_of(job->device).lockstep && lines_are_near(job) &&
         job->fast.count >= SWCL_LANES;
}

static swcl_status run_pass(swcl_fold *fold, const level *at, bool totalling, swcl_error *error) {
  swcl_job *job = &fold->job;
  bool grouped = is_grouped(job);
  swcl_fold_template(fold, grouped ? "group_scan" : "scan",
                     grouped ? group_scan_source : scan_source, at->terms != NULL, true);
  if (grouped && !at->terms)
    job->template.local_bytes += RUN * swcl_dtypes[swcl_working(fold->result)].size;
  SWCL_TRY(swcl_job_prepare(job, error));
  SWCL_SET_SIZES(job, job->slow.count, at->length, at->span, at->chunks, totalling, at->near);
  const cl_mem extras[] = {at->terms, at->totals};
  return swcl_job_run(job, swcl_pieces(job->slow.count * at->chunks, grouped ? 1 : job->lanes),
                      job->slow.count * at->length, extras, SWCL_COUNT(extras), error);
}

static swcl_status run_level(swcl_fold *fold, cl_mem terms, int64_t length, swcl_error *error) {
  const swcl_job *job = &fold->job;
  bool near = terms || lines_are_near(job), grouped = is_grouped(job);
  int64_t span = grouped                                      ? GROUP_SPAN
                 : near && !swcl_style_of(job->device).serial ? NEAR_SPAN
                                                              : SPAN;
  if (length <= (grouped ? 1 : LONGEST_WHOLE) * span)
    return run_pass(fold, &(level){terms, NULL, length, length, 1, near}, false, error);
  level at = {terms, NULL, length, span, swcl_pieces(length, span), near};
  swcl_array totals;
  SWCL_TRY(swcl_fold_states(fold, fold->job.slow.count, at.chunks, &totals, error));
  at.totals = totals.buffer->memory;
  swcl_status status = run_pass(fold, &at, true, error);
  if (status == SWCL_OK) status = run_level(fold, at.totals, at.chunks, error);
  if (status == SWCL_OK) status = run_pass(fold, &at, false, error);
  swcl_buffer_release(totals.buffer);
  return status;
}

// Only NVIDIA is known to store 64 bits at once, and to let one group see another's stores soon.
static bool is_chained(const swcl_fold *fold) {
  const swcl_job *job = &fold->job;
  return job->device->about.info.compute_capability && strcmp(fold->reduction->name, "sum") == 0 &&
         is_grouped(job) && job->fast.count > GROUP_SPAN;
}

static swcl_status run_chained(swcl_fold *fold, swcl_error *error) {
  swcl_job *job = &fold->job;
  size_t size = swcl_dtypes[swcl_working(fold->term)].size;
  // As long as 48 KiB of local memory allow, since each tile waits once; odd, for the banks.
  int run = size <= 4 ? 31 : size <= 8 ? 15 : 7;
  swcl_fold_template(fold, "chained_scan", chained_scan_source, false, true);
  size_t used = strlen(fold->defines);
  snprintf(fold->defines + used, sizeof fold->defines - used, "#define RUN %d\n", run);
  int64_t words = swcl_pieces((int64_t)job->template.local_bytes, 4);
  job->template.local_bytes += (size_t)run * size + 4;
  SWCL_TRY(swcl_job_prepare(job, error));

  int64_t tiles = swcl_pieces(job->fast.count, run * job->lanes);
  const int64_t shape[] = {job->slow.count, 2, tiles, words};
  swcl_array slots;
  SWCL_TRY(swcl_array_make(job->device, SWCL_U64, SWCL_COUNT(shape), shape, &slots, error));
  SWCL_SET_SIZES(job, job->slow.count, job->fast.count, tiles, PATIENCE);
  swcl_status status = swcl_array_fill(&slots, &(swcl_scalar){.kind = SWCL_SIGNED}, error);
  if (status == SWCL_OK)
    status = swcl_job_run(job, job->slow.count * tiles, job->slow.count * job->fast.count,
                          &slots.buffer->memory, 1, error);
  swcl_buffer_release(slots.buffer);
  return status;
}

static swcl_status run(swcl_fold *fold, const swcl_array *result, swcl_error *error) {
  swcl_job *job = &fold->job;
  size_t count = fold->expression.variable_count;
  if (swcl_layout_count(&fold->shape) == 0) return SWCL_OK;
  SWCL_TRY(swcl_fold_aim(fold, result, error));
  swcl_loop_make(&job->slow, &fold->shape, ~fold->axes, job->arrays, count, SWCL_FOLD_INPUT);
  swcl_loop_make(&job->fast, &fold->shape, fold->axes, job->arrays, count, SWCL_IN_ORDER);
  return is_chained(fold) ? run_chained(fold, error)
                          : run_level(fold, NULL, job->fast.count, error);
}

static swcl_status scan(const char *name, const swcl_array *array,
                        const swcl_reduce_options *options, swcl_array **published,
                        swcl_error *error) {
  swcl_fold fold;
  SWCL_TRY(swcl_fold_prepare(&fold, name, array, NULL, options, error));
  if (!fold.reduction->scans)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "there is no running %s", name);
  if (options->axes && options->axis_count != 1)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "a running %s takes one axis, not %zu", name,
                     options->axis_count);
  swcl_array result;
  SWCL_TRY(swcl_array_make(fold.job.device, fold.result, fold.shape.rank, fold.shape.shape, &result,
                           error));
  swcl_status status = run(&fold, &result, error);
  if (status != SWCL_OK) return swcl_buffer_release(result.buffer), status;
  int64_t count = swcl_layout_count(&fold.shape);
  if (!options->axes) result.layout = swcl_layout_dense(fold.result, 1, &count);
  return swcl_array_publish(&result, published, error);
}

swcl_status swcl_scan(const char *reduction, const swcl_array *array,
                      const swcl_reduce_options *options, swcl_array **result, swcl_error *error) {
  SWCL_OPTIONAL(error);
  const swcl_reduce_options defaults = {0};
  SWCL_PROFILED_HELPER("scan", 2 * swcl_weight(array));
  return SWCL_WITH(swcl_device_of(array), error,
                   scan(reduction, array, options ? options : &defaults, result, error));
}

swcl_status swcl_run_scan(const swcl_call *call, swcl_array **results, swcl_error *error) {
  const swcl_reduce_options options = swcl_fold_options(&call->options);
  return swcl_scan(call->operation->name + strlen("cum"), call->operands[0].array, &options,
                   results, error);
}
