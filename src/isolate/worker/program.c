// Commands that make a program in the worker that holds the objects, or say why there is none.
#include "isolate/worker/pocl_cache.h"
#include "isolate/worker/steps.h"
#include "isolate/worker/worker.h"

swcl_status swcl_worker_LOAD(swcl_job *job, swcl_error *error) {
  const uint64_t *words = job->words;
  swcl_site site = {job->subject.cl, job->subject.handle, (cl_uint)words[1],
                    swcl_pointer(words[2])};
  swcl_field recipe = {swcl_pointer(words[4]), words[3]}, rest = recipe;
  swcl_product product = {0};
  swcl_step step;
  char *unpacked[SWCL_MAX_DEVICES];
  size_t count = 0;
  while (count < site.device_count && swcl_step_take(&rest, &step) && swcl_step_is(&step, "binary"))
    unpacked[count++] = swcl_pocl_cache_check(step.contents);
  swcl_status status = swcl_recipe_follow(&site, recipe, &product, error);
  while (count) swcl_pocl_cache_seal(unpacked[--count]);
  if (status == SWCL_BUILD) swcl_error_append(error, "\n%s", swcl_text_string(&product.log));
  job->made = product.program;
  swcl_text_free(&product.log);
  return status;
}

swcl_status swcl_worker_ABANDON(swcl_job *job, swcl_error *error) {
  swcl_error_set(error, SWCL_DEVICE, "%s", (const char *)swcl_pointer(job->words[0]));
  error->code = CL_BUILD_PROGRAM_FAILURE;
  return swcl_failure(error);
}
