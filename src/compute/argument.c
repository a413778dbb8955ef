// Matches a host's values to a kernel's parameters. Drivers check at most the size, and crash on a
// number where they expect a buffer.
#include "compute/array.h"
#include "compute/kernel.h"

#include <inttypes.h>
#include <string.h>

static swcl_status mismatch(const char *wanted, const swcl_argument *argument, swcl_error *error) {
  static const char *const kinds[] = {"an array", "a number", "a list of numbers",
                                      "a string of bytes", "local memory"};
  return SWCL_FAIL(error, SWCL_ARGUMENT, "expected %s, got %s", wanted,
                   (size_t)argument->kind < SWCL_COUNT(kinds) ? kinds[argument->kind]
                                                              : (const char *)argument->data);
}

// `key` identifies the value, and is remembered if it is small.
static swcl_status send(swcl_kernel *kernel, size_t index, const void *key, size_t key_size,
                        const void *value, size_t size, swcl_error *error) {
  swcl_sent *sent = &kernel->slots[index].sent;
  if (sent->size == key_size && memcmp(sent->bytes, key, key_size) == 0) return SWCL_OK;
  sent->size = 0;
  SWCL_TRY(SWCL_CALL(kernel->resource.device->cl, error, clSetKernelArg, kernel->kernel,
                     (cl_uint)index, size, value));
  if (key_size > sizeof sent->bytes) return SWCL_OK;
  memcpy(sent->bytes, key, key_size);
  sent->size = key_size;
  return SWCL_OK;
}

// Complex numbers are pairs of their part. Kernels without cl_khr_fp16 often take 16-bit floats as
// ushort, and bf16 has no other type.
static bool holds(const swcl_parameter *parameter, swcl_dtype dtype) {
  swcl_dtype part = swcl_dtypes[dtype].part;
  return parameter->width == 0 || part == parameter->dtype ||
         (parameter->dtype == SWCL_U8 && part == SWCL_BOOL) ||
         (parameter->dtype == SWCL_U16 && (part == SWCL_F16 || part == SWCL_BF16));
}

static swcl_status bind_array(swcl_kernel *kernel, size_t index, const swcl_argument *argument,
                              swcl_error *error) {
  const swcl_parameter *parameter = &kernel->slots[index].parameter;
  if (argument->kind != SWCL_ARG_ARRAY) return mismatch("an array", argument, error);
  if (!argument->array) return SWCL_FAIL(error, SWCL_CLOSED, "the array has been closed");
  const swcl_layout *layout = &argument->array->layout;
  const swcl_buffer *buffer = argument->array->buffer;
  SWCL_TRY(swcl_buffer_check(buffer, kernel->resource.device, "the array", error));
  if (!holds(parameter, layout->dtype))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "expected an array of %s, got one of %s",
                     swcl_dtype_name(parameter->dtype), swcl_dtype_name(layout->dtype));
  if (layout->offset != 0 || !swcl_layout_is_dense(layout))
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "the array is a view that is transposed, strided or offset, which a kernel "
                     "cannot see; pass a copy of it");
  return send(kernel, index, &buffer->serial, sizeof buffer->serial, &buffer->memory,
              sizeof(cl_mem), error);
}

static swcl_status bind_local(swcl_kernel *kernel, size_t index, const swcl_argument *argument,
                              uint64_t *used, swcl_error *error) {
  size_t element = kernel->slots[index].parameter.size, size = argument->count;
  uint64_t limit = kernel->resource.device->about.info.local_memory;
  if (argument->kind != SWCL_ARG_LOCAL) return mismatch("a size of local memory", argument, error);
  if (size == 0 || (element && size % element))
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "%zu bytes of local memory do not hold a whole, positive number of elements",
                     size);
  if (size > limit || *used + size > limit)
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "%zu bytes of local memory on top of %" PRIu64 " pass the device's %" PRIu64,
                     size, *used, limit);
  *used += size;
  return send(kernel, index, &size, sizeof size, NULL, size, error);
}

static swcl_status bind_value(swcl_kernel *kernel, size_t index, const swcl_argument *argument,
                              swcl_error *error) {
  const swcl_parameter *parameter = &kernel->slots[index].parameter;
  if (parameter->width == 0) {
    if (argument->kind != SWCL_ARG_BYTES) return mismatch("a string of bytes", argument, error);
    if (argument->count == 0 || (parameter->size && argument->count != parameter->size))
      return SWCL_FAIL(error, SWCL_ARGUMENT, "expected %zu bytes, got %zu", parameter->size,
                       argument->count);
    return send(kernel, index, argument->data, argument->count, argument->data, argument->count,
                error);
  }
  swcl_scalar pair[2] = {{.re = argument->scalar.re}, {.re = argument->scalar.im}};
  const swcl_scalar *components = argument->data;
  if (argument->kind == SWCL_ARG_SCALAR && parameter->width == 1)
    components = &argument->scalar;
  else if (argument->kind == SWCL_ARG_SCALAR && argument->scalar.kind == SWCL_COMPLEX &&
           parameter->width == 2)
    components = pair;
  else if (argument->kind != SWCL_ARG_VECTOR || parameter->width == 1)
    return mismatch(parameter->width == 1 ? "a number" : "a list of numbers", argument, error);
  else if (argument->count != parameter->width)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "expected %zu numbers, got %zu", parameter->width,
                     argument->count);
  cl_double16 value;
  memset(&value, 0, parameter->size);
  for (size_t i = 0, step = swcl_dtypes[parameter->dtype].size; i < parameter->width; i++)
    SWCL_TRY(swcl_scalar_store(&components[i], parameter->dtype, (char *)&value + i * step, error));
  return send(kernel, index, &value, parameter->size, &value, parameter->size, error);
}

static swcl_status bind(swcl_kernel *kernel, size_t index, const swcl_argument *argument,
                        uint64_t *local_used, swcl_error *error) {
  switch (kernel->slots[index].parameter.space) {
  case SWCL_BY_VALUE: return bind_value(kernel, index, argument, error);
  case SWCL_LOCAL: return bind_local(kernel, index, argument, local_used, error);
  case SWCL_OPAQUE:
    return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                     "images, samplers, pipes and queues cannot be passed");
  default: return bind_array(kernel, index, argument, error);
  }
}

swcl_status swcl_kernel_bind(swcl_kernel *kernel, const swcl_argument *arguments, size_t count,
                             swcl_error *error) {
  const swcl_device_info *device = &kernel->resource.device->about.info;
  if (count != kernel->count)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "%s takes %zu arguments, got %zu",
                     kernel->info.signature, kernel->count, count);
  uint64_t local_used = kernel->info.local_memory;
  // NVIDIA's compiler has the last word on static local memory, and allows more than it reports.
  if (local_used > device->local_memory && !device->compute_capability)
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "it declares %" PRIu64 " bytes of local memory, but the device has %" PRIu64,
                     local_used, device->local_memory);
  for (size_t i = 0; i < count; i++) {
    swcl_status status = bind(kernel, i, &arguments[i], &local_used, error);
    if (status == SWCL_OK) continue;
    swcl_text parameter = {0};
    swcl_parameter_format(&kernel->slots[i].parameter, &parameter);
    swcl_error_prefix(error, "argument %zu (%s): ", i + 1, swcl_text_string(&parameter));
    swcl_text_free(&parameter);
    return status;
  }
  return SWCL_OK;
}
