// A vendor driver that wraps a real one and keeps account of its memory. Each clFinish writes the
// account to the file AUDITED_REPORT, as a Lua table.
//
//   AUDITED_ROOM     bytes; past them, creating a buffer or shared memory fails
//   AUDITED_LAZY     if set, creating succeeds, and launches fail instead
//   AUDITED_CORRUPT  a number n; every nth struct by value gets the top bit of a pointer flipped
#include "wrapper.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static size_t created, live, bytes;
// Blocks of shared virtual memory: now, at most, and in the last list that a kernel was given.
static size_t shared, most_shared, declared;
static size_t misused; // blocks that were freed while work was queued, or declared once freed
static size_t queued, most_queued; // fills and copies since a clFinish
static bool busy;

static struct block {
  char *start;
  size_t size;
} blocks[1024];

static struct block *block_at(const char *address) {
  for (size_t i = 0; i < shared; i++)
    if ((uintptr_t)address - (uintptr_t)blocks[i].start < blocks[i].size) return &blocks[i];
  return NULL;
}

static bool is_full(size_t more) {
  const char *room = getenv("AUDITED_ROOM");
  return room && bytes + more > strtoull(room, NULL, 10);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
  if (!host && !getenv("AUDITED_LAZY") && is_full(size)) {
    *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
  }
  cl_mem buffer = real.clCreateBuffer(context, flags, size, host, code);
  if (buffer && !host) created++, live++, bytes += size;
  return buffer;
}

// switchcl retains only buffers that it did not create.
static cl_int release_buffer(cl_mem buffer) {
  size_t size = 0;
  void *host = NULL;
  real.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
  real.clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
  if (!host) live--, bytes -= size;
  return real.clReleaseMemObject(buffer);
}

static void *allocate(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  if (is_full(size) || shared == sizeof blocks / sizeof *blocks) return NULL;
  void *start = real.clSVMAlloc(context, flags, size, alignment);
  if (start) blocks[shared++] = (struct block){start, size}, bytes += size;
  if (shared > most_shared) most_shared = shared;
  return start;
}

static void free_block(cl_context context, void *start) {
  struct block *block = block_at(start);
  misused += busy || !block;
  if (!block) return;
  bytes -= block->size;
  *block = blocks[--shared];
  real.clSVMFree(context, start);
}

static cl_int declare(cl_kernel kernel, cl_kernel_exec_info property, size_t size,
                      const void *list) {
  declared = size / sizeof(void *);
  for (size_t i = 0; i < declared; i++) misused += !block_at(((char *const *)list)[i]);
  return real.clSetKernelExecInfo(kernel, property, size, list);
}

// As on NVIDIA, a parameter that has taken an address never takes a buffer again.
static struct {
  cl_kernel kernel;
  cl_uint index;
} addressed;

static cl_int set_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
  addressed.kernel = kernel, addressed.index = index;
  return real.clSetKernelArgSVMPointer(kernel, index, pointer);
}

static cl_int release_kernel(cl_kernel kernel) {
  if (kernel == addressed.kernel) addressed.kernel = NULL;
  return real.clReleaseKernel(kernel);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  static size_t structs;
  const char *every = getenv("AUDITED_CORRUPT");
  uint64_t words[32] = {0};
  if (kernel == addressed.kernel && index == addressed.index) return CL_INVALID_ARG_VALUE;
  if (!every || !value || size <= sizeof(cl_mem) || size > sizeof words ||
      ++structs % strtoul(every, NULL, 10))
    return real.clSetKernelArg(kernel, index, size, value);
  memcpy(words, value, size);
  size_t i = 0;
  while (i < size / sizeof *words && !block_at((char *)(uintptr_t)words[i])) i++;
  if (i < size / sizeof *words) words[i] ^= UINT64_C(1) << 63;
  return real.clSetKernelArg(kernel, index, size, words);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint count,
                     const cl_event *wait_list, cl_event *event) {
  if (is_full(0)) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  busy = true;
  return real.clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, group, count, wait_list,
                                     event);
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                   size_t offset, size_t size, cl_uint count, const cl_event *wait_list,
                   cl_event *event) {
  queued++;
  return real.clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, count,
                                  wait_list, event);
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                   size_t offset, size_t size, cl_uint count, const cl_event *wait_list,
                   cl_event *event) {
  queued++;
  return real.clEnqueueCopyBuffer(queue, from, to, from_offset, offset, size, count, wait_list,
                                  event);
}

static cl_int finish(cl_command_queue queue) {
  if (queued > most_queued) most_queued = queued;
  queued = 0;
  const char *path = getenv("AUDITED_REPORT");
  FILE *report = path ? fopen(path, "w") : NULL;
  if (report) {
    fprintf(report,
            "return { created = %zu, live = %zu, bytes = %zu, shared = %zu, most_shared = %zu, "
            "declared = %zu, misused = %zu, most_queued = %zu }",
            created, live, bytes, shared, most_shared, declared, misused, most_queued);
    fclose(report);
  }
  busy = false;
  return real.clFinish(queue);
}

static void replace(void) {
  wrapped.clCreateBuffer = create_buffer;
  wrapped.clReleaseMemObject = release_buffer;
  wrapped.clEnqueueNDRangeKernel = launch;
  wrapped.clSVMAlloc = allocate;
  wrapped.clSVMFree = free_block;
  wrapped.clSetKernelExecInfo = declare;
  wrapped.clSetKernelArg = set_argument;
  wrapped.clSetKernelArgSVMPointer = set_pointer;
  wrapped.clReleaseKernel = release_kernel;
  wrapped.clEnqueueFillBuffer = fill;
  wrapped.clEnqueueCopyBuffer = copy;
  wrapped.clFinish = finish;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  return wrap_driver(replace, room, platforms, count);
}
