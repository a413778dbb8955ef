#include "fourier/plan.h"

#include "program/compile.h"
#include "program/grid.h"

#include <stdlib.h>
#include <string.h>

// A plan owns its kernels, since the device keeps those of program/library.h for ever.
typedef struct {
  swcl_fft_step step; // its pointers die with the recipe
  cl_program program;
  swcl_library_kernel kernel;
} pass;

struct swcl_fft_plan {
  // The tables are not swcl_buffers, which would keep their device open.
  cl_mem buffers[SWCL_FFT_BUFFERS];
  size_t scratch_bytes, table_bytes, count;
  pass passes[];
};

static size_t group_of(const swcl_fft_step *step) {
  return step->range.group[0] * step->range.group[1] * step->range.group[2];
}

// From its declaration, such as "__local float2 sdata[1088];".
static size_t local_memory_of(const char *source) {
  const char *array = strstr(source, "2 sdata[");
  if (!array) return 0;
  return strtoull(strchr(array, '[') + 1, NULL, 10) * (array[-1] == 'e' ? 16 : 8);
}

static swcl_status check_group(const swcl_device *device, const swcl_fft_step *step, size_t limit,
                               swcl_error *error) {
  const size_t *shape = device->about.info.max_group_shape;
  bool fits = group_of(step) <= limit;
  for (size_t i = 0; i < 3; i++) fits &= !shape[i] || step->range.group[i] <= shape[i];
  if (fits) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED, "VkFFT needs work-groups of %zu, and may have %zu",
                   group_of(step), limit);
}

// VkFFT does not always keep to the limits that it is given.
static swcl_status check_limits(const swcl_device *device, const swcl_recipe *recipe,
                                size_t max_group, swcl_error *error) {
  for (size_t i = 0; i < recipe->count; i++) {
    const swcl_fft_step *step = &recipe->steps[i];
    if (!step->source) continue;
    SWCL_TRY(check_group(device, step, max_group, error));
    if (local_memory_of(step->source) > device->traits.local_memory)
      return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                       "VkFFT needs %zu bytes of local memory, and may have %zu",
                       local_memory_of(step->source), device->traits.local_memory);
  }
  return SWCL_OK;
}

static swcl_status build(swcl_device *device, const swcl_fft_step *step, size_t *max_group,
                         pass *built, swcl_error *error) {
  const char *name = strstr(step->source, "VkFFT_main_R2C") ? "VkFFT_main_R2C" : "VkFFT_main";
  *built = (pass){.step = *step, .kernel.name = name};
  swcl_unit unit = {.name = "VkFFT", .defines = "", .parts = {step->source}};
  SWCL_TRY(swcl_unit_build(device, &unit, &built->program, error));
  cl_int code = CL_SUCCESS;
  built->kernel.kernel = device->cl->clCreateKernel(built->program, name, &code);
  SWCL_TRY(swcl_check(code, "clCreateKernel", error));
  size_t limit = 0;
  SWCL_TRY(swcl_grid_limit(device, &built->kernel, &limit, error));
  if (limit < group_of(step)) *max_group = limit;
  return check_group(device, step, limit, error);
}

static void release(const swcl_device *device, const pass *built) {
  if (built->kernel.kernel) device->cl->clReleaseKernel(built->kernel.kernel);
  if (built->program) device->cl->clReleaseProgram(built->program);
}

static swcl_status launch(swcl_device *device, const swcl_fft_plan *plan, pass *built,
                          swcl_error *error) {
  for (cl_uint i = 0; i < built->step.buffer_count; i++)
    SWCL_TRY(SWCL_CALL(device->cl, error, clSetKernelArg, built->kernel.kernel, i, sizeof(cl_mem),
                       &plan->buffers[built->step.buffers[i]]));
  return swcl_library_launch(device, &built->kernel, &built->step.range, NULL, error);
}

static swcl_status set_up(swcl_device *device, const swcl_recipe *recipe, const swcl_fft_step *step,
                          size_t *max_group, swcl_fft_plan *plan, swcl_error *error) {
  if (!step->source)
    return SWCL_TRANSFER(device->queue, error, clEnqueueWriteBuffer,
                         plan->buffers[step->buffers[0]], CL_TRUE, 0,
                         recipe->sizes[step->buffers[0]], step->bytes);
  pass once;
  swcl_status status = build(device, step, max_group, &once, error);
  if (status == SWCL_OK) status = launch(device, plan, &once, error);
  if (status == SWCL_OK) status = swcl_queue_finish(device->queue, error);
  release(device, &once);
  return status;
}

static swcl_status fill(swcl_device *device, const swcl_recipe *recipe, size_t *max_group,
                        swcl_fft_plan *plan, swcl_error *error) {
  for (size_t i = recipe->setup; i < recipe->count; i++)
    SWCL_TRY(build(device, &recipe->steps[i], max_group, &plan->passes[plan->count++], error));
  for (size_t i = SWCL_FFT_FIRST_TABLE; i < SWCL_FFT_BUFFERS; i++) {
    if (!recipe->sizes[i]) continue;
    SWCL_TRY(swcl_memory_create(device, recipe->sizes[i], &plan->buffers[i], error));
    plan->table_bytes += recipe->sizes[i];
  }
  for (size_t i = 0; i < recipe->setup; i++)
    SWCL_TRY(set_up(device, recipe, &recipe->steps[i], max_group, plan, error));
  plan->scratch_bytes = recipe->sizes[SWCL_FFT_SCRATCH];
  return SWCL_OK;
}

swcl_status swcl_fft_plan_make(swcl_device *device, const swcl_recipe *recipe, size_t *max_group,
                               swcl_fft_plan **result, swcl_error *error) {
  SWCL_TRY(check_limits(device, recipe, *max_group, error));
  swcl_fft_plan *plan = calloc(1, sizeof *plan + (recipe->count - recipe->setup) * sizeof(pass));
  if (!plan) return SWCL_NO_MEMORY(error);
  swcl_status status = fill(device, recipe, max_group, plan, error);
  if (status == SWCL_OK)
    *result = plan;
  else
    swcl_fft_plan_free(device, plan);
  return status;
}

swcl_status swcl_fft_plan_run(swcl_device *device, swcl_fft_plan *plan, const swcl_buffer *from,
                              const swcl_buffer *to, swcl_error *error) {
  swcl_buffer *scratch = NULL;
  if (plan->scratch_bytes)
    SWCL_TRY(swcl_buffer_create(device, plan->scratch_bytes, &scratch, error));
  plan->buffers[SWCL_FFT_INPUT] = from->memory;
  plan->buffers[SWCL_FFT_OUTPUT] = to->memory;
  plan->buffers[SWCL_FFT_SCRATCH] = scratch ? scratch->memory : NULL;
  swcl_status status = SWCL_OK;
  for (size_t i = 0; i < plan->count && status == SWCL_OK; i++)
    status = launch(device, plan, &plan->passes[i], error);
  swcl_buffer_release(scratch);
  return status;
}

size_t swcl_fft_plan_bytes(const swcl_fft_plan *plan) { return plan ? plan->table_bytes : 0; }

void swcl_fft_plan_free(swcl_device *device, swcl_fft_plan *plan) {
  if (!plan) return;
  for (size_t i = 0; i < plan->count; i++) release(device, &plan->passes[i]);
  for (size_t i = SWCL_FFT_FIRST_TABLE; i < SWCL_FFT_BUFFERS; i++)
    if (plan->buffers[i]) device->cl->clReleaseMemObject(plan->buffers[i]);
  free(plan);
}
