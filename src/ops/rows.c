// kernels/row_share.cl explains teams, chunks and passes.
#include "ops/rows.h"

#include "base/embed.h"

#include <stdio.h>

SWCL_EMBED(row_share_source, "ops/kernels/row_share.cl");
SWCL_EMBED(row_fold_source, "ops/kernels/row_fold.cl");
SWCL_EMBED(rows_source, "ops/kernels/rows.cl");

enum {
  FEW_ROWS = 32,    // too few to give each lane its own
  SERIAL_TEAM = 64, // lanes: a few vectors. A CPU gives each lane its own row if they are shorter
  SERIAL_BATCH = 8192, // elements that make a group worth starting
  HELD_BYTES = 128,    // that a lane keeps in registers
  HELD_NODES = 64,     // a longer expression would be slow to compile for so many elements
  // Terms that one lane takes. llvmpipe silently ends a work-item's loops after 65,535 turns.
  LEAST_STEPS = 64,
  MOST_STEPS = 4096,
  GROUPS_PER_UNIT = 32,
  STATE_BYTES = 32, // as in row_share.cl
};

// A bit for each input that is not broadcast along the rows.
static unsigned varying_inputs(const swcl_typing *typing, size_t rank, unsigned axes) {
  unsigned varying = 0;
  for (size_t i = 0; i < typing->expression->variable_count; i++) {
    const swcl_array *array = typing->operands[i].array;
    for (size_t d = 0; array && d < array->layout.rank; d++)
      if (axes >> (rank - array->layout.rank + d) & 1 && array->layout.shape[d] != 1)
        varying |= 1u << i;
  }
  return varying;
}

static unsigned outputs_of(const swcl_expression *expression) {
  unsigned outputs = 0;
  for (size_t i = 0; i < expression->variable_count; i++)
    outputs |= (unsigned)expression->variables[i].written << i;
  return outputs;
}

swcl_status swcl_rows_find(swcl_rows *rows, const swcl_typing *typing, const swcl_layout *shape,
                           swcl_error *error) {
  const swcl_expression *expression = typing->expression;
  rows->axes = rows->given ? *rows->given : 1u << shape->rank >> 1;
  rows->shape = *shape;
  for (size_t d = 0; d < shape->rank; d++)
    if (rows->axes >> d & 1) rows->shape.shape[d] = 1;
  rows->reduced = 0;
  unsigned varying = varying_inputs(typing, shape->rank, rows->axes);
  bool needed[SWCL_MAX_NODES];
  for (size_t i = 0; i < expression->variable_count; i++)
    if (expression->variables[i].written &&
        !(swcl_expression_needs(expression, expression->stored[i], needed) & varying))
      rows->reduced |= 1u << i;
  if (rows->reduced && swcl_layout_count(shape) == 0 && swcl_layout_count(&rows->shape) > 0)
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "a row's reduction needs at least one element, but the shape is %s",
                     SWCL_SHAPE(shape));
  // One lane would write it while others still read it.
  for (size_t i = 0; i < expression->variable_count; i++)
    if (rows->reduced >> i & 1 && expression->variables[i].read &&
        rows->reduced != outputs_of(expression))
      return SWCL_FAIL(error, SWCL_ARGUMENT,
                       "%s has one value for each row, so beside whole rows it cannot be both read "
                       "and assigned to; assign to another variable",
                       expression->variables[i].name);
  return SWCL_OK;
}

// The loops follow the memory of the largest array that is read.
static size_t find_leader(const swcl_job *job) {
  size_t leader = 0;
  int64_t most = -1;
  for (size_t i = 0; i < job->typing.expression->variable_count; i++) {
    const swcl_array *array = job->typing.operands[i].array;
    if (!array) continue;
    int64_t count = job->typing.expression->variables[i].read * swcl_layout_count(&array->layout);
    if (count > most) leader = i, most = count;
  }
  return leader;
}

// How many elements each lane of a GPU should hold; 0 if they are to be loaded for each fold.
static int64_t choose_held(const swcl_job *job) {
  const swcl_expression *expression = job->typing.expression;
  if (!swcl_style_of(job->device).lockstep || expression->node_count > HELD_NODES) return 0;
  // Fewer would leave more to the team's tree, and more would scatter the loads of a small team.
  int64_t length = job->fast.count;
  int64_t held = length <= 32 ? 4 : length <= 64 ? 8 : length <= 4096 ? 16 : 32;
  unsigned inputs = 0;
  bool needed[SWCL_MAX_NODES];
  for (size_t i = 0; i < expression->node_count; i++)
    if (expression->nodes[i].kind == SWCL_NODE_FOLD)
      inputs |= swcl_expression_needs(expression, expression->nodes[i].operands[0], needed);
  size_t bytes = 0;
  for (size_t i = 0; i < expression->variable_count; i++)
    if (inputs >> i & 1 && job->arrays[i].buffer && swcl_stride_class(job, i) != 0)
      bytes += swcl_dtypes[swcl_working(job->typing.variables[i])].size;
  return (size_t)held * bytes <= HELD_BYTES && length <= held * SWCL_LANES ? held : 0;
}

typedef struct {
  int64_t count, length;           // of the rows
  bool along, across;              // the second if neighbouring rows are the nearer in memory
  int64_t held, team, span, batch; // the last is the rows of a group
  char defines[128];
} plan;

static swcl_status prepare(swcl_job *job, const swcl_rows *rows, plan *self, swcl_error *error) {
  const swcl_expression *expression = job->typing.expression;
  size_t bytes = 0;
  for (size_t i = 0; i < expression->node_count; i++)
    if (expression->nodes[i].kind == SWCL_NODE_FOLD)
      bytes +=
          swcl_reduction_state_bytes(expression->nodes[i].reduction, job->typing.nodes[i].takes[0]);
  snprintf(self->defines, sizeof self->defines,
           "#define ALONG %d\n#define HELD %d\n#define REDUCED %uu\n#define WHOLE %uu\n#define "
           "STAGED %d\n",
           self->along, (int)self->held, rows->reduced, outputs_of(expression) & ~rows->reduced,
           !self->along && !self->across);
  job->template = (swcl_template){"rows",        {row_share_source, row_fold_source, rows_source},
                                  self->defines, false,
                                  bytes,         .broad = self->across};
  SWCL_TRY(swcl_job_prepare(job, error));
  if (!self->held || self->length <= self->held * job->lanes) return SWCL_OK;
  self->held = 0;
  return prepare(job, rows, self, error);
}

static void choose_team(const swcl_job *job, plan *self) {
  bool serial = swcl_style_of(job->device).serial;
  int64_t each = self->held ? self->held : 2 * (int64_t)swcl_job_items(job);
  self->team = self->along && serial ? SERIAL_TEAM : 1;
  while (self->along && !serial && self->team < job->lanes && self->team * each < self->length)
    self->team *= 2;
  self->batch =
      self->along && serial ? swcl_pieces(SERIAL_BATCH, self->length) : job->lanes / self->team;
}

// Rows are cut only if they are too few to fill the device, or too long for a lane's loop. Every
// chunk merges the states of all, so there must be far fewer of them than terms in one.
static void choose_span(const swcl_job *job, plan *self) {
  int64_t units = job->device->about.info.compute_units;
  int64_t wanted = (units ? units : 1) * GROUPS_PER_UNIT;
  int64_t chunks = swcl_pieces(wanted, swcl_pieces(self->count, self->batch));
  int64_t steps = swcl_pieces(self->length, chunks * self->team);
  int64_t least = (int64_t)LEAST_STEPS * (self->along ? SWCL_LANES : 1);
  self->span = self->team * (steps < MOST_STEPS ? steps : MOST_STEPS);
  self->span = self->span < least ? least : self->span;
  while (self->length / self->span > self->span / 16) self->span *= 2;
}

swcl_status swcl_rows_launch(swcl_job *job, const swcl_layout *shape, const swcl_rows *rows,
                             swcl_error *error) {
  const swcl_expression *expression = job->typing.expression;
  size_t leader = find_leader(job);
  swcl_loop kept, reduced;
  swcl_loop_make(&kept, shape, ~rows->axes, job->arrays, expression->variable_count, leader);
  swcl_loop_make(&reduced, shape, rows->axes, job->arrays, expression->variable_count, leader);
  plan self = {.count = kept.count, .length = reduced.count};
  self.across = kept.count >= FEW_ROWS && swcl_loop_is_nearer(&kept, &reduced, leader);
  self.along =
      kept.count < FEW_ROWS ||
      (!self.across && (!swcl_style_of(job->device).serial || reduced.count >= SERIAL_TEAM));
  job->slow = self.along ? kept : reduced;
  job->fast = self.along ? reduced : kept;
  self.held = self.along ? choose_held(job) : 0;
  SWCL_TRY(prepare(job, rows, &self, error));
  choose_team(job, &self);
  choose_span(job, &self);

  int64_t chunks = swcl_pieces(self.length, self.span), folds = (int64_t)expression->fold_count;
  int64_t groups = chunks * swcl_pieces(self.count, self.batch);
  const int64_t sizes[] = {folds, self.count, chunks, STATE_BYTES};
  swcl_array states = {0};
  if (chunks > 1)
    SWCL_TRY(swcl_array_make(job->device, SWCL_U8, SWCL_COUNT(sizes), sizes, &states, error));
  cl_mem extra = states.buffer ? states.buffer->memory : NULL;
  swcl_status status = SWCL_OK;
  for (int64_t pass = chunks > 1 ? 0 : folds; pass <= folds && status == SWCL_OK; pass++) {
    SWCL_SET_SIZES(job, self.count, self.length, self.span, chunks,
                   swcl_style_of(job->device).serial ? self.batch : __builtin_ctzll(self.team),
                   pass);
    status = swcl_job_run(job, groups, self.count * self.length, &extra, 1, error);
  }
  swcl_buffer_release(states.buffer);
  return status;
}
