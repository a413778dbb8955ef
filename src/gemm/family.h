// A family is one way to compute a product, with parameters that a tuner can vary. A plan is a
// family with a value for each parameter. families.c lists them all.
#pragma once

#include "gemm/model.h"

enum { SWCL_MAX_PARAMETERS = 48 };

typedef struct {
  const char *name;
  const swcl_gemm_parameter *parameters;
  // What the device or the product lacks for this family, or NULL.
  const char *(*lacks)(const swcl_problem *problem);
  // Whether to use it unasked, if it lacks nothing. NULL for always.
  bool (*is_good_for)(const swcl_problem *problem);
  void (*defaults)(const swcl_problem *problem, int *values);
  // Why values that are each allowed will not do together, or NULL.
  const char *(*objects)(const swcl_problem *problem, const int *values);
  // SWCL_BUILD, SWCL_UNSUPPORTED, or SWCL_CRASH with no array lost, means that c is untouched,
  // unless the problem's `written` has been set.
  swcl_status (*run)(const swcl_problem *problem, const swcl_plan *plan, swcl_error *error);
  // What predicts the time of its plans, or NULL. Families that have a model compete.
  swcl_model (*model)(const swcl_problem *problem);
} swcl_family;

struct swcl_plan {
  const swcl_family *family;
  int values[SWCL_MAX_PARAMETERS];
};

#define SWCL_VALUES(...)                                                                           \
  sizeof((int[]){__VA_ARGS__}) / sizeof(int), { __VA_ARGS__ }

extern const swcl_family swcl_clblast_family;
// Best first, ending in NULL.
extern const swcl_family *const swcl_families[];

// Reads "family NAME=value ...". Parameters that are left out get their defaults, or if those
// do not go with the others, the values of a tile that do. Refuses a plan that cannot run this
// problem.
swcl_status swcl_plan_parse(const char *text, const swcl_problem *problem, swcl_plan *plan,
                            swcl_error *error);
void swcl_plan_format(const swcl_plan *plan, char *text, size_t size);
