// A vendor driver that wraps a real one and keeps account of its memory. Each clFinish writes the
// account to the file AUDITED_REPORT, as a Lua table.
//
//   AUDITED_ROOM     bytes; past them, creating a buffer or shared memory fails
//   AUDITED_LAZY     if set, creating succeeds, and launches fail instead
#include "wrapper.h"

#include <stdbool.h>
#include <stdio.h>

static size_t created, live, bytes;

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
  if (buffer) created++, live++, bytes += size;
  return buffer;
}

// switchcl retains only buffers that it did not create.
static cl_int release_buffer(cl_mem buffer) {
  size_t size = 0;
  real.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
  live--, bytes -= size;
  return real.clReleaseMemObject(buffer);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint count,
                     const cl_event *wait_list, cl_event *event) {
  if (is_full(0)) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return real.clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, group, count, wait_list,
                                     event);
}

static cl_int finish(cl_command_queue queue) {
  const char *path = getenv("AUDITED_REPORT");
  FILE *report = path ? fopen(path, "w") : NULL;
  if (report) {
    fprintf(report, "return { created = %zu, live = %zu, bytes = %zu }", created, live, bytes);
    fclose(report);
  }
  return real.clFinish(queue);
}

static void replace(void) {
  wrapped.clCreateBuffer = create_buffer;
  wrapped.clReleaseMemObject = release_buffer;
  wrapped.clEnqueueNDRangeKernel = launch;
  wrapped.clFinish = finish;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  return wrap_driver(replace, room, platforms, count);
}
