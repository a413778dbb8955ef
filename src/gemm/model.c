// Groups run in waves, as many at a time as the compute units hold. A wave lasts as long as its
// groups keep a unit busy, or as long as one of them waits for its own loads. Memory's bandwidth
// bounds the whole. Slicing k makes more and shorter groups, whose sums must then be added up.
// Two things that overlap take the hypotenuse of their times, which fits better than the longer.
//
// spec/bench/tiles.py has the same formula, and fits the constants here and in the families.
#include "gemm/model.h"

#include "base/hash.h"
#include "gemm/native.h"

#include <math.h>
#include <string.h>

// Cycles: that the host takes for a launch, between two kernels, and for a round trip to the cache.
enum { HOST = 13000, GAP = 6000, TRIP = 830 };
// Bytes for each unit in a cycle: of operands, of their aligned copies, and of partial sums that a
// second kernel adds or that the last group does.
static const double streaming = 17.8, copying = 8.0, combining = 24.3, joining = 22.8;
// With so many cycles of arithmetic, products in a loop meet the GPU's limit on power, where each
// byte that they load costs time. This favours large tiles. The fit times only short bursts, so
// these two were set by hand.
enum { THROTTLED = 100000 };
static const double power = 0.008;

typedef struct {
  double cycles;
  int64_t slices;
  int values[SWCL_TILE_VALUES];
} prediction;

// Intel calls each vector engine a compute unit, but a group runs on a cluster of up to 16.
static int64_t units_of(const swcl_device *device) {
  const swcl_device_info *info = &device->about.info;
  return swcl_ceil_div(info->compute_units ? info->compute_units : 1,
                       swcl_starts_with(info->vendor, "Intel") ? 16 : 1);
}

// For one step of one operand, whose `extent` may be less than the `side` of a tile.
static double loading(const swcl_costs *costs, const swcl_demand *demand, swcl_alignment alignment,
                      double side, int64_t extent) {
  double present = fmin(side, (double)extent);
  return (double)demand->line *
         (present / costs->loading[alignment] + (side - present) / costs->padding);
}

// For all the groups of one unit, each of which has `further` cycles of work besides its product.
static double computing(const swcl_problem *p, const swcl_costs *costs, const swcl_tile *tile,
                        const swcl_demand *demand, int64_t steps, int64_t groups, double further) {
  double bm = tile->values[0], bn = tile->values[1];
  double slower = demand->a == SWCL_NARROW || demand->b == SWCL_NARROW ? costs->slowing : 1;
  double arithmetic = (double)demand->k_step * bm * bn / demand->rate;
  double step =
      hypot(arithmetic / tile->pace * slower, loading(costs, demand, demand->a, bm, p->m) +
                                                  loading(costs, demand, demand->b, bn, p->n));
  double products = (double)(p->batch * p->m * p->n) * (double)p->k;
  if (products > THROTTLED * demand->rate * (double)units_of(p->device))
    step += power * (double)demand->line * (bm + bn);
  if (p->c.ld * (int64_t)swcl_dtypes[p->out].size % 16)
    further += costs->ragged * fmin(bm, (double)p->m) * bn;
  double busy = tile->overhead + further + (double)steps * step;
  double alone = tile->ends + (double)steps * tile->latency * slower;
  int64_t waves = groups / demand->together, rest = groups % demand->together;
  return (double)waves * hypot(alone, (double)demand->together * busy) +
         (rest ? hypot(alone, (double)rest * busy) : 0);
}

static double cycles_of(const swcl_problem *p, const swcl_model *model, const swcl_tile *tile,
                        const swcl_demand *demand, int64_t units, int64_t slices) {
  int64_t steps = swcl_ceil_div(swcl_ceil_div(p->k, slices), demand->k_step);
  int64_t area = (int64_t)tile->values[0] * tile->values[1],
          tiles = swcl_tile_count(p, tile->values);
  slices = swcl_ceil_div(p->k, steps * demand->k_step);
  bool joins = swcl_joins_slices(p, area, tiles, slices), combines = slices > 1 && !joins;
  double size = (double)swcl_dtypes[p->in].size, elements = (double)(p->batch * p->m * p->n);
  double sum = (double)swcl_dtypes[swcl_accumulator(p->in)].size, sums = sum * (double)area;
  double a = size * (double)((p->a.batch ? p->batch : 1) * p->m * p->k);
  double b = size * (double)((p->b.batch ? p->batch : 1) * p->n * p->k);
  double c = (double)swcl_dtypes[p->out].size * elements;
  // Other GPUs have less bandwidth for each unit.
  double feeds = (swcl_is_data_centre_gpu(p->device) ? 1 : 0.4) * (double)units;

  int64_t groups = swcl_ceil_div(tiles * p->batch * slices, units);
  double cycles =
      hypot(computing(p, model->costs, tile, demand, steps, groups, joins * 2 * sums / joining),
            (a + b + c) / (streaming * feeds));
  cycles += 2 * (demand->copies_a * a + demand->copies_b * b) / (copying * feeds);
  if (combines)
    cycles +=
        2 * (double)slices * sum * elements / (combining * feeds) + TRIP * (double)slices / 32;
  if (joins) cycles += TRIP * (3 + (double)slices * sums / (double)demand->items / 256);
  int further = combines + (demand->copies_a || demand->copies_b);
  cycles += model->costs->start + (double)(further * GAP);
  // Of two plans that both wait for the host, the better leaves the device more time.
  return fmax(cycles, (1 + further) * HOST) + cycles / 16;
}

// The counts of slices worth trying are a few small ones, which a launch can join, and those that
// just fill every unit with so many groups.
static prediction predict(const swcl_problem *p, const swcl_model *model, const swcl_tile *tile) {
  swcl_demand demand = model->demand(p, tile->values);
  demand.together = swcl_max(1, demand.together);
  int64_t units = units_of(p->device), tiles = swcl_tile_count(p, tile->values) * p->batch;
  prediction best = {cycles_of(p, model, tile, &demand, units, 1), 1, {0}};
  memcpy(best.values, tile->values, sizeof best.values);
  int64_t most = swcl_min(p->k / swcl_max(64, 2 * demand.k_step), swcl_most_slices(p)), tried = 1;
  for (int64_t groups = 1; groups <= 4 * demand.together && tried < most;) {
    int64_t filling = swcl_min(groups * units / tiles, most), slices = swcl_min(filling, 2 * tried);
    if (slices == filling) groups += (groups + 3) / 4;
    if (slices <= tried) continue;
    double cycles = cycles_of(p, model, tile, &demand, units, tried = slices);
    if (cycles < best.cycles) best.cycles = cycles, best.slices = slices;
  }
  return best;
}

static prediction predict_best(const swcl_problem *problem, const swcl_model *model) {
  prediction best = {INFINITY, 1, {0}};
  memcpy(best.values, model->tiles[model->count - 1].values, sizeof best.values);
  for (const swcl_tile *tile = model->tiles; tile < model->tiles + model->count; tile++) {
    if (model->objects(problem, tile->values)) continue;
    prediction its = predict(problem, model, tile);
    if (its.cycles < best.cycles) best = its;
  }
  return best;
}

// A tile that the user or the tuner has chosen takes the constants of the one that is most like it.
static prediction predict_plan(const swcl_problem *problem, const swcl_model *model,
                               const int *values) {
  swcl_tile like = model->tiles[0];
  int most = -1;
  for (const swcl_tile *tile = model->tiles; tile < model->tiles + model->count; tile++) {
    int likeness = 0;
    for (size_t i = 0; i < SWCL_TILE_VALUES; i++)
      likeness = 2 * likeness + (tile->values[i] == values[i]);
    if (likeness > most) most = likeness, like = *tile;
  }
  memcpy(like.values, values, sizeof like.values);
  return predict(problem, model, &like);
}

// ---- Predicting takes longer than a launch, so each device remembers its latest answers.

enum { REMEMBERED = 256 };

typedef struct {
  swcl_hash question;
  prediction answer;
} memory;

static const swcl_key memories = {.size = REMEMBERED * sizeof(memory)};

static int64_t alignment_bits(const swcl_matrix *matrix) {
  int64_t all = matrix->offset | matrix->ld | matrix->batch | 16;
  return (all & -all) << 2 | (matrix->batch != 0) << 1 | matrix->transposed;
}

// Without `values`, it predicts the best tile.
static prediction ask(const swcl_problem *p, const swcl_model *model, const int *values) {
  const int64_t facts[] = {(intptr_t)model->tiles,
                           p->in,
                           p->out,
                           p->longest_run,
                           p->m,
                           p->n,
                           p->k,
                           p->batch,
                           alignment_bits(&p->a),
                           alignment_bits(&p->b),
                           p->c.ld,
                           (int64_t)swcl_max_group(p)};
  swcl_hash question = {0};
  swcl_hash_add(&question, facts, sizeof facts);
  if (values) swcl_hash_add(&question, values, SWCL_TILE_VALUES * sizeof *values);
  memory unkept = {0}, *all = swcl_attach(&p->device->attachments, &memories);
  memory *slot = all ? &all[question.low % REMEMBERED] : &unkept;
  // A probe that has failed since may rule the tile out.
  if (!swcl_hash_equal(slot->question, question) ||
      (!values && model->objects(p, slot->answer.values)))
    *slot = (memory){question, values ? predict_plan(p, model, values) : predict_best(p, model)};
  return slot->answer;
}

void swcl_model_choose(const swcl_problem *problem, const swcl_model *model, int *values) {
  prediction best = ask(problem, model, NULL);
  memcpy(values, best.values, sizeof best.values);
}

double swcl_model_cycles(const swcl_problem *problem, const swcl_plan *plan) {
  swcl_model model = plan->family->model(problem);
  return ask(problem, &model, plan->values).cycles;
}

int64_t swcl_model_slices(const swcl_problem *problem, const swcl_plan *plan) {
  size_t split = 0; // the last parameter
  while (plan->family->parameters[split + 1].name) split++;
  if (plan->values[split]) return plan->values[split];
  swcl_model model = plan->family->model(problem);
  return ask(problem, &model, plan->values).slices;
}
