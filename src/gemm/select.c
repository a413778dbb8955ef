#include "gemm/select.h"

#include "gemm/complex.h"
#include "gemm/split.h"
#include "gemm/tuned.h"

#include <stdio.h>

// The plans for a product, best first. Each is worked out only if those before it have failed.
typedef struct {
  const swcl_problem *problem;
  swcl_backend backend;
  unsigned passed;              // a bit for each family that has had its turn or cannot have one
  bool asked[SWCL_CLBLAST + 1]; // for each back end's record
  const char *record;           // that the latest plan came from, or NULL
  const char *lacking;          // what the back end's last family lacks; for auto, native's
} search;

static bool find_recorded(search *self, swcl_backend backend, swcl_plan *plan) {
  self->record = self->asked[backend] ? NULL : swcl_tuned_plan(self->problem, backend, plan);
  self->asked[backend] = true;
  return self->record != NULL;
}

static bool find_default(search *self, const swcl_family *family, swcl_plan *plan) {
  const swcl_problem *problem = self->problem;
  const char *why = family->lacks(problem);
  if (why && (family != &swcl_clblast_family || self->backend == SWCL_CLBLAST)) self->lacking = why;
  if (why || (family->is_good_for && !family->is_good_for(problem))) return false;
  *plan = (swcl_plan){.family = family};
  family->defaults(problem, plan->values);
  return !family->objects(problem, plan->values);
}

// A family that predicts its time gives way to a later one that predicts less.
static size_t find_faster(search *self, size_t chosen, swcl_plan *plan) {
  for (size_t i = chosen + 1; plan->family->model && swcl_families[i]; i++) {
    swcl_plan rival;
    if (self->passed >> i & 1 || !swcl_families[i]->model) continue;
    if (find_default(self, swcl_families[i], &rival) &&
        swcl_model_cycles(self->problem, &rival) < swcl_model_cycles(self->problem, plan))
      *plan = rival, chosen = i;
  }
  return chosen;
}

// The record for "auto" comes first, and a back end's own record before its families.
static bool find_next(search *self, swcl_plan *plan) {
  if (self->backend == SWCL_AUTO && find_recorded(self, SWCL_AUTO, plan)) return true;
  for (size_t i = 0; swcl_families[i]; i++) {
    swcl_backend own = swcl_families[i] == &swcl_clblast_family ? SWCL_CLBLAST : SWCL_NATIVE;
    if (self->passed >> i & 1 || (self->backend != SWCL_AUTO && self->backend != own)) continue;
    if (find_recorded(self, own, plan)) return true;
    bool found = find_default(self, swcl_families[i], plan);
    self->passed |= 1U << (found ? find_faster(self, i, plan) : i);
    if (found) return true;
  }
  return false;
}

static swcl_status find_first(const swcl_problem *problem, const swcl_request *request,
                              search *self, swcl_plan *plan, swcl_error *error) {
  *self = (search){.problem = problem, .backend = request->backend};
  if (request->kernel) return swcl_plan_parse(request->kernel, problem, plan, error);
  if (find_next(self, plan)) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED, "this product of %s on %s needs %s",
                   swcl_dtype_name(problem->in), problem->device->about.label, self->lacking);
}

static bool goes_through_real(const swcl_problem *problem, const swcl_request *request) {
  if (!swcl_is_complex(problem->in)) return false;
  if (request->kernel) return !swcl_starts_with(request->kernel, swcl_clblast_family.name);
  if (request->backend != SWCL_AUTO) return request->backend == SWCL_NATIVE;
  swcl_plan plan; // only CLBlast has plans for a complex type
  return !swcl_tuned_plan(problem, SWCL_AUTO, &plan);
}

// A kernel that the caller insists on is one for the products of f16.
static bool goes_through_f16(const swcl_problem *problem, const swcl_request *request) {
  if (problem->math != SWCL_MATH_SPLIT || problem->in != SWCL_F32) return false;
  if (request->kernel) return !swcl_starts_with(request->kernel, swcl_clblast_family.name);
  return request->backend != SWCL_CLBLAST && swcl_split_pays(problem);
}

// The product that the families get in place of this one.
static swcl_problem inner_product(const swcl_problem *problem, const swcl_request *request) {
  swcl_problem real =
      goes_through_real(problem, request) ? swcl_complex_as_real(problem) : *problem;
  return goes_through_f16(&real, request) ? swcl_split_high_product(&real) : real;
}

static swcl_status run_inner(const swcl_problem *problem, const void *request, swcl_error *error) {
  return swcl_select_and_run(problem, request, error);
}

// Whether a failure has left c as it was, and another kernel may do better.
static bool may_try_another(const swcl_problem *problem, swcl_status status, unsigned epoch) {
  if (*problem->written) return false;
  return status == SWCL_BUILD || status == SWCL_UNSUPPORTED ||
         (status == SWCL_CRASH && problem->device->runtime->epoch == epoch);
}

static swcl_status run_best(const swcl_problem *problem, const swcl_request *request,
                            swcl_error *error) {
  size_t max_group = swcl_max_group(problem);
  unsigned epoch = problem->device->runtime->epoch;
  search plans;
  swcl_plan plan;
  SWCL_TRY(find_first(problem, request, &plans, &plan, error));
  swcl_status status = plan.family->run(problem, &plan, error);
  swcl_error later; // if every plan fails, the reason to give is the best plan's
  while (may_try_another(problem, status, epoch)) {
    if (request->kernel || swcl_max_group(problem) != max_group || !find_next(&plans, &plan))
      return swcl_failure(error);
    status = plan.family->run(problem, &plan, &later);
    if (status != SWCL_OK && !may_try_another(problem, status, epoch)) *error = later;
  }
  return status;
}

// If the kernels for splitting fail to build, plain f32 takes over.
static swcl_status run_split(const swcl_problem *problem, const swcl_request *request,
                             swcl_error *error) {
  unsigned epoch = problem->device->runtime->epoch;
  swcl_status status = swcl_split_run(problem, run_inner, request, error);
  bool gives_way = !request->kernel && may_try_another(problem, status, epoch);
  return gives_way ? run_best(problem, request, error) : status;
}

// A complex beta scales c ahead of the product, so a request that has no plan is refused first.
static swcl_status run_complex(const swcl_problem *problem, const swcl_request *request,
                               swcl_error *error) {
  if (problem->beta.im != 0) {
    swcl_problem real = inner_product(problem, request);
    SWCL_TRY(find_first(&real, request, &(search){0}, &(swcl_plan){0}, error));
  }
  return swcl_complex_run(problem, run_inner, request, error);
}

// A kernel's own limit on its groups is known only once it is built. The plans are then drawn up
// again, for smaller groups.
static swcl_status run_piece(const swcl_problem *given, const void *request, swcl_error *error) {
  if (goes_through_real(given, request)) return run_complex(given, request, error);
  swcl_problem problem = *given;
  size_t max_group = swcl_max_group(given), planned;
  bool written = false;
  problem.max_group = &max_group;
  problem.written = &written;
  swcl_status status;
  do {
    planned = max_group;
    status = (goes_through_f16(given, request) ? run_split : run_best)(&problem, request, error);
  } while (status != SWCL_OK && !written && max_group < planned);
  if (written && given->written) *given->written = true;
  return status;
}

swcl_status swcl_select_and_run(const swcl_problem *problem, const swcl_request *request,
                                swcl_error *error) {
  // Kernels count rows, columns and steps in 32 bits; only their addresses have 64.
  swcl_piece_limits limits = {1 << 24, 1 << 24, swcl_longest_sum(problem->device), 1 << 16};
  return swcl_in_pieces(problem, limits, run_piece, request, error);
}

swcl_status swcl_select_and_explain(const swcl_problem *problem, const swcl_request *request,
                                    swcl_gemm_choice *choice, swcl_error *error) {
  swcl_problem real = inner_product(problem, request);
  search plans;
  swcl_plan plan;
  SWCL_TRY(find_first(&real, request, &plans, &plan, error));
  snprintf(choice->record, sizeof choice->record, "%s", plans.record ? plans.record : "");
  swcl_plan_format(&plan, choice->kernel, sizeof choice->kernel);
  swcl_tuned_explain(&real, choice);
  return SWCL_OK;
}
