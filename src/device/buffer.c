// Allocating within a device's limits. A buffer that is released goes to the pool of its queue.
#include "device/buffer.h"

#include "device/order.h"
#include "os/reserve.h"
#include "runtime/describe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  MIB = 1 << 20,
  OCLGRIND_BUFFERS = 65000,      // it allows 2^16 - 1, and takes some for programs' constants
  SHARED_POOL_LIMIT = 256 * MIB, // where device memory is the host's
  // A host that runs ahead of its device could otherwise leave any amount waiting to be freed.
  RELEASED_LIMIT = 256 * MIB,
};

static _Atomic uint64_t bytes_in_use, serials;

uint64_t swcl_memory_in_use(void) { return bytes_in_use; }

void swcl_memory_count(swcl_device *device, int64_t bytes) {
  bytes_in_use += (uint64_t)bytes;
  device->memory.in_use += (uint64_t)bytes;
}

static uint64_t pool_limit(const swcl_device *device) {
  const swcl_device_info *info = &device->about.info;
  uint64_t share = info->global_memory / 8;
  bool own_memory = strcmp(info->type, "gpu") == 0 && !info->unified_memory;
  return own_memory || share < SHARED_POOL_LIMIT ? share : SHARED_POOL_LIMIT;
}

static void drop(swcl_resource *resource) {
  swcl_buffer *buffer = (swcl_buffer *)resource;
  swcl_device *device = resource->device;
  if (!buffer->memory) return;
  swcl_memory_count(device, -(int64_t)buffer->size);
  device->memory.buffers--;
  bool reusable = !buffer->shared && !buffer->is_image && buffer->epoch == device->runtime->epoch &&
                  !device->memory.scarce && !buffer->queue->spare;
  swcl_queue_recycle(buffer->queue, (swcl_pooled){buffer->memory, buffer->usage}, buffer->size,
                     reusable ? pool_limit(device) / device->queue_count : 0);
}

// Buffers count as in use until they are released, but those of a driver that has stopped take no
// room.
static uint64_t bytes_on_device(const swcl_device *device) {
  uint64_t bytes = device->memory.in_use;
  for (const swcl_resource *resource = device->resources; resource; resource = resource->next) {
    const swcl_buffer *buffer = resource->drop == drop ? (const swcl_buffer *)resource : NULL;
    if (buffer && buffer->epoch != device->runtime->epoch) bytes -= buffer->size;
  }
  return bytes;
}

static bool has_room(const swcl_device *device, size_t size) {
  uint64_t all = device->about.info.global_memory;
  return device->memory.in_use + size <= all || bytes_on_device(device) + size <= all;
}

static swcl_status check_limits(swcl_device *device, size_t size, swcl_error *error) {
  const swcl_device_info *info = &device->about.info;
  if (size > info->max_allocation)
    return SWCL_FAIL(error, SWCL_MEMORY,
                     "%zu bytes were asked for, but %s allows %" PRIu64 " in one array", size,
                     device->about.label, info->max_allocation);
  // Most drivers allocate at first use, and fail badly then; so the sum is checked here.
  if (!has_room(device, size)) SWCL_TRY(swcl_device_reclaim(device, SWCL_AT_ONCE, error));
  if (has_room(device, size)) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_MEMORY,
                   "%zu bytes were asked for, but arrays already take %" PRIu64 " of the %" PRIu64
                   " on %s; close some",
                   size, bytes_on_device(device), info->global_memory, device->about.label);
}

// A worker sets its own reserve aside.
static swcl_status allocate_beside_reserve(swcl_device *device, size_t size,
                                           swcl_allocator allocate, void *result,
                                           swcl_error *error) {
  if (device->about.options.isolate || swcl_credit_spend(&device->memory.credit, size))
    return allocate(device, size, result, error);
  swcl_reserve reserve;
  swcl_status status = swcl_reserve_take(size, &reserve, error);
  if (status == SWCL_OK) status = allocate(device, size, result, error);
  swcl_reserve_release(&reserve);
  device->memory.credit = reserve.credit;
  return status;
}

swcl_status swcl_memory_obtain(swcl_device *device, size_t size, swcl_allocator allocate,
                               void *result, swcl_error *error) {
  const swcl_device_memory *memory = &device->memory;
  uint64_t all = device->about.info.global_memory;
  SWCL_TRY(swcl_device_reclaim(device, SWCL_IN_PASSING, error));
  SWCL_TRY(check_limits(device, size, error));
  uint64_t idle = 0, released = 0;
  for (const swcl_queue *queue = device->queues; queue; queue = queue->next)
    idle += queue->idle.bytes;
  if (memory->in_use + idle + size > all / 8 * 7) swcl_device_empty_pools(device);
  for (const swcl_queue *queue = device->queues; queue; queue = queue->next)
    released += queue->released;
  if (released > RELEASED_LIMIT || released > all / 4) SWCL_TRY(swcl_device_drain(device, error));
  swcl_status status = allocate_beside_reserve(device, size, allocate, result, error);
  if (status != SWCL_MEMORY) return status;
  device->memory.credit = 0;
  swcl_device_empty_pools(device);
  SWCL_TRY(swcl_device_drain(device, error));
  SWCL_TRY(swcl_device_reclaim(device, SWCL_AT_ONCE, error));
  return allocate_beside_reserve(device, size, allocate, result, error);
}

// PoCL allocates a buffer at its first use, and aborts if it cannot, unless it is asked for the
// host's memory. On a CPU that is the same memory.
cl_mem_flags swcl_memory_flags(const swcl_device *device) {
  const swcl_device_info *info = &device->about.info;
  bool at_once = info->unified_memory && strcmp(info->type, "cpu") == 0 && swcl_is_pocl(info);
  return at_once ? CL_MEM_ALLOC_HOST_PTR : 0;
}

// A worker is not waited for as it makes a small buffer, so its refusal would come too late.
static swcl_status check_count(swcl_device *device, swcl_error *error) {
  swcl_device_memory *memory = &device->memory;
  if (memory->unfreed++ < OCLGRIND_BUFFERS || !device->about.options.isolate ||
      !swcl_is_oclgrind(&device->about.info))
    return SWCL_OK;
  if (memory->buffers >= OCLGRIND_BUFFERS)
    return SWCL_FAIL(error, SWCL_MEMORY, "%s allows %d arrays at a time; close some",
                     device->about.label, OCLGRIND_BUFFERS);
  swcl_device_empty_pools(device);
  SWCL_TRY(swcl_device_drain(device, error));
  memory->unfreed = memory->buffers + 1;
  return SWCL_OK;
}

static swcl_status create(swcl_device *device, size_t size, void *memory, swcl_error *error) {
  SWCL_TRY(check_count(device, error));
  cl_int code = CL_SUCCESS;
  *(cl_mem *)memory = device->cl->clCreateBuffer(
      device->context, CL_MEM_READ_WRITE | swcl_memory_flags(device), size, NULL, &code);
  swcl_status status = swcl_check(code, "clCreateBuffer", error);
  if (status == SWCL_DEVICE && (code == CL_OUT_OF_RESOURCES || code == CL_INVALID_BUFFER_SIZE))
    status = error->kind = SWCL_MEMORY;
  return status;
}

static swcl_status obtain(swcl_device *device, size_t size, swcl_pooled *found, swcl_error *error) {
  device->memory.scarce = false;
  *found = swcl_pool_take(&device->queue->idle, size);
  if (!found->memory) {
    found->usage.writer = device->queue->number;
    SWCL_TRY(swcl_memory_obtain(device, size, create, &found->memory, error));
  }
  swcl_status status = swcl_order(device, &found->usage, true, error);
  if (status != SWCL_OK) swcl_queue_recycle(device->queue, *found, size, 0);
  return status;
}

void swcl_buffer_init(swcl_buffer *buffer, swcl_device *device, cl_mem memory, size_t size,
                      void (*let_go)(swcl_resource *)) {
  *buffer = (swcl_buffer){.references = 1,
                          .queue = device->queue,
                          .memory = memory,
                          .size = size,
                          .serial = ++serials,
                          .epoch = device->runtime->epoch};
  swcl_resource_attach(&buffer->resource, device, let_go);
}

static swcl_status make(swcl_device *device, cl_mem given, size_t size, swcl_buffer **result,
                        swcl_error *error) {
  swcl_buffer *buffer = malloc(sizeof *buffer);
  if (!buffer) return SWCL_NO_MEMORY(error);
  swcl_pooled found = {.memory = given};
  swcl_status status = given  ? SWCL_CALL(device->cl, error, clRetainMemObject, given)
                       : size ? obtain(device, size, &found, error)
                              : SWCL_OK;
  if (status != SWCL_OK) {
    free(buffer);
    return status;
  }
  swcl_buffer_init(buffer, device, found.memory, size, drop);
  buffer->usage = found.usage;
  buffer->shared = given != NULL;
  swcl_memory_count(device, (int64_t)size);
  device->memory.buffers += found.memory != NULL;
  *result = buffer;
  return SWCL_OK;
}

swcl_status swcl_buffer_create(swcl_device *device, size_t size, swcl_buffer **buffer,
                               swcl_error *error) {
  return make(device, NULL, size, buffer, error);
}

swcl_status swcl_memory_create(swcl_device *device, size_t size, cl_mem *memory,
                               swcl_error *error) {
  return swcl_memory_obtain(device, size, create, memory, error);
}

swcl_status swcl_buffer_wrap(swcl_device *device, cl_mem memory, size_t size, swcl_buffer **buffer,
                             swcl_error *error) {
  return make(device, memory, size, buffer, error);
}

swcl_status swcl_buffer_of_image(swcl_device *device, cl_mem image, size_t size,
                                 swcl_buffer **buffer, swcl_error *error) {
  swcl_status status = make(device, image, size, buffer, error);
  device->cl->clReleaseMemObject(image);
  SWCL_TRY(status);
  (*buffer)->shared = false;
  (*buffer)->is_image = true;
  (*buffer)->usage.writer = device->queue->number;
  return SWCL_OK;
}

void swcl_buffer_release(swcl_buffer *buffer) {
  if (!buffer || --buffer->references > 0) return;
  swcl_resource_detach(&buffer->resource);
  free(buffer);
}

swcl_status swcl_buffer_check_alive(const swcl_buffer *buffer, const swcl_device *device,
                                    const char *what, swcl_error *error) {
  SWCL_TRY(swcl_device_owns(device, buffer->resource.device, what, error));
  if (buffer->epoch == device->runtime->epoch) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_LOST, "%s was lost when the driver of %s stopped; create it again",
                   what, device->about.label);
}

// The host may wrap one cl_mem twice, and many buffers may lie on one block of shared virtual
// memory.
static swcl_status use(swcl_buffer *buffer, bool writes, swcl_error *error) {
  swcl_device *device = buffer->resource.device;
  if (buffer->shared || buffer->address)
    SWCL_TRY(swcl_order(device, &device->aliased, writes, error));
  return swcl_order(device, &buffer->usage, writes, error);
}

swcl_status swcl_buffer_check(swcl_buffer *buffer, const swcl_device *device, const char *what,
                              swcl_error *error) {
  SWCL_TRY(swcl_buffer_check_alive(buffer, device, what, error));
  return use(buffer, true, error);
}

swcl_status swcl_buffer_check_input(swcl_buffer *buffer, const swcl_device *device,
                                    const char *what, swcl_error *error) {
  SWCL_TRY(swcl_buffer_check_alive(buffer, device, what, error));
  return use(buffer, false, error);
}
