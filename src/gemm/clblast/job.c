// A routine has two ways to run. The tuned way takes what CLBlast's database has for the device,
// wherever that keeps the rules and fits. The plain way takes modest parameters and none of
// CLBlast's code for particular vendors. It is for a driver on which the first fails its check.
#include "gemm/clblast/job.h"

#include "gemm/clblast/source.h"
#include "gemm/prove.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { TUNED, PLAIN, WAYS } way;

// What a device has learnt about one routine in one type.
typedef struct {
  const char *name;
  swcl_dtype dtype;
  swcl_hash source; // stands for CLBlast's version, its choices and its build options
  int database[SWCL_CLBLAST_VALUES];
  int steps[WAYS][SWCL_CLBLAST_GROUPS]; // see swcl_clblast_fit
} note;

typedef struct {
  size_t count;
  note *items;
} notebook;

static void close_notebook(swcl_device *device, void *notes) {
  (void)device, free(((notebook *)notes)->items);
}
static const swcl_key notebooks = {sizeof(notebook), .close = close_notebook};

typedef struct {
  const swcl_clblast_job *job;
  note *note;
  way way;
  bool indirect;
} attempt;

static swcl_clblast_setup blank_setup(const swcl_clblast_job *job) {
  swcl_clblast_setup setup = {.device = job->device, .dtype = job->dtype};
  for (size_t i = 0; i < SWCL_CLBLAST_VALUES; i++) setup.values[i] = -1;
  return setup;
}

// CLBlast's C interface cannot be asked for its parameters, but they head each program's source.
static swcl_status survey(const swcl_clblast_job *job, note *found, swcl_error *error) {
  swcl_text source = {0};
  swcl_clblast_setup setup = blank_setup(job);
  setup.survey = &source;
  swcl_status status = job->run(job->work, &setup, error);
  if (source.failed || source.length) status = source.failed ? SWCL_NO_MEMORY(error) : SWCL_OK;
  *found = (note){.name = job->name, .dtype = job->dtype};
  swcl_hash_put(&found->source, swcl_text_string(&source));
  const char *options = getenv("CLBLAST_BUILD_OPTIONS");
  swcl_hash_put(&found->source, options ? options : "");
  swcl_clblast_source_values(swcl_text_string(&source), found->database);
  for (size_t i = 0; i < SWCL_CLBLAST_GROUPS; i++) found->steps[PLAIN][i] = 1;
  swcl_text_free(&source);
  return status;
}

static swcl_status find_note(const swcl_clblast_job *job, note **found, swcl_error *error) {
  notebook *notes = swcl_attach(&job->device->attachments, &notebooks);
  if (!notes) return SWCL_NO_MEMORY(error);
  size_t count = notes->count;
  for (size_t i = 0; i < count; i++) {
    *found = &notes->items[i];
    if ((*found)->dtype == job->dtype && strcmp((*found)->name, job->name) == 0) return SWCL_OK;
  }
  note added;
  SWCL_TRY(survey(job, &added, error));
  note *items = realloc(notes->items, (count + 1) * sizeof added);
  if (!items) return SWCL_NO_MEMORY(error);
  notes->items = items;
  notes->count = count + 1;
  *(*found = &notes->items[count]) = added;
  return SWCL_OK;
}

static bool is_planned(const int *plan, const swcl_clblast_group *group) {
  return plan && swcl_clblast_is_of_family(group) && plan[group->first] >= 0;
}

static swcl_status fit(const attempt *self, const swcl_clblast_group *group, size_t items,
                       int *values, swcl_error *error) {
  const swcl_clblast_job *job = self->job;
  swcl_definition definition = job->form.definition;
  swcl_clblast_use use = {job->device, job->dtype, items, SWCL_ONE_PRODUCT};
  if (job->form.batched) use.result = SWCL_BATCH;
  if (definition == SWCL_SYRK || definition == SWCL_HERK) use.result = SWCL_TRIANGLE;
  int *step = &self->note->steps[self->way][group - swcl_clblast_groups];
  if (swcl_clblast_fit(group, &use, step, values)) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                   "%s has too little local memory, or too small work-groups, for CLBlast's %s",
                   job->device->about.label, group->name);
}

static swcl_status choose(const attempt *self, const int *plan, int *values, swcl_error *error) {
  memcpy(values, self->note->database, sizeof self->note->database);
  for (const swcl_clblast_group *group = swcl_clblast_groups; group->name; group++) {
    if (is_planned(plan, group))
      memcpy(&values[group->first], &plan[group->first], group->count * sizeof *plan);
    else if (values[group->first] >= 0)
      SWCL_TRY(fit(self, group, self->job->device->about.info.max_group_size, values, error));
  }
  return SWCL_OK;
}

// An override searches the whole database, so only the groups that differ from it get one.
static swcl_clblast_setup setup_for(const attempt *self, const int *values) {
  swcl_clblast_setup setup = blank_setup(self->job);
  setup.indirect = self->indirect;
  // CLBlast's preprocessor for Mali would unroll by the default count.
  setup.anonymous = self->way == PLAIN || swcl_clblast_unrolling(values);
  for (const swcl_clblast_group *group = swcl_clblast_groups; group->name; group++) {
    size_t first = group->first, size = group->count * sizeof *values;
    if (setup.anonymous || memcmp(&values[first], &self->note->database[first], size) != 0)
      memcpy(&setup.values[first], &values[first], size);
  }
  return setup;
}

// The sample spans more than one tile each way, and more than one of trsm's blocks. It runs the
// same kernels as the job, unless that has sizes for which CLBlast has faster ones.
static swcl_status run_sample(const attempt *self, int tile, swcl_clblast_setup *setup,
                              swcl_error *error) {
  enum { BLOCK = 16 };
  const swcl_clblast_job *job = self->job;
  int64_t side = swcl_max(tile, BLOCK);
  swcl_sample sample = {.form = job->form,
                        .sizes = {side + 3, side + 1, (self->indirect ? BLOCK : side) + 2}};
  swcl_status status = swcl_sample_make(&sample, job->device, job->dtype, job->shapes, error);
  if (status == SWCL_OK) status = job->run_sample(job->work, &sample, setup, error);
  if (status == SWCL_OK) status = swcl_sample_compare(&sample, error);
  swcl_sample_free(&sample);
  return status;
}

// Goes on to smaller parameters for as long as the device refuses a kernel.
static swcl_status run_fitted(const attempt *self, bool on_sample, swcl_error *error) {
  const swcl_clblast_job *job = self->job;
  const int *plan = on_sample ? NULL : job->plan;
  for (;;) {
    int values[SWCL_CLBLAST_VALUES];
    SWCL_TRY(choose(self, plan, values, error));
    if (on_sample) swcl_clblast_force_path(values, self->indirect);
    swcl_clblast_setup setup = setup_for(self, values);
    swcl_status status =
        on_sample ? run_sample(self, swcl_clblast_tile(values, self->indirect), &setup, error)
                  : job->run(job->work, &setup, error);
    if (!setup.refused || is_planned(plan, setup.refused)) return status;
    self->note->steps[self->way][setup.refused - swcl_clblast_groups]++;
    SWCL_TRY(fit(self, setup.refused, setup.refused_above, values, error));
  }
}

static swcl_status check(const void *self, swcl_error *error) {
  return run_fitted(self, true, error);
}

static swcl_status prove(attempt *self, swcl_error *error) {
  const swcl_clblast_job *job = self->job;
  const swcl_form *form = &job->form;
  int values[SWCL_CLBLAST_VALUES];
  SWCL_TRY(choose(self, job->plan, values, error));
  self->indirect = swcl_clblast_is_indirect(values, job->terms);
  const bool facts[] = {self->way == PLAIN, self->indirect,      form->upper,
                        form->conjugate,    form->by_columns[0], form->by_columns[1],
                        form->by_columns[2]};
  swcl_hash variant = self->note->source;
  swcl_hash_add(&variant, facts, sizeof facts);
  char probe[40];
  snprintf(probe, sizeof probe, "clblast-%s-%s-%08x", job->name, swcl_dtype_name(job->dtype),
           (unsigned)variant.low);
  return swcl_prove(job->device, probe, check, self, error);
}

static swcl_status run(const swcl_clblast_job *job, swcl_error *error) {
  attempt self = {.job = job, .way = TUNED};
  SWCL_TRY(find_note(job, &self.note, error));
  bool takes_vectors = swcl_device_verdict(job->device, "vector-arrays") != SWCL_FAILED;
  swcl_status status = takes_vectors ? prove(&self, error) : SWCL_UNSUPPORTED;
  if (status == SWCL_UNSUPPORTED) {
    self.way = PLAIN;
    status = prove(&self, error);
  }
  return status == SWCL_OK ? run_fitted(&self, false, error) : status;
}

// Calls fail on the way to one that works, and a caller's error must stay untouched by success.
swcl_status swcl_clblast_run(const swcl_clblast_job *job, swcl_error *error) {
  swcl_error last;
  swcl_status status = run(job, &last);
  if (status != SWCL_OK) *error = last;
  return status;
}
