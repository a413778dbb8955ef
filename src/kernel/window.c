// A dense view with an offset reaches a kernel as a sub-buffer, if the driver allows one there.
//
// OpenCL leaves it undefined to use a buffer beside its sub-buffer, or two sub-buffers that
// overlap, unless all of them are only read. So arguments that start at the same byte share one
// sub-buffer, one that starts at the buffer's first byte gets one too, and a view that overlaps
// another argument is left to stage.c.
//
// A sub-buffer lasts for one launch. One that was kept would keep its parent from being freed, and
// would still stand on it after the pool had given it to another array.
#include "kernel/kernel.h"

// An isolated driver is waited for as it makes a sub-buffer, but not as it copies.
enum { LEAST_ISOLATED = 64 << 10 };

static bool is_beside(const swcl_slot *slot, const swcl_slot *other) {
  return other->array && other->array->buffer->memory == slot->array->buffer->memory;
}

static bool is_written(const swcl_kernel *kernel, const swcl_slot *slot) {
  for (const swcl_slot *other = kernel->slots; other < kernel->slots + kernel->count; other++)
    if (is_beside(slot, other) && !other->parameter.read_only) return true;
  return false;
}

static bool may_have_window(const swcl_kernel *kernel, const swcl_slot *slot) {
  const swcl_array *view = slot->array;
  const swcl_device *device = kernel->resource.device;
  size_t alignment = device->traits.sub_buffer_alignment;
  if (!slot->copied || !swcl_layout_is_dense(&view->layout) || swcl_slot_is_padded(slot) ||
      view->buffer->address || !alignment || swcl_layout_origin(&view->layout) % alignment)
    return false;
  if (device->about.options.isolate && swcl_layout_bytes(&view->layout) < LEAST_ISOLATED)
    return false;
  if (!is_written(kernel, slot)) return true;
  for (const swcl_slot *other = kernel->slots; other < kernel->slots + kernel->count; other++)
    if (other->array && swcl_arrays_overlap(view, other->array) &&
        (!swcl_is_same_view(view, other->array) || swcl_slot_is_padded(other)))
      return false;
  return true;
}

// Whether it would be passed as the parent of another argument's sub-buffer.
static bool is_parent(const swcl_kernel *kernel, const swcl_slot *slot) {
  if (!slot->array || slot->copied || swcl_layout_count(&slot->array->layout) == 0) return false;
  for (const swcl_slot *other = kernel->slots; other < kernel->slots + kernel->count; other++)
    if (other->windowed && is_beside(slot, other)) return is_written(kernel, slot);
  return false;
}

static bool shares_window(const swcl_slot *slot, const swcl_slot *other) {
  return other->windowed && is_beside(slot, other) &&
         swcl_layout_origin(&slot->array->layout) == swcl_layout_origin(&other->array->layout);
}

static swcl_status open_window(swcl_kernel *kernel, swcl_slot *slot, swcl_error *error) {
  swcl_slot *end = kernel->slots + kernel->count;
  cl_buffer_region region = {swcl_layout_origin(&slot->array->layout), 0};
  for (const swcl_slot *other = slot; other < end; other++)
    if (shares_window(slot, other) && swcl_layout_bytes(&other->array->layout) > region.size)
      region.size = swcl_layout_bytes(&other->array->layout);
  cl_int code = CL_SUCCESS;
  cl_mem window = kernel->resource.device->cl->clCreateSubBuffer(
      slot->array->buffer->memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
  SWCL_TRY(swcl_check(code, "clCreateSubBuffer", error));
  slot->owns_window = true;
  for (swcl_slot *other = slot; other < end; other++)
    if (shares_window(slot, other)) other->window = window;
  return SWCL_OK;
}

swcl_status swcl_windows_open(swcl_kernel *kernel, swcl_error *error) {
  swcl_slot *end = kernel->slots + kernel->count;
  for (swcl_slot *slot = kernel->slots; slot < end; slot++)
    slot->windowed = may_have_window(kernel, slot);
  for (swcl_slot *slot = kernel->slots; slot < end; slot++)
    slot->windowed |= is_parent(kernel, slot);
  for (swcl_slot *slot = kernel->slots; slot < end; slot++) {
    swcl_status status =
        slot->windowed && !slot->window ? open_window(kernel, slot, error) : SWCL_OK;
    if (status == SWCL_OK) continue;
    swcl_windows_close(kernel);
    // A host's buffer may itself be a sub-buffer, and those have none. The copies still serve.
    bool refused = status == SWCL_UNSUPPORTED ||
                   (status == SWCL_DEVICE && (error->code == CL_INVALID_MEM_OBJECT ||
                                              error->code == CL_MISALIGNED_SUB_BUFFER_OFFSET));
    return refused ? SWCL_OK : status;
  }
  for (swcl_slot *slot = kernel->slots; slot < end; slot++) slot->copied &= !slot->windowed;
  return SWCL_OK;
}

// The driver keeps a released sub-buffer until the launch has run.
void swcl_windows_close(swcl_kernel *kernel) {
  for (swcl_slot *slot = kernel->slots; slot < kernel->slots + kernel->count; slot++) {
    if (slot->owns_window) kernel->resource.device->cl->clReleaseMemObject(slot->window);
    slot->window = NULL;
    slot->windowed = slot->owns_window = false;
  }
}
