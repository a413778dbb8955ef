#include "kernel/kernel.h"

#include "array/weight.h"
#include "device/first_run.h"
#include "kernel/program.h"
#include "program/grid.h"

#include <stdlib.h>
#include <string.h>

static void drop(swcl_resource *resource) {
  swcl_kernel *kernel = (swcl_kernel *)resource;
  if (kernel->kernel) resource->device->cl->clReleaseKernel(kernel->kernel);
}

static swcl_status no_such_kernel(const swcl_program *program, const char *name,
                                  swcl_error *error) {
  swcl_error_set(error, SWCL_ARGUMENT, "the program has no kernel called '%s'; it has:", name);
  const char *other;
  for (size_t i = 0; (other = swcl_program_kernel_name(program, i)); i++)
    swcl_error_append(error, "%s %s", i ? "," : "", other);
  if (!swcl_program_kernel_name(program, 0)) swcl_error_append(error, " none");
  return SWCL_ARGUMENT;
}

static swcl_status read_signature(swcl_kernel *kernel, char *const *lines, swcl_error *error) {
  for (size_t i = 0; i <= kernel->count; i++) swcl_strings_add(&kernel->lines, "%s", lines[i]);
  if (kernel->lines.failed) return SWCL_NO_MEMORY(error);
  swcl_text_format(&kernel->signature, "%s(", lines[0]);
  for (size_t i = 0; i < kernel->count; i++) {
    swcl_parameter_parse(kernel->lines.items[i + 1], &kernel->slots[i].parameter);
    if (i) swcl_text_put(&kernel->signature, ", ");
    swcl_parameter_format(&kernel->slots[i].parameter, &kernel->signature);
  }
  swcl_text_put(&kernel->signature, ")");
  kernel->info.name = kernel->lines.items[0];
  kernel->info.signature = kernel->signature.data;
  return kernel->signature.failed ? SWCL_NO_MEMORY(error) : SWCL_OK;
}

static swcl_status connect(swcl_kernel *kernel, swcl_error *error) {
  const swcl_device *device = kernel->resource.device;
  swcl_kernel_info *info = &kernel->info;
  SWCL_TRY(swcl_kernel_renew(kernel, error));
#define READ(property, field)                                                                      \
  SWCL_CALL(device->cl, error, clGetKernelWorkGroupInfo, kernel->kernel, device->id, property,     \
            sizeof(field), &(field), NULL)
  SWCL_TRY(READ(CL_KERNEL_WORK_GROUP_SIZE, info->max_group_size));
  SWCL_TRY(READ(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, info->required_group));
  return READ(CL_KERNEL_LOCAL_MEM_SIZE, info->local_memory);
#undef READ
}

static swcl_status create(swcl_program *program, const char *name, swcl_kernel **result,
                          swcl_error *error) {
  SWCL_TRY(swcl_program_check_linked(program, error));
  char *const *lines = program->lines.items;
  while (lines && *lines && (**lines == '\t' || strcmp(*lines, name) != 0)) lines++;
  if (!lines || !*lines) return no_such_kernel(program, name, error);
  size_t count = 0;
  while (lines[count + 1] && lines[count + 1][0] == '\t') count++;
  swcl_kernel *kernel = calloc(1, sizeof *kernel + count * sizeof kernel->slots[0]);
  if (!kernel) return SWCL_NO_MEMORY(error);
  swcl_resource_attach(&kernel->resource, program->resource.device, drop);
  kernel->program = program;
  program->references++;
  kernel->count = count;
  swcl_status status = read_signature(kernel, lines, error);
  if (status == SWCL_OK) status = connect(kernel, error);
  if (status == SWCL_OK)
    *result = kernel;
  else
    swcl_kernel_release(kernel);
  return status;
}

swcl_status swcl_kernel_create(swcl_program *program, const char *name, swcl_kernel **kernel,
                               swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(program->resource.device, error, create(program, name, kernel, error));
}

void swcl_kernel_release(swcl_kernel *kernel) {
  if (!kernel) return;
  swcl_resource_detach(&kernel->resource);
  swcl_program_release(kernel->program);
  swcl_strings_free(&kernel->lines);
  swcl_text_free(&kernel->signature);
  free(kernel);
}

const swcl_kernel_info *swcl_kernel_describe(const swcl_kernel *kernel) { return &kernel->info; }

bool swcl_kernel_parameter(const swcl_kernel *kernel, size_t index, swcl_parameter_info *info) {
  if (index >= kernel->count) return false;
  const swcl_parameter *parameter = &kernel->slots[index].parameter;
  *info = (swcl_parameter_info){parameter->name,
                                parameter->space == SWCL_GLOBAL && !parameter->read_only,
                                parameter->space == SWCL_LOCAL};
  return true;
}

// An isolated driver would report these only at the next wait, and PoCL aborts on some.
static swcl_status check_range(const swcl_kernel *kernel, swcl_range *range, swcl_error *error) {
  const swcl_device_info *device = &kernel->resource.device->about.info;
  const size_t *required = kernel->info.required_group;
  if (range->rank < 1 || range->rank > 3)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "a launch has 1 to 3 dimensions, not %zu", range->rank);
  if (!range->group[0]) memcpy(range->group, required, sizeof range->group);
  size_t items = 1, total = 1;
  for (size_t i = 0; i < 3; i++) {
    size_t group = i < range->rank ? range->group[i] : 1, end;
    if (required[0] && group != required[i])
      return SWCL_FAIL(error, SWCL_ARGUMENT, "the kernel requires a group of %zux%zux%zu",
                       required[0], required[1], required[2]);
    if (i >= range->rank) continue;
    if (__builtin_mul_overflow(total, range->global[i], &total) || total > (size_t)1 << 48 ||
        __builtin_add_overflow(range->offset[i], range->global[i], &end))
      return SWCL_FAIL(error, SWCL_ARGUMENT, "a launch has at most 2^48 work-items");
    if (!range->group[0]) continue;
    if (group == 0 || range->global[i] % group)
      return SWCL_FAIL(error, SWCL_ARGUMENT,
                       "in dimension %zu, the group size %zu does not divide the global size %zu",
                       i + 1, group, range->global[i]);
    if (group > device->max_group_shape[i])
      return SWCL_FAIL(error, SWCL_ARGUMENT,
                       "in dimension %zu, the group size is %zu, but the device allows %zu", i + 1,
                       group, device->max_group_shape[i]);
    items *= group;
  }
  size_t limit = swcl_group_limit(kernel->resource.device, kernel->info.max_group_size);
  if (items > limit)
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "the group has %zu work-items, but the device allows %zu%s", items, limit,
                     limit == device->max_group_size ? "" : " for this kernel");
  return SWCL_OK;
}

static swcl_status enqueue(const swcl_kernel *kernel, const swcl_range *range, swcl_event **event,
                           swcl_error *error) {
  swcl_device *device = kernel->resource.device;
  bool empty = false;
  for (size_t i = 0; i < range->rank; i++) empty |= range->global[i] == 0;
  SWCL_TRY(swcl_first_run_catch_up(device, error)); // the user expects the kernel to start now
  if (event) SWCL_TRY(swcl_event_begin(device, event, error));
  if (!empty)
    SWCL_TRY(
        swcl_queue_kernel(device->queue, kernel->kernel, kernel->info.name, range, NULL, error));
  return event ? swcl_event_end(*event, error) : SWCL_OK;
}

static swcl_status launch(swcl_kernel *kernel, swcl_range range, const swcl_argument *arguments,
                          size_t count, swcl_event **result, swcl_error *error) {
  swcl_event *event = NULL;
  swcl_status status = check_range(kernel, &range, error);
  if (status == SWCL_OK) status = swcl_kernel_bind(kernel, arguments, count, error);
  if (status == SWCL_OK)
    status = enqueue(kernel, &range, result ? &event : NULL, error);
  else
    swcl_error_prefix(error, "kernel '%s': ", kernel->info.name);
  status = swcl_stage_out(kernel, status, error);
  if (status != SWCL_OK)
    swcl_event_release(event);
  else if (result)
    *result = event;
  return status;
}

swcl_status swcl_kernel_launch(swcl_kernel *kernel, const swcl_range *range,
                               const swcl_argument *arguments, size_t count, swcl_event **event,
                               swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_PROFILED(kernel->info.name, swcl_weight_of_arguments(arguments, count));
  return SWCL_WITH(kernel->resource.device, error,
                   launch(kernel, *range, arguments, count, event, error));
}
