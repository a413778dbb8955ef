#include "ops/rule.h"
#include "base/embed.h"
#include "expr/types.h"

#include <inttypes.h>
#include <stdio.h>
#include <switchcl/array.h>

SWCL_EMBED(rule_source, "ops/kernels/rule.cl");

enum {
  // The host makes this many in a few milliseconds, where building a kernel may take a second.
  USUAL_LIMIT = 1 << 18,
  SIMULATOR_LIMIT = INT32_MAX, // its kernels are far slower than the host
  STEPS = 4, // with fewer, a GPU cannot start work-groups as fast as it can store their results
};

static const swcl_key chosen_limit = {.size = sizeof(int64_t)};

static swcl_status read_limit(const swcl_device *device, int64_t *limit) {
  const int64_t *chosen = swcl_attached(device->attachments, &chosen_limit);
  *limit = chosen ? *chosen : swcl_is_oclgrind(&device->about.info) ? SIMULATOR_LIMIT : USUAL_LIMIT;
  return SWCL_OK;
}

static swcl_status set_limit(swcl_device *device, int64_t limit, int64_t *previous,
                             swcl_error *error) {
  if (previous) read_limit(device, previous);
  int64_t *chosen = swcl_attach(&device->attachments, &chosen_limit);
  if (!chosen) return SWCL_NO_MEMORY(error);
  *chosen = limit;
  return SWCL_OK;
}

swcl_status swcl_device_set_host_fill_limit(swcl_device *device, int64_t limit, int64_t *previous,
                                            swcl_error *error) {
  SWCL_OPTIONAL(error);
  if (limit < 0)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "the limit cannot be negative, got %" PRId64, limit);
  return SWCL_WITH(device, error, set_limit(device, limit, previous, error));
}

swcl_status swcl_rule_fill(swcl_array *array, swcl_generator on_host, swcl_producer on_device,
                           const void *context, swcl_error *error) {
  swcl_device *device = swcl_device_of(array);
  int64_t limit = 0;
  SWCL_TRY(SWCL_WITH(device, error, read_limit(device, &limit)));
  if (on_device && device->traits.int64 && swcl_layout_count(&array->layout) > limit) {
    swcl_status status = swcl_array_produce(array, on_device, context, error);
    // The host stands in for a kernel that is refused, unless the user wants only kernels.
    if (limit == 0 || (status != SWCL_BUILD && status != SWCL_UNSUPPORTED)) return status;
  }
  return swcl_array_generate(array, on_host, context, error);
}

swcl_array swcl_rule_places(const swcl_array *dense) {
  const swcl_layout *layout = &dense->layout;
  int64_t parts = 1 + swcl_is_complex(layout->dtype), count = swcl_layout_count(layout) * parts;
  return (swcl_array){dense->buffer,
                      {swcl_dtypes[layout->dtype].part, 1, {count}, {1}, layout->offset * parts}};
}

swcl_status swcl_rule_launch(const swcl_array *dense, const swcl_rule_kernel *kernel,
                             swcl_error *error) {
  swcl_layout places = swcl_rule_places(dense).layout;
  const swcl_dtype_traits *traits = &swcl_dtypes[places.dtype];
  char defines[256];
  snprintf(defines, sizeof defines,
           "#define WIDE %d\n#define WORD %s\n#define BITS %zu\n#define FRACTION %d\n"
           "#define STEPS %d\n%s",
           kernel->wide, swcl_dtypes[swcl_bits_of(places.dtype)].c_name, 8 * traits->size,
           traits->significand ? traits->significand - 1 : 0, STEPS, kernel->defines);
  swcl_raw arguments[3 + SWCL_COUNT(kernel->arguments)] = {
      SWCL_RAW(dense->buffer->memory), SWCL_RAW(places.offset), SWCL_RAW(places.shape[0])};
  size_t count = 3;
  for (size_t i = 0; i < SWCL_COUNT(kernel->arguments) && kernel->arguments[i].size; i++)
    arguments[count++] = kernel->arguments[i];
  int64_t each = INT64_C(4) * STEPS;
  swcl_grid grid = {(places.shape[0] + each - 1) / each, 0,
                    (double)each * kernel->cost * (kernel->wide ? SWCL_DOUBLE_COST : 1)};
  swcl_unit unit = {.name = kernel->name,
                    .defines = defines,
                    .parts = {swcl_prelude, rule_source, kernel->source}};
  return swcl_grid_run(swcl_device_of(dense), &unit, kernel->name, grid, arguments, count, error);
}
