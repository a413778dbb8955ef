// A model of the time that a GPU takes for a product. It chooses the tile, the number of slices of
// k, and the family. docs/contributing/gemm.md says how its constants are fitted.
#pragma once

#include "gemm/problem.h"

enum { SWCL_TILE_VALUES = 5 };

typedef struct swcl_plan swcl_plan; // see family.h

// A default for a family whose first two parameters are the rows and columns of a tile.
typedef struct {
  int values[SWCL_TILE_VALUES];
  float pace;     // of its arithmetic, relative to the unit's rate
  float latency;  // cycles for one step of k, if the group has the unit to itself
  float overhead; // cycles for which the group keeps the unit busy outside its main loop
  float ends;     // cycles that it spends there, if it has the unit to itself
} swcl_tile;

// Rows that start at multiples of 32 bytes load fastest. At multiples of 16 the loads straddle the
// cache's sectors, and below that they must be narrower.
typedef enum { SWCL_ALIGNED, SWCL_STRADDLING, SWCL_NARROW, SWCL_ALIGNMENTS } swcl_alignment;

// What a family says of one plan for one product.
typedef struct {
  int64_t k_step;
  int64_t line;     // bytes of local memory that a step fills for each row or column of the tile
  int64_t items;    // in a group
  int64_t together; // groups that a compute unit holds at once
  double rate;      // multiply-adds that a unit can do in a cycle
  swcl_alignment a, b;
  bool copies_a, copies_b;
} swcl_demand;

// What holds for all the tiles of a kernel.
typedef struct {
  float start;                    // cycles that a launch takes with no work
  float loading[SWCL_ALIGNMENTS]; // bytes that a unit loads in a cycle
  float padding;                  // the same for the part of a tile that lies outside the matrix
  float slowing;                  // how many times longer a step takes with narrow loads
  float ragged;                   // further cycles to store an element, if c's rows are not aligned
} swcl_costs;

typedef struct {
  const char *(*objects)(const swcl_problem *problem, const int *values);
  swcl_demand (*demand)(const swcl_problem *problem, const int *values);
  const swcl_costs *costs;
  const swcl_tile *tiles;
  size_t count;
} swcl_model;

// Copies the fastest tile that the family does not object to, or else the last.
void swcl_model_choose(const swcl_problem *problem, const swcl_model *model, int *values);
// For a plan whose family has a model: its time, and its SPLIT or else the fastest count of slices.
double swcl_model_cycles(const swcl_problem *problem, const swcl_plan *plan);
int64_t swcl_model_slices(const swcl_problem *problem, const swcl_plan *plan);

// NVIDIA's chips for data centres have fast f64, and more bandwidth for each compute unit.
static inline bool swcl_is_data_centre_gpu(const swcl_device *device) {
  unsigned capability = device->about.info.compute_capability;
  return capability == 80 || capability == 90 || capability == 100;
}

static inline int64_t swcl_tile_count(const swcl_problem *problem, const int *values) {
  return swcl_ceil_div(problem->m, values[0]) * swcl_ceil_div(problem->n, values[1]);
}
