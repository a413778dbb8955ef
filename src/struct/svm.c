// Kernels rewrite pointers, and pointers form cycles, so counting references cannot tell when a
// block is garbage. One that no buffer holds stays until a collection, which waits for the queue,
// reads the pointers that are then in the held blocks, and frees what they do not lead to. For the
// same reason a kernel is told of all blocks, not only of those that the host has pointed to.
#include "struct/svm.h"

#include "device/order.h"
#include "struct/struct.h"

#include <stdlib.h>
#include <string.h>

enum {
  LEAST_BLOCK = 4 << 10, // what a driver may well spend on the smallest
  VISIT_COST = 256,      // of a block in a collection, in the bytes that could be read instead
  SLACK = 32 << 20,      // the garbage that is not yet worth a wait for the queue
  SCAN_CHUNK = 4 * SWCL_MAX_STRUCT_SIZE,
};

typedef struct {
  swcl_block *blocks;
  void *tree; // the same, by address
  size_t count, unheld;
  uint64_t generation;   // changes whenever a block comes or goes
  uint64_t let_go, cost; // bytes since the last collection, and bytes that it looked through
  uint64_t carried;      // bytes that only pointers kept alive then
} swcl_svm;

typedef struct {
  swcl_buffer buffer;
  swcl_block *block;
} holder;

static void forget(swcl_device *device, void *state);
static swcl_status collect(swcl_device *device, void *state, swcl_urgency urgency,
                           swcl_error *error);
static const swcl_key key = {sizeof(swcl_svm), forget, forget, collect};

// NULL until the device's first block.
static swcl_svm *svm_of(const swcl_device *device) {
  return swcl_attached(device->attachments, &key);
}

const swcl_block *swcl_svm_block(const swcl_buffer *buffer) {
  return ((const holder *)buffer)->block;
}

static void *pointer_to(const swcl_block *block) { return (void *)(uintptr_t)block->span.start; }

static swcl_block *block_at(const swcl_device *device, uint64_t address) {
  swcl_svm *svm = svm_of(device);
  return svm ? (swcl_block *)swcl_span_at(&svm->tree, address) : NULL;
}

static swcl_status check_support(swcl_device *device, swcl_error *error) {
  cl_device_svm_capabilities capabilities = 0;
  cl_uint bits = 0;
  swcl_status status =
      SWCL_CALL(device->cl, error, clGetDeviceInfo, device->id, CL_DEVICE_SVM_CAPABILITIES,
                sizeof capabilities, &capabilities, NULL);
  if (status == SWCL_OK)
    status = SWCL_CALL(device->cl, error, clGetDeviceInfo, device->id, CL_DEVICE_ADDRESS_BITS,
                       sizeof bits, &bits, NULL);
  // Before OpenCL 2.0, the first question is itself an error.
  if (status != SWCL_OK && error->code != CL_INVALID_VALUE) return status;
  if (capabilities & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER && bits == 8 * SWCL_POINTER_SIZE &&
      sizeof(void *) == SWCL_POINTER_SIZE)
    return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                   "%s has no shared virtual memory with 64-bit pointers; pass the arrays to the "
                   "kernel as arguments of their own",
                   device->about.label);
}

bool swcl_device_has_svm(swcl_device *device) {
  swcl_error error;
  return SWCL_WITH(device, &error, check_support(device, &error)) == SWCL_OK;
}

// ---- Making and holding

static swcl_status allocate(swcl_device *device, size_t size, void *result, swcl_error *error) {
  swcl_fault_clear();
  void *pointer = device->cl->clSVMAlloc(device->context, CL_MEM_READ_WRITE, size, 0);
  *(swcl_span *)result = (swcl_span){(uintptr_t)pointer, size};
  if (pointer) return SWCL_OK;
  if (swcl_fault_take(error)) return swcl_failure(error);
  return SWCL_FAIL(error, SWCL_MEMORY, "%s has no room for %zu bytes of shared virtual memory",
                   device->about.label, size - 1);
}

// The new block is garbage until it is held, so a later failure need not undo anything.
static swcl_status add_block(swcl_device *device, size_t size, swcl_block **result,
                             swcl_error *error) {
  swcl_svm *svm = swcl_attach(&device->attachments, &key);
  swcl_block *block = svm ? calloc(1, sizeof *block) : NULL;
  if (!block) return SWCL_NO_MEMORY(error);
  swcl_status status = swcl_memory_obtain(device, size + 1, allocate, &block->span, error);
  if (status == SWCL_OK && !tsearch(block, &svm->tree, swcl_span_compare)) {
    device->cl->clSVMFree(device->context, pointer_to(block));
    status = SWCL_NO_MEMORY(error);
  }
  if (status != SWCL_OK) {
    free(block);
    return status;
  }
  block->size = size;
  block->next = svm->blocks;
  *result = svm->blocks = block;
  svm->count++;
  svm->unheld++;
  svm->generation++;
  swcl_memory_count(device, (int64_t)size);
  return SWCL_OK;
}

static void drop(swcl_resource *resource) {
  swcl_block *block = ((holder *)resource)->block;
  if (--block->holders > 0) return;
  if (block->forgotten) {
    free(block);
    return;
  }
  swcl_svm *svm = svm_of(resource->device);
  svm->unheld++;
  svm->let_go += block->size + LEAST_BLOCK;
  if (block->reached && block->type && block->type->pointer_count) svm->let_go += svm->carried;
}

static swcl_status hold(swcl_device *device, swcl_block *block, swcl_buffer **result,
                        swcl_error *error) {
  holder *self = malloc(sizeof *self);
  if (!self) return SWCL_NO_MEMORY(error);
  swcl_buffer *buffer = *result = &self->buffer;
  swcl_buffer_init(buffer, device, block->memory, block->size, drop);
  self->block = block;
  buffer->address = block->span.start;
  if (block->holders++ == 0) svm_of(device)->unheld--;
  return SWCL_OK;
}

// NVIDIA's fill counts in 32 bits, which swcl_array_fill knows.
static swcl_status clear(swcl_buffer *buffer, swcl_error *error) {
  swcl_array bytes = {buffer, swcl_layout_dense(SWCL_U8, 1, &(int64_t){(int64_t)buffer->size})};
  return swcl_array_fill(&bytes, &(swcl_scalar){0}, error);
}

swcl_status swcl_svm_create(swcl_device *device, size_t size, const swcl_struct *type,
                            swcl_buffer **result, swcl_error *error) {
  swcl_block *block = NULL;
  swcl_buffer *buffer = NULL;
  cl_int code = CL_SUCCESS;
  SWCL_TRY(check_support(device, error));
  SWCL_TRY(add_block(device, size, &block, error));
  // Given what clSVMAlloc returned, this flag makes that memory the buffer's own storage.
  if (size)
    block->memory = device->cl->clCreateBuffer(
        device->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, pointer_to(block), &code);
  SWCL_TRY(swcl_check(code, "clCreateBuffer", error));
  SWCL_TRY(hold(device, block, &buffer, error));
  swcl_status status = clear(buffer, error);
  if (status != SWCL_OK) {
    swcl_buffer_release(buffer);
    return status;
  }
  if (type) block->type = swcl_struct_retain(type);
  *result = buffer;
  return SWCL_OK;
}

swcl_status swcl_array_create_svm(swcl_device *device, swcl_dtype dtype, size_t rank,
                                  const int64_t *shape, swcl_array **result, swcl_error *error) {
  SWCL_OPTIONAL(error);
  size_t size = 0;
  SWCL_TRY(swcl_shape_bytes(dtype, rank, shape, &size, error));
  swcl_array array = {.layout = swcl_layout_dense(dtype, rank, shape)};
  SWCL_TRY(SWCL_WITH(device, error, swcl_svm_create(device, size, NULL, &array.buffer, error)));
  return swcl_array_publish(&array, result, error);
}

uint64_t swcl_array_address(const swcl_array *array) {
  uint64_t start = array->buffer->address;
  return start ? start + swcl_layout_origin(&array->layout) : 0;
}

swcl_status swcl_svm_follow(swcl_device *device, uint64_t address, swcl_buffer **buffer,
                            swcl_error *error) {
  swcl_block *block = block_at(device, address);
  *buffer = NULL;
  return block ? hold(device, block, buffer, error) : SWCL_OK;
}

swcl_status swcl_svm_declare(swcl_device *device, cl_kernel kernel, uint64_t *declared,
                             swcl_error *error) {
  swcl_svm *svm = svm_of(device);
  if (svm) SWCL_TRY(swcl_order(device, &device->aliased, true, error));
  if (!svm || *declared == svm->generation) return SWCL_OK;
  // The list must replace one with freed blocks, and OpenCL 2.0 has no way to give an empty one.
  if (svm->count == 0) SWCL_TRY(add_block(device, 0, &(swcl_block *){NULL}, error));
  void **pointers = malloc((svm->count + 1) * sizeof *pointers), **next = pointers;
  if (!pointers) return SWCL_NO_MEMORY(error);
  for (const swcl_block *block = svm->blocks; block; block = block->next)
    *next++ = pointer_to(block);
  swcl_status status =
      SWCL_CALL(device->cl, error, clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                svm->count * sizeof *pointers, pointers);
  free(pointers);
  if (status == SWCL_OK) *declared = svm->generation;
  return status;
}

// ---- Freeing

static void reach(swcl_block *block, swcl_block **to_scan) {
  if (!block || block->reached) return;
  block->reached = true;
  if (!block->type || !block->type->pointer_count) return;
  block->next_to_scan = *to_scan;
  *to_scan = block;
}

static swcl_status scan(swcl_device *device, const swcl_block *block, char *chunk,
                        swcl_block **to_scan, swcl_error *error) {
  const swcl_struct *type = block->type;
  size_t size = type->info.size, most = SCAN_CHUNK / size * size;
  for (size_t start = 0; start < block->size; start += most) {
    size_t length = block->size - start < most ? block->size - start : most;
    SWCL_TRY(SWCL_TRANSFER(device->queue, error, clEnqueueReadBuffer, block->memory, CL_TRUE, start,
                           length, chunk));
    SWCL_TRY(swcl_queue_check(device->queue, error));
    for (size_t at = 0; at < length; at += size)
      for (size_t i = 0; i < type->pointer_count; i++) {
        uint64_t address;
        memcpy(&address, chunk + at + type->pointers[i].offset, sizeof address);
        if (address) reach(block_at(device, address), to_scan);
      }
  }
  svm_of(device)->cost += block->size + LEAST_BLOCK;
  return SWCL_OK;
}

static swcl_status mark(swcl_device *device, swcl_error *error) {
  swcl_block *to_scan = NULL;
  svm_of(device)->cost = svm_of(device)->count * VISIT_COST;
  for (swcl_block *block = svm_of(device)->blocks; block; block = block->next) {
    block->reached = false;
    if (block->holders) reach(block, &to_scan);
  }
  if (!to_scan) return SWCL_OK;
  char *chunk = malloc(SCAN_CHUNK);
  swcl_status status = chunk ? SWCL_OK : SWCL_NO_MEMORY(error);
  for (const swcl_block *block; status == SWCL_OK && (block = to_scan);) {
    to_scan = block->next_to_scan;
    status = scan(device, block, chunk, &to_scan, error);
  }
  free(chunk);
  return status;
}

// `in_driver` is false if the memory goes with a worker that has ended or is about to.
static void remove_block(swcl_device *device, swcl_block **link, bool in_driver) {
  swcl_svm *svm = svm_of(device);
  swcl_block *block = *link;
  *link = block->next;
  tdelete(block, &svm->tree, swcl_span_compare);
  if (block->memory) device->cl->clReleaseMemObject(block->memory);
  if (in_driver) device->cl->clSVMFree(device->context, pointer_to(block));
  swcl_memory_count(device, -(int64_t)block->size);
  swcl_struct_release(block->type);
  svm->count--;
  svm->generation++;
  block->forgotten = true;
  if (block->holders) return;
  svm->unheld--;
  free(block);
}

// Frees the blocks that nothing leads to. Unless memory has run out, it first waits until more
// bytes have been let go since the last time than it will have to look through.
static swcl_status collect(swcl_device *device, void *state, swcl_urgency urgency,
                           swcl_error *error) {
  swcl_svm *svm = state;
  bool due =
      urgency == SWCL_AT_ONCE || svm->let_go > svm->cost + (urgency == SWCL_IN_PASSING ? SLACK : 0);
  if (!due || svm->unheld == 0) return SWCL_OK;
  SWCL_TRY(swcl_device_drain(device, error));
  SWCL_TRY(mark(device, error));
  svm->let_go = svm->carried = 0;
  for (swcl_block **link = &svm->blocks; *link;) {
    if (!(*link)->reached) {
      remove_block(device, link, true);
      continue;
    }
    if (!(*link)->holders) svm->carried += (*link)->size;
    link = &(*link)->next;
  }
  return SWCL_OK;
}

static void forget(swcl_device *device, void *state) {
  swcl_svm *svm = state;
  while (svm->blocks) remove_block(device, &svm->blocks, !device->about.options.isolate);
  svm->let_go = svm->cost = svm->carried = 0;
}
