// Plain OpenCL calls that switchcl's own layers never make, as another program would make them.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <switchcl/cl.h>

#include "ledger.h"
#include "plain.h"

#include <lauxlib.h>
#include <stdatomic.h>
#include <string.h>
#include <switchcl/base.h>
#include <unistd.h>

enum { SIZE = 8, LARGE = 5 << 20 }; // the second fits in none of the regions that exist at first

typedef struct {
  cl_context context;
  cl_command_queue queue;
  cl_mem buffer;
  cl_event read;
  cl_program program;
  cl_kernel kernel;
  char bytes[SIZE];
  const char *routine; // the last that was called
  cl_int code;
} job;

// Nothing is called after a failure.
#define CALL(name, ...) (self->code ? 0 : (self->routine = #name, self->code = name(__VA_ARGS__)))
#define MAKE(name, ...)                                                                            \
  (self->code ? NULL : (self->routine = #name, name(__VA_ARGS__, &self->code)))

// The events' callbacks that have been accepted, less those that have been called.
static atomic_int owed;

static void CL_CALLBACK note_event(cl_event event, cl_int status, void *data) {
  (void)event, (void)status, (void)data, owed--;
}

static void CL_CALLBACK ignore_end(cl_mem memory, void *data) { (void)memory, (void)data; }

static void make_buffer(job *self) {
  self->buffer = MAKE(clCreateBuffer, self->context, 0, LARGE, NULL);
  CALL(clSetMemObjectDestructorCallback, self->buffer, ignore_end, NULL);
  char *mapped = MAKE(clEnqueueMapBuffer, self->queue, self->buffer, CL_TRUE,
                      CL_MAP_WRITE_INVALIDATE_REGION, 0, LARGE, 0, NULL, NULL);
  if (mapped) memcpy(mapped, "abcdefgh", SIZE);
  CALL(clEnqueueUnmapMemObject, self->queue, self->buffer, mapped, 0, NULL, NULL);
}

static void launch(job *self) {
  const char *source = "kernel void k(global char *x) { ++*x; }";
  self->program = MAKE(clCreateProgramWithSource, self->context, 1, &source, NULL);
  CALL(clBuildProgram, self->program, 0, NULL, NULL, NULL, NULL);
  CALL(clCreateKernelsInProgram, self->program, 1, &self->kernel, NULL);
  CALL(clSetKernelArg, self->kernel, 0, sizeof(cl_mem), &self->buffer);
  CALL(clEnqueueTask, self->queue, self->kernel, 0, NULL, NULL);
}

// Two rows of two bytes, which are four bytes apart in the buffer and three in the host.
static void read_rows(job *self) {
  const size_t origin[3] = {0}, region[3] = {2, 2, 1};
  CALL(clEnqueueReadBufferRect, self->queue, self->buffer, CL_FALSE, origin, origin, region, 4, 0,
       3, 0, self->bytes, 0, NULL, &self->read);
  CALL(clSetEventCallback, self->read, CL_COMPLETE, note_event, NULL);
  owed += !self->code;
  CALL(clFinish, self->queue);
}

// A wait may be the call that fails, or may report the one that did.
static void finish(cl_command_queue queue) {
  for (int tries = 0; queue && tries < 3 && clFinish(queue) != CL_SUCCESS;) tries++;
}

// A read must not outlast `bytes`, and a worker must have seen the releases before stock is taken.
static void release(const job *self) {
  finish(self->queue);
  for (int waits = 0; owed && waits < 30000; waits++) usleep(1000);
  if (self->read) clReleaseEvent(self->read);
  if (self->kernel) clReleaseKernel(self->kernel);
  if (self->program) clReleaseProgram(self->program);
  if (self->buffer) clReleaseMemObject(self->buffer);
  finish(self->queue);
  if (self->queue) clReleaseCommandQueue(self->queue);
}

int inject_plain_calls(lua_State *L) {
  job *self = &(job){.context = lua_touserdata(L, 1), .bytes = "-----"};
  self->queue = MAKE(clCreateCommandQueue, self->context, lua_touserdata(L, 2), 0);
  make_buffer(self);
  launch(self);
  read_rows(self);
  release(self);
  int missed = atomic_exchange(&owed, 0);
  if (missed) return luaL_error(L, "%d callbacks were not called", missed);
  if (!self->code) return lua_pushstring(L, self->bytes), 1;
  // A host that has no room for a reply replaces the worker, and a code cannot say why.
  bool starved = self->code == CL_DEVICE_NOT_AVAILABLE && inject_has_failed_here();
  lua_pushfstring(L, "switchcl: device: %s gave %s%s", self->routine, swcl_code_name(self->code),
                  starved ? " for lack of memory" : "");
  return lua_error(L);
}
