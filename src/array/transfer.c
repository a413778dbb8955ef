// Elements into, out of and between arrays. A view that is not dense goes through a dense copy.
#include "array/array.h"
#include "array/weight.h"
#include "base/embed.h"
#include "device/event.h"
#include "device/order.h"
#include "program/grid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SWCL_EMBED(copy_source, "array/kernels/copy.cl");

enum {
  CHUNK = 16 << 20, // the most that a transfer keeps on the host
  // NVIDIA's fill counts in 32 bits: it stalls or faults once it is 2^31 elements into a buffer.
  FILL_REACH = 1 << 30,
};

static size_t at_most(size_t length, size_t limit) { return length < limit ? length : limit; }

static swcl_status copy_strided(const swcl_array *to, const swcl_array *from, swcl_error *error) {
  swcl_device *device = swcl_device_of(to);
  int64_t shape[8] = {0}, to_strides[8] = {0}, from_strides[8] = {0};
  int rank = 0;
  for (size_t i = to->layout.rank; i-- > 0;) {
    if (to->layout.shape[i] == 1) continue;
    shape[rank] = to->layout.shape[i];
    to_strides[rank] = to->layout.strides[i];
    from_strides[rank++] = from->layout.strides[i];
  }
  static const char *const words[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
  size_t size = swcl_dtypes[to->layout.dtype].size,
         word = at_most(size, device->traits.int64 ? 8 : 4);
  char defines[96];
  snprintf(defines, sizeof defines, "#define WORD %s\n#define WORDS %zu\n#define RANK %d\n",
           words[word], size / word, rank);
  int64_t count = swcl_layout_count(&to->layout);
  const swcl_raw arguments[] = {SWCL_RAW(to->buffer->memory),
                                swcl_raw_intmax(device, (int64_t[]){to->layout.offset}, 1),
                                swcl_raw_intmax(device, to_strides, 8),
                                SWCL_RAW(from->buffer->memory),
                                swcl_raw_intmax(device, (int64_t[]){from->layout.offset}, 1),
                                swcl_raw_intmax(device, from_strides, 8),
                                swcl_raw_intmax(device, shape, 8),
                                swcl_raw_intmax(device, (int64_t[]){count}, 1)};
  swcl_unit unit = {.name = "copy.cl", .defines = defines, .parts = {swcl_prelude, copy_source}};
  return swcl_grid_run(device, &unit, "copy", swcl_grid_linear(count), arguments,
                       SWCL_COUNT(arguments), error);
}

static swcl_status copy_elements(const swcl_array *to, const swcl_array *from, swcl_error *error) {
  swcl_device *device = swcl_device_of(to);
  size_t bytes = swcl_layout_bytes(&to->layout);
  if (bytes == 0) return SWCL_OK;
  if (!swcl_layout_is_dense(&to->layout) || !swcl_layout_is_dense(&from->layout))
    return copy_strided(to, from, error);
  SWCL_TRY(swcl_queue_admit_transfer(device->queue, error));
  return SWCL_TRANSFER(device->queue, error, clEnqueueCopyBuffer, from->buffer->memory,
                       to->buffer->memory, swcl_layout_origin(&from->layout),
                       swcl_layout_origin(&to->layout), bytes);
}

swcl_status swcl_copy_elements(const swcl_array *to, const swcl_array *from, swcl_error *error) {
  SWCL_HIDDEN_COPY(swcl_weight(to));
  return copy_elements(to, from, error);
}

swcl_status swcl_copy_dense(const swcl_array *array, swcl_array *copy, swcl_error *error) {
  SWCL_TRY(swcl_buffer_check_input(array->buffer, swcl_device_of(array), "the array", error));
  SWCL_TRY(swcl_array_make_like(array, copy, error));
  swcl_status status = swcl_copy_elements(copy, array, error);
  if (status != SWCL_OK) {
    swcl_buffer_release(copy->buffer);
    copy->buffer = NULL;
  }
  return status;
}

static swcl_status assign(const swcl_array *to, const swcl_array *from, swcl_error *error) {
  SWCL_TRY(swcl_array_check_writable(to, swcl_device_of(to), "the destination", error));
  SWCL_TRY(swcl_buffer_check_input(from->buffer, swcl_device_of(to), "the source", error));
  if (to->layout.dtype != from->layout.dtype || !swcl_same_shape(&to->layout, &from->layout))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "a %s %s array cannot be assigned to a %s %s array",
                     SWCL_SHAPE(&from->layout), swcl_dtype_name(from->layout.dtype),
                     SWCL_SHAPE(&to->layout), swcl_dtype_name(to->layout.dtype));
  if (!swcl_arrays_overlap(to, from)) return copy_elements(to, from, error);
  swcl_array copy;
  SWCL_TRY(swcl_copy_dense(from, &copy, error));
  swcl_status status = copy_elements(to, &copy, error);
  swcl_buffer_release(copy.buffer);
  return status;
}

swcl_status swcl_array_assign(swcl_array *to, const swcl_array *from, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(swcl_device_of(to), error, assign(to, from, error));
}

// `start` and `length` are bytes within a dense array.
static swcl_status write_part(const swcl_array *array, size_t start, const void *bytes,
                              size_t length, swcl_error *error) {
  swcl_device *device = swcl_device_of(array);
  SWCL_TRY(swcl_buffer_check(array->buffer, device, "the array", error));
  return SWCL_TRANSFER(device->queue, error, clEnqueueWriteBuffer, array->buffer->memory, CL_TRUE,
                       swcl_layout_origin(&array->layout) + start, length, bytes);
}

static swcl_status read_part(const swcl_array *array, size_t start, void *bytes, size_t length,
                             swcl_error *error) {
  swcl_device *device = swcl_device_of(array);
  SWCL_TRY(swcl_buffer_check_input(array->buffer, device, "the array", error));
  // NVIDIA's driver copies from its own pages to the caller's, a quarter more slowly if those are
  // not aligned alike, as no large block from malloc is. So the bytes up to a boundary go first.
  enum { LARGE = 16 << 20, PAGE = 4096 };
  size_t head = length < LARGE ? 0 : -(uintptr_t)bytes % PAGE;
  if (head) SWCL_TRY(read_part(array, start, bytes, head, error));
  SWCL_TRY(SWCL_TRANSFER(device->queue, error, clEnqueueReadBuffer, array->buffer->memory, CL_TRUE,
                         swcl_layout_origin(&array->layout) + start + head, length - head,
                         (char *)bytes + head));
  return swcl_queue_check(device->queue, error);
}

static swcl_status produce(const swcl_array *array, swcl_producer fill, const void *context,
                           swcl_error *error) {
  SWCL_TRY(swcl_array_check_writable(array, swcl_device_of(array), "the array", error));
  if (swcl_layout_count(&array->layout) == 0) return SWCL_OK;
  if (swcl_layout_is_dense(&array->layout)) return fill(array, context, error);
  swcl_array dense;
  SWCL_TRY(swcl_array_make_like(array, &dense, error));
  swcl_status status = fill(&dense, context, error);
  if (status == SWCL_OK) status = swcl_copy_elements(array, &dense, error);
  swcl_buffer_release(dense.buffer);
  return status;
}

swcl_status swcl_array_produce(swcl_array *array, swcl_producer fill, const void *context,
                               swcl_error *error) {
  SWCL_PROFILED_HELPER("generate", swcl_weight(array));
  return SWCL_WITH(swcl_device_of(array), error, produce(array, fill, context, error));
}

static swcl_status check_length(const swcl_layout *layout, size_t length, swcl_error *error) {
  if (length == swcl_layout_bytes(layout)) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "a %s %s array takes %zu bytes, not %zu",
                   SWCL_SHAPE(layout), swcl_dtype_name(layout->dtype), swcl_layout_bytes(layout),
                   length);
}

static swcl_status from_bytes(const swcl_array *dense, const void *bytes, swcl_error *error) {
  return write_part(dense, 0, bytes, swcl_layout_bytes(&dense->layout), error);
}

swcl_status swcl_array_write(swcl_array *array, const void *bytes, size_t length,
                             swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_TRY(check_length(&array->layout, length, error));
  return SWCL_WITH(swcl_device_of(array), error, produce(array, from_bytes, bytes, error));
}

static swcl_status from_element(const swcl_array *dense, const void *element, swcl_error *error) {
  swcl_device *device = swcl_device_of(dense);
  swcl_dtype dtype = dense->layout.dtype;
  size_t size = swcl_dtypes[dtype].size, bytes = swcl_layout_bytes(&dense->layout);
  if (device->traits.fills && swcl_layout_origin(&dense->layout) + bytes <= FILL_REACH) {
    SWCL_TRY(swcl_queue_admit_transfer(device->queue, error));
    return SWCL_TRANSFER(device->queue, error, clEnqueueFillBuffer, dense->buffer->memory, element,
                         size, swcl_layout_origin(&dense->layout), bytes);
  }
  swcl_array single;
  SWCL_TRY(swcl_array_make(device, dtype, 0, NULL, &single, error));
  swcl_layout flat = {dtype, 1, {swcl_layout_count(&dense->layout)}, {1}, dense->layout.offset};
  swcl_layout repeated = {dtype, 1, {flat.shape[0]}, {0}, 0};
  swcl_status status = write_part(&single, 0, element, size, error);
  if (status == SWCL_OK)
    status = copy_strided(&(swcl_array){dense->buffer, flat},
                          &(swcl_array){single.buffer, repeated}, error);
  swcl_buffer_release(single.buffer);
  return status;
}

swcl_status swcl_array_fill(swcl_array *array, const swcl_scalar *value, swcl_error *error) {
  SWCL_OPTIONAL(error);
  _Alignas(SWCL_MAX_ELEMENT) char element[SWCL_MAX_ELEMENT];
  SWCL_TRY(swcl_scalar_store(value, array->layout.dtype, element, error));
  return SWCL_WITH(swcl_device_of(array), error, produce(array, from_element, element, error));
}

typedef struct {
  swcl_generator generate;
  const void *context;
} generation;

static swcl_status from_generator(const swcl_array *dense, const void *context, swcl_error *error) {
  const generation *self = context;
  swcl_dtype dtype = dense->layout.dtype;
  size_t bytes = swcl_layout_bytes(&dense->layout), size = swcl_dtypes[dtype].size;
  char *chunk = malloc(at_most(bytes, CHUNK));
  swcl_status status = chunk ? SWCL_OK : SWCL_NO_MEMORY(error);
  for (size_t start = 0; start < bytes && status == SWCL_OK; start += CHUNK) {
    size_t length = at_most(bytes - start, CHUNK);
    status = self->generate(dtype, self->context, start / size, length / size, chunk, error);
    if (status == SWCL_OK) status = write_part(dense, start, chunk, length, error);
  }
  free(chunk);
  return status;
}

swcl_status swcl_array_generate(swcl_array *array, swcl_generator generate, const void *context,
                                swcl_error *error) {
  return SWCL_WITH(swcl_device_of(array), error,
                   produce(array, from_generator, &(generation){generate, context}, error));
}

// Fills `dense` with the array itself or a dense copy, and a reference to its buffer.
static swcl_status as_dense(const swcl_array *array, swcl_array *dense, swcl_error *error) {
  if (!swcl_layout_is_dense(&array->layout)) return swcl_copy_dense(array, dense, error);
  SWCL_TRY(swcl_buffer_check_input(array->buffer, swcl_device_of(array), "the array", error));
  *dense = *array;
  dense->buffer->references++;
  return SWCL_OK;
}

swcl_status swcl_array_read(const swcl_array *array, void *bytes, size_t length,
                            swcl_error *error) {
  SWCL_OPTIONAL(error);
  swcl_device *device = swcl_device_of(array);
  swcl_array dense;
  SWCL_TRY(check_length(&array->layout, length, error));
  SWCL_TRY(SWCL_WITH(device, error, as_dense(array, &dense, error)));
  swcl_status status =
      length ? SWCL_WITH(device, error, read_part(&dense, 0, bytes, length, error)) : SWCL_OK;
  swcl_buffer_release(dense.buffer);
  return status;
}

// ---- Transfers that end later

typedef struct {
  void *into;
  const void *from;
  swcl_event **event;
} later;

static swcl_status start_transfer(const swcl_array *dense, const void *context, swcl_error *error) {
  const later *self = context;
  swcl_transfer transfer = {dense->buffer->memory, swcl_layout_origin(&dense->layout),
                            swcl_layout_bytes(&dense->layout), self->into, self->from};
  return swcl_event_of_transfer(swcl_device_of(dense), &transfer, self->event, error);
}

static swcl_status start_read(const swcl_array *array, const later *self, swcl_error *error) {
  swcl_array dense;
  SWCL_TRY(as_dense(array, &dense, error));
  swcl_status status = start_transfer(&dense, self, error);
  swcl_buffer_release(dense.buffer);
  return status;
}

static swcl_status start_write(const swcl_array *array, const later *self, swcl_error *error) {
  SWCL_TRY(produce(array, start_transfer, self, error));
  return *self->event ? SWCL_OK : start_transfer(array, self, error); // it has no elements
}

// Each has a turn of its own, so that work on one chunk of a stream does not wait for the next.
static swcl_status transfer_later(const swcl_array *array, bool writes, later self,
                                  swcl_error *error) {
  swcl_device *device = swcl_device_of(array);
  swcl_event *event = NULL, **result = self.event;
  self.event = &event;
  swcl_status status = (writes ? start_write : start_read)(array, &self, error);
  if (status == SWCL_OK) status = swcl_order_end_turn(device, error);
  if (status == SWCL_OK)
    *result = event;
  else
    swcl_event_release(event);
  return status;
}

swcl_status swcl_array_read_later(const swcl_array *array, void *bytes, size_t length,
                                  swcl_event **event, swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_TRY(check_length(&array->layout, length, error));
  return SWCL_WITH(swcl_device_of(array), error,
                   transfer_later(array, false, (later){bytes, NULL, event}, error));
}

swcl_status swcl_array_write_later(swcl_array *array, const void *bytes, size_t length,
                                   swcl_event **event, swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_TRY(check_length(&array->layout, length, error));
  return SWCL_WITH(swcl_device_of(array), error,
                   transfer_later(array, true, (later){NULL, bytes, event}, error));
}

// ---- Between devices

// Enters one device at a time, so that two threads copying in opposite directions cannot deadlock.
static swcl_status copy_across(const swcl_array *to, const swcl_array *from, swcl_error *error) {
  size_t bytes = swcl_layout_bytes(&from->layout);
  char *chunk = malloc(at_most(bytes + 1, CHUNK));
  swcl_status status = chunk ? SWCL_OK : SWCL_NO_MEMORY(error);
  for (size_t start = 0; start < bytes && status == SWCL_OK; start += CHUNK) {
    size_t length = at_most(bytes - start, CHUNK);
    status = SWCL_WITH(swcl_device_of(from), error, read_part(from, start, chunk, length, error));
    if (status == SWCL_OK)
      status = SWCL_WITH(swcl_device_of(to), error, write_part(to, start, chunk, length, error));
  }
  free(chunk);
  return status;
}

swcl_status swcl_array_copy(const swcl_array *array, swcl_device *device, swcl_array **result,
                            swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_PROFILED("copy", 2 * swcl_weight(array));
  swcl_array dense;
  if (device == swcl_device_of(array)) {
    SWCL_TRY(SWCL_WITH(device, error, swcl_copy_dense(array, &dense, error)));
    return swcl_array_publish(&dense, result, error);
  }
  SWCL_TRY(SWCL_WITH(swcl_device_of(array), error, as_dense(array, &dense, error)));
  const swcl_layout *layout = &dense.layout;
  swcl_array *copy = NULL;
  swcl_status status =
      swcl_array_create(device, layout->dtype, layout->rank, layout->shape, &copy, error);
  if (status == SWCL_OK) status = copy_across(copy, &dense, error);
  swcl_buffer_release(dense.buffer);
  if (status == SWCL_OK)
    *result = copy;
  else
    swcl_array_release(copy);
  return status;
}
