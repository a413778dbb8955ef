// A kernel takes a whole buffer, and sees no strides. So it gets a dense copy of a view, which goes
// back afterwards unless the parameter is const. A sub-buffer would save the copy only at the few
// offsets that a driver allows, and is undefined beside another argument on the same memory.
#include "compute/kernel.h"

#include <string.h>

static bool is_same_view(const swcl_array *a, const swcl_array *b) {
  const swcl_layout *first = &a->layout, *second = &b->layout;
  return a->buffer->memory == b->buffer->memory && first->dtype == second->dtype &&
         first->offset == second->offset && swcl_same_shape(first, second) &&
         memcmp(first->strides, second->strides, first->rank * sizeof first->strides[0]) == 0;
}

// The copy that goes back would undo what the kernel wrote to the same elements by another way.
static swcl_status check_sole_writer(const swcl_kernel *kernel, const swcl_slot *slot,
                                     bool has_pointers, swcl_error *error) {
  const swcl_array *view = slot->array;
  if (swcl_layout_may_repeat(&view->layout))
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "the view overlaps itself, so it cannot be written; make the parameter const");
  if (has_pointers && view->buffer->address)
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "the kernel would write to a copy of this view, which its pointers could also "
                     "reach; make the parameter const, or pass a dense array");
  for (size_t i = 0; i < kernel->count; i++) {
    const swcl_slot *other = &kernel->slots[i];
    if (other->array && !other->parameter.read_only && swcl_arrays_overlap(view, other->array) &&
        !(other->copied && is_same_view(view, other->array)))
      return SWCL_FAIL(error, SWCL_ARGUMENT,
                       "the view overlaps argument %zu, and the kernel may write to both; make one "
                       "of them const, or pass a copy",
                       i + 1);
  }
  return SWCL_OK;
}

swcl_status swcl_stage_in(swcl_kernel *kernel, size_t index, bool has_pointers, swcl_error *error) {
  swcl_slot *slot = &kernel->slots[index];
  if (!slot->parameter.read_only) SWCL_TRY(check_sole_writer(kernel, slot, has_pointers, error));
  for (const swcl_slot *earlier = kernel->slots; earlier < slot; earlier++)
    if (earlier->copied && is_same_view(slot->array, earlier->array)) {
      slot->copy = earlier->copy;
      slot->copy.buffer->references++;
      return SWCL_OK;
    }
  return swcl_copy_dense(slot->array, &slot->copy, error);
}

swcl_status swcl_stage_out(swcl_kernel *kernel, swcl_status launched, swcl_error *error) {
  swcl_status status = launched;
  for (swcl_slot *slot = kernel->slots; slot < kernel->slots + kernel->count; slot++) {
    if (!slot->copy.buffer) continue;
    if (status == SWCL_OK && !slot->parameter.read_only)
      status = swcl_copy_elements(slot->array, &slot->copy, error);
    swcl_buffer_release(slot->copy.buffer);
    slot->copy.buffer = NULL;
  }
  return launched == SWCL_OK ? swcl_after_writing(status, error) : status;
}
