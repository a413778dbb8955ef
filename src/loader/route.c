#include "loader/route.h"

#include "loader/owners.h"
#include "loader/query.h"
#include "loader/trace.h"

#include <stdio.h>

// What OpenCL answers to a bad handle of each type.
#define INVALID(handle)                                                                            \
  _Generic(handle, cl_device_id                                                                    \
           : CL_INVALID_DEVICE, cl_context                                                         \
           : CL_INVALID_CONTEXT, cl_command_queue                                                  \
           : CL_INVALID_COMMAND_QUEUE, cl_mem                                                      \
           : CL_INVALID_MEM_OBJECT, cl_sampler                                                     \
           : CL_INVALID_SAMPLER, cl_program                                                        \
           : CL_INVALID_PROGRAM, cl_kernel                                                         \
           : CL_INVALID_KERNEL, cl_event                                                           \
           : CL_INVALID_EVENT, default                                                             \
           : CL_INVALID_PLATFORM)

typedef struct {
  const char *name;
  swcl_owner owner;
  cl_int code;
  double start;
} call;

static const swcl_runtime *(*chosen)(void);

void swcl_route_by(const swcl_runtime *(*chooser)(void)) { chosen = chooser; }

static cl_platform_id or_chosen(cl_platform_id platform) {
  const swcl_runtime *runtime = platform ? NULL : chosen();
  return runtime ? runtime->platforms[0].id : platform;
}

// `handle_is_optional` for the entries whose owner is NULL or a platform.
static call begin(const char *name, const void *handle, bool handle_is_optional) {
  swcl_owner owner = swcl_owner_of(handle || !handle_is_optional ? handle : or_chosen(NULL));
  return (call){name, owner, CL_SUCCESS, swcl_tracing ? swcl_now() : 0};
}

// A link that fails still makes a program, for its log.
static cl_int end(const call *self, const void *made, cl_event *event) {
  swcl_owners_note(made, self->owner.table);
  if (event && self->code == CL_SUCCESS) swcl_owners_note(*event, self->owner.table);
  if (swcl_tracing)
    swcl_trace("%s = %s in %.0f ns", self->name,
               self->code ? swcl_code_name(self->code) : "CL_SUCCESS",
               1e9 * (swcl_now() - self->start));
  return self->code;
}

// Stands in for the parameter of this name in the entries that have none.
static cl_event *const event = NULL;
#define EVENT_OUT _Generic(event, cl_event * : event, default : NULL)

#define RUN_STATUS(type, refusal, arguments)                                                       \
  self.code = entry ? entry arguments : (refusal);                                                 \
  return end(&self, NULL, EVENT_OUT)
#define RUN_OBJECT(type, refusal, arguments)                                                       \
  cl_int *code_ret = errcode_ret;                                                                  \
  errcode_ret = &self.code;                                                                        \
  if (!entry) self.code = (refusal);                                                               \
  type made = entry ? entry arguments : NULL;                                                      \
  end(&self, _Generic(made, void *: NULL, default: made), EVENT_OUT); /* a mapping is no handle */ \
  if (code_ret) *code_ret = self.code;                                                             \
  return made
#define RUN_POINTER(type, refusal, arguments)                                                      \
  type pointer = entry ? entry arguments : NULL;                                                   \
  if (swcl_tracing)                                                                                \
    swcl_trace("%s = %p in %.0f ns", self.name, pointer, 1e9 * (swcl_now() - self.start));         \
  return pointer
#define RUN_VOID(type, refusal, arguments)                                                         \
  if (entry) entry arguments;                                                                      \
  end(&self, NULL, NULL)

#define SWCL_ENTRY(shape, type, name, version, handle, parameters, arguments)                      \
  static type CL_API_CALL route_##name parameters {                                                \
    call self = begin(#name, handle, _Generic(handle, void * : true, default : false));            \
    type(CL_API_CALL *entry) parameters = self.owner.table ? self.owner.table->name : NULL;        \
    if (self.owner.dispatch) entry = self.owner.dispatch[SWCL_DISPATCH_SLOT(name)];                \
    if (self.owner.dispatch && !entry) entry = swcl_stubs.name;                                    \
    RUN_##shape(type, INVALID(handle), arguments);                                                 \
  }
#include <switchcl/entries.def>
#undef SWCL_ENTRY

// ---- Entries that need more

static cl_int answer(const char *name, cl_int code) {
  call self = begin(name, NULL, false);
  self.code = code;
  return end(&self, NULL, NULL);
}

static cl_int CL_API_CALL get_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count) {
  if (ids ? room == 0 : !count) return answer("clGetPlatformIDs", CL_INVALID_VALUE);
  const swcl_runtime *runtime = chosen();
  size_t found = runtime ? runtime->platform_count : 0;
  for (size_t i = 0; ids && i < room && i < found; i++) ids[i] = runtime->platforms[i].id;
  if (count) *count = (cl_uint)found;
  return answer("clGetPlatformIDs", found ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR);
}

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info property,
                                            size_t size, void *value, size_t *size_ret) {
  return route_clGetPlatformInfo(or_chosen(platform), property, size, value, size_ret);
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count) {
  return route_clGetDeviceIDs(or_chosen(platform), type, room, devices, count);
}

static void *CL_API_CALL get_extension(cl_platform_id platform, const char *name) {
  return route_clGetExtensionFunctionAddressForPlatform(or_chosen(platform), name);
}

// Another ICD loader may open our libOpenCL.so.1 as its driver; `switchcl run` has it do so. It
// then calls through the handles' own dispatch tables, which a full library's need not have.
static void *CL_API_CALL get_any_extension(const char *name) {
  if (!name || !swcl_starts_with(name, "clIcd")) return route_clGetExtensionFunctionAddress(name);
  if (strcmp(name, "clIcdGetPlatformIDsKHR") != 0) return get_extension(NULL, name);
  const swcl_runtime *runtime = chosen();
  if (runtime && !runtime->opaque) return (void *)get_platforms;
  if (runtime)
    fprintf(stderr,
            "switchcl: unsupported: this program has an ICD loader of its own, which cannot use "
            "%s because that is not an ICD driver; try `switchcl run --isolate`\n",
            runtime->name);
  return NULL;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices,
                                             void(CL_CALLBACK *notify)(const char *, const void *,
                                                                       size_t, void *),
                                             void *data, cl_int *code) {
  if (!count || !devices) return swcl_made(NULL, answer("clCreateContext", CL_INVALID_VALUE), code);
  return route_clCreateContext(properties, count, devices, notify, data, code);
}

// With no platform among the properties, most drivers take their own, but NVIDIA's refuses.
static cl_context CL_API_CALL
create_context_of_type(const cl_context_properties *properties, cl_device_type type,
                       void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                       void *data, cl_int *code_ret) {
  cl_int code = CL_SUCCESS;
  cl_context made = route_clCreateContextFromType(properties, type, notify, data, &code);
  if (code != CL_INVALID_PLATFORM) return swcl_made(made, code, code_ret);
  cl_context_properties named[65] = {CL_CONTEXT_PLATFORM};
  for (size_t i = 0; properties && properties[i]; i += 2) {
    if (properties[i] == CL_CONTEXT_PLATFORM || i + 4 >= SWCL_COUNT(named))
      return swcl_made(NULL, code, code_ret);
    memcpy(&named[i + 2], &properties[i], 2 * sizeof *named);
  }
  named[1] = (cl_context_properties)or_chosen(NULL);
  return route_clCreateContextFromType(named, type, notify, data, code_ret);
}

static cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event *events) {
  if (!count || !events) return answer("clWaitForEvents", CL_INVALID_VALUE);
  return route_clWaitForEvents(count, events);
}

// The body of an entry that fills `list` with up to `room` handles made from `parent`, and says how
// many in `count`. The arguments are those before these three.
#define RUN_LIST(name, parent, ...)                                                                \
  cl_uint made = 0;                                                                                \
  if (list && !count) count = &made;                                                               \
  cl_int code = route_##name(__VA_ARGS__, room, list, count);                                      \
  for (cl_uint i = 0; code == CL_SUCCESS && list && i < room && i < *count; i++)                   \
    swcl_owners_note(list[i], swcl_owner_of(parent).table);                                        \
  return code

static cl_int CL_API_CALL create_kernels(cl_program program, cl_uint room, cl_kernel *list,
                                         cl_uint *count) {
  RUN_LIST(clCreateKernelsInProgram, program, program);
}

static cl_int CL_API_CALL divide(cl_device_id device, const cl_device_partition_property *how,
                                 cl_uint room, cl_device_id *list, cl_uint *count) {
  RUN_LIST(clCreateSubDevices, device, device, how);
}

static cl_int CL_API_CALL divide_ext(cl_device_id device,
                                     const cl_device_partition_property_ext *how, cl_uint room,
                                     cl_device_id *list, cl_uint *count) {
  RUN_LIST(clCreateSubDevicesEXT, device, device, how);
}

static swcl_table routed = {
#define SWCL_ENTRY(shape, type, name, ...) route_##name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
};

__attribute__((constructor)) static void finish_table(void) {
  routed.clGetPlatformIDs = get_platforms;
  routed.clGetPlatformInfo = get_platform_info;
  routed.clGetDeviceIDs = get_devices;
  routed.clGetExtensionFunctionAddressForPlatform = get_extension;
  routed.clGetExtensionFunctionAddress = get_any_extension;
  routed.clCreateContext = create_context;
  routed.clCreateContextFromType = create_context_of_type;
  routed.clWaitForEvents = wait_for_events;
  routed.clCreateKernelsInProgram = create_kernels;
  routed.clCreateSubDevices = divide;
  routed.clCreateSubDevicesEXT = divide_ext;
}

const swcl_table *swcl_routed(void) { return &routed; }
