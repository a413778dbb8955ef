#include "profile/entries.h"

#include "loader/query.h"
#include "profile/label.h"

typedef struct {
  const swcl_table *inner;
  swcl_tap *tap;
} route;

static _Thread_local route next;
static _Thread_local unsigned depth;

// Once there is one, a wait for a command may never end.
static atomic_bool has_user_events;

bool swcl_is_in_tapped_call(void) { return depth > 0; }

typedef struct {
  const char *routine;
  swcl_activity_kind kind;
  bool blocks;
  uint64_t bytes;
  const size_t *region; // of bytes, or of pixels of `image`
  cl_mem image;
  cl_kernel kernel;

  route by;
  swcl_text name; // of the kernel
  int64_t start;
  bool after_wait;
  cl_event own; // if the caller wants none
} call;

// Before the command, which may end the driver.
static cl_int ask_about(call *self) {
  const swcl_table *cl = self->by.inner;
  cl_int code = CL_SUCCESS;
  if (self->region) self->bytes = 1;
  if (self->image) {
    size_t pixel = 0;
    code = cl->clGetImageInfo(self->image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    self->bytes = pixel;
  }
  if (self->kernel && self->by.tap->kernel)
    swcl_text_put(&self->name, self->by.tap->kernel);
  else if (self->kernel)
    SWCL_QUERY_TEXT(code, &self->name, cl, clGetKernelInfo, self->kernel, CL_KERNEL_FUNCTION_NAME);
  return swcl_driver_died(code) ? code : CL_SUCCESS;
}

static void begin(call *self) {
  self->by = next;
  self->start = swcl_nanoseconds();
  depth++;
}

static cl_int end_wait(const call *self, cl_int code) {
  swcl_label_span(SWCL_WAIT_RECORD, self->routine, self->start);
  return code != CL_SUCCESS ? code : swcl_tap_waited(self->by.tap);
}

// Points `event` at the call's own if the profile needs one and the caller does not.
static cl_int begin_command(call *self, cl_event **event) {
  begin(self);
  swcl_tap *tap = self->by.tap;
  if (!tap) return CL_SUCCESS;
  cl_int code = swcl_tap_prepare(tap, &self->after_wait);
  if (code == CL_SUCCESS) code = ask_about(self);
  if (!*event && tap->has_timer) *event = &self->own;
  self->start = swcl_nanoseconds();
  return code;
}

// A caller may repeat a call that lacked memory, which it must not once the command is queued.
static cl_int time_by_host(call *self, cl_event *event, swcl_activity *record) {
  const swcl_tap *tap = self->by.tap;
  if (has_user_events && !tap->number && !self->blocks) return CL_SUCCESS;
  cl_int code = self->blocks ? CL_SUCCESS : self->by.inner->clFinish(tap->id);
  self->blocks = true;
  record->timed = code == CL_SUCCESS;
  if (record->timed) record->end = swcl_nanoseconds();
  if (!record->timed && event) self->by.inner->clReleaseEvent(*event);
  bool lacks_memory = code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return lacks_memory ? CL_OUT_OF_RESOURCES : code;
}

static cl_int record_command(call *self, cl_event *event) {
  swcl_tap *tap = self->by.tap;
  for (size_t i = 0; self->region && i < 3; i++) self->bytes *= self->region[i];
  swcl_activity record = {self->start, self->start, self->bytes, .kind = (uint8_t)self->kind};
  cl_int code = tap->has_timer ? CL_SUCCESS : time_by_host(self, event, &record);
  if (tap->has_timer && event != &self->own && self->by.inner->clRetainEvent(*event) == CL_SUCCESS)
    self->own = *event;
  swcl_tap_add(tap, record, self->name.length ? self->name.data : self->routine, self->own,
               self->after_wait);
  return code;
}

static cl_int end_command(call *self, cl_event *event, cl_int code) {
  if (code == CL_SUCCESS && self->by.tap) code = record_command(self, event);
  if (self->blocks) code = end_wait(self, code);
  swcl_text_free(&self->name);
  depth--;
  return code;
}

// ---- The entries that are recorded, with the fields of their calls

#define COMMAND(which, ...) ~, RUN_COMMAND, (.kind = SWCL_##which##_RECORD, __VA_ARGS__)
#define WAIT ~, RUN_WAIT, ()
#define BUILD ~, RUN_BUILD, ()

#define TAP_clEnqueueNDRangeKernel COMMAND(KERNEL, .kernel = kernel)
#define TAP_clEnqueueTask COMMAND(KERNEL, .kernel = kernel)
#define TAP_clEnqueueNativeKernel COMMAND(KERNEL, .bytes = 0)
#define TAP_clEnqueueWriteBuffer COMMAND(UPLOAD, .blocks = blocking_write, .bytes = size)
#define TAP_clEnqueueWriteBufferRect COMMAND(UPLOAD, .blocks = blocking_write, .region = region)
#define TAP_clEnqueueWriteImage                                                                    \
  COMMAND(UPLOAD, .blocks = blocking_write, .region = region, .image = image)
#define TAP_clEnqueueReadBuffer COMMAND(DOWNLOAD, .blocks = blocking_read, .bytes = size)
#define TAP_clEnqueueReadBufferRect COMMAND(DOWNLOAD, .blocks = blocking_read, .region = region)
#define TAP_clEnqueueReadImage                                                                     \
  COMMAND(DOWNLOAD, .blocks = blocking_read, .region = region, .image = image)
#define TAP_clEnqueueCopyBuffer COMMAND(COPY, .bytes = size)
#define TAP_clEnqueueCopyBufferRect COMMAND(COPY, .region = region)
#define TAP_clEnqueueCopyImage COMMAND(COPY, .region = region, .image = src_image)
#define TAP_clEnqueueCopyImageToBuffer COMMAND(COPY, .region = region, .image = src_image)
#define TAP_clEnqueueCopyBufferToImage COMMAND(COPY, .region = region, .image = dst_image)
#define TAP_clEnqueueSVMMemcpy COMMAND(COPY, .blocks = blocking_copy, .bytes = size)
#define TAP_clEnqueueMigrateMemObjects COMMAND(COPY, .bytes = 0)
#define TAP_clEnqueueSVMMigrateMem COMMAND(COPY, .bytes = 0)
#define TAP_clEnqueueFillBuffer COMMAND(FILL, .bytes = size)
#define TAP_clEnqueueFillImage COMMAND(FILL, .region = region, .image = image)
#define TAP_clEnqueueSVMMemFill COMMAND(FILL, .bytes = size)
#define TAP_clEnqueueMapBuffer COMMAND(MAP, .blocks = blocking_map, .bytes = size)
#define TAP_clEnqueueMapImage COMMAND(MAP, .blocks = blocking_map, .region = region, .image = image)
#define TAP_clEnqueueSVMMap COMMAND(MAP, .blocks = blocking_map, .bytes = size)
#define TAP_clEnqueueUnmapMemObject COMMAND(MAP, .bytes = 0)
#define TAP_clEnqueueSVMUnmap COMMAND(MAP, .bytes = 0)
#define TAP_clFinish WAIT
#define TAP_clWaitForEvents WAIT
#define TAP_clBuildProgram BUILD
#define TAP_clCompileProgram BUILD
#define TAP_clLinkProgram BUILD
#define TAP_clCreateUserEvent ~, RUN_USER_EVENT, ()

#define ITEMS(...) __VA_ARGS__
#define RUN_COMMAND(fields, shape, type, name, arguments)                                          \
  call self = {#name, ITEMS fields};                                                               \
  cl_int code = begin_command(&self, &event);                                                      \
  COMMAND_##shape(type, self.by.inner->name arguments)
#define COMMAND_STATUS(type, entry) return end_command(&self, event, code ? code : (entry))
#define COMMAND_OBJECT(type, entry)                                                                \
  cl_int *code_ret = errcode_ret;                                                                  \
  errcode_ret = &code;                                                                             \
  type made = code ? NULL : (entry);                                                               \
  return swcl_made(made, end_command(&self, event, code), code_ret)
#define RUN_WAIT(fields, shape, type, name, arguments)                                             \
  call self = {.routine = #name};                                                                  \
  begin(&self);                                                                                    \
  cl_int code = end_wait(&self, self.by.inner->name arguments);                                    \
  return depth--, code
#define RUN_BUILD(fields, shape, type, name, arguments)                                            \
  call self = {.routine = #name};                                                                  \
  begin(&self);                                                                                    \
  type result = self.by.inner->name arguments;                                                     \
  swcl_label_span(SWCL_COMPILE_RECORD, #name, self.start);                                         \
  return depth--, result
#define RUN_PLAIN(fields, shape, type, name, arguments)                                            \
  SWCL_RETURN_##shape next.inner->name arguments
#define RUN_USER_EVENT(...)                                                                        \
  has_user_events = true;                                                                          \
  RUN_PLAIN(__VA_ARGS__)

// A TAP_ macro puts two more arguments before the defaults, if the entry has one.
#define SECOND(first, second, ...) second
#define THIRD(first, second, third, ...) third
#define APPLY(macro, ...) macro(__VA_ARGS__)
#define RUN(tap, ...) APPLY(SECOND(tap, RUN_PLAIN, ~), THIRD(tap, ~, (), ~), __VA_ARGS__)
#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  static type CL_API_CALL tapped_##name parameters {                                               \
    RUN(TAP_##name, shape, type, name, arguments);                                                 \
  }
#include <switchcl/entries.def>
#undef SWCL_ENTRY

const swcl_table *swcl_tapped(const swcl_table *inner, swcl_tap *tap) {
  static const swcl_table tapped = {
#define SWCL_ENTRY(shape, type, name, ...) tapped_##name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
  };
  next = (route){inner, tap};
  return &tapped;
}
