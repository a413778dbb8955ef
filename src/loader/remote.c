#include "loader/remote.h"

#include "loader/query.h"
#include "os/pocl_remote.h"

#include <stdio.h>
#include <stdlib.h>

void (*swcl_remote_ending)(const char *reason);

static swcl_table own; // a process has only one PoCL
static char reason[256];
static _Atomic cl_int failure;

static void note_break(const char *why, int32_t code) {
  snprintf(reason, sizeof reason, code ? "%s (%s)" : "%s", why, swcl_code_name(code));
  if (swcl_remote_ending) swcl_remote_ending(reason);
  failure = code < 0 ? code : CL_DEVICE_NOT_AVAILABLE;
}

static cl_int refuse(const char *routine) {
  return swcl_fault(SWCL_DEVICE, failure, routine, "the driver %s", reason);
}

#define GUARD_STATUS(type, name, call)                                                             \
  cl_int code = failure ? CL_SUCCESS : (call);                                                     \
  return failure ? refuse(#name) : code
#define GUARD_OBJECT(type, name, call)                                                             \
  type made = failure ? NULL : (call);                                                             \
  return failure ? swcl_made(NULL, refuse(#name), errcode_ret) : made
#define GUARD_POINTER(type, name, call) return call
#define GUARD_VOID(type, name, call) call

#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  static type CL_API_CALL guard_##name parameters { GUARD_##shape(type, name, own.name arguments); }
#include <switchcl/entries.def>
#undef SWCL_ENTRY

static const swcl_table guards = {
#define SWCL_ENTRY(shape, type, name, ...) guard_##name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
};

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info property,
                                        size_t size, void *value, size_t *size_ret) {
  cl_uint devices = swcl_pocl_remote_devices();
  return property == SWCL_PLATFORM_SERVER_DEVICES
             ? swcl_answer(&devices, sizeof devices, size, value, size_ret)
             : own.clGetPlatformInfo(platform, property, size, value, size_ret);
}

// No version can link. 7.1's server only compiles again, and 6.0's client may crash.
static cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info property, size_t size,
                                      void *value, size_t *size_ret) {
  return property == CL_DEVICE_LINKER_AVAILABLE
             ? swcl_answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), size, value, size_ret)
             : guards.clGetDeviceInfo(device, property, size, value, size_ret);
}

// 5.0 and 6.0 give a kernel the start of the parent instead, and 7.1 crashes in some launches.
static cl_mem CL_API_CALL no_sub_buffer(cl_mem parent, cl_mem_flags flags,
                                        cl_buffer_create_type type, const void *region,
                                        cl_int *code_ret) {
  (void)parent, (void)flags, (void)type, (void)region;
  cl_int code = swcl_fault(SWCL_UNSUPPORTED, CL_INVALID_OPERATION, "clCreateSubBuffer",
                           "a remote device has no sub-buffers");
  return swcl_made(NULL, code, code_ret);
}

// Launches and transfers have the server's times. The rest have the client's, by another clock.
static cl_int CL_API_CALL event_time(cl_event event, cl_profiling_info property, size_t size,
                                     void *value, size_t *size_ret) {
  static const cl_command_type timed[] = {CL_COMMAND_NDRANGE_KERNEL,   CL_COMMAND_TASK,
                                          CL_COMMAND_READ_BUFFER,      CL_COMMAND_WRITE_BUFFER,
                                          CL_COMMAND_READ_BUFFER_RECT, CL_COMMAND_WRITE_BUFFER_RECT,
                                          CL_COMMAND_READ_IMAGE,       CL_COMMAND_WRITE_IMAGE};
  cl_command_type type = 0;
  cl_int code = guards.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
  if (code != CL_SUCCESS) return code;
  for (size_t i = 0; i < SWCL_COUNT(timed); i++)
    if (type == timed[i])
      return guards.clGetEventProfilingInfo(event, property, size, value, size_ret);
  return CL_PROFILING_INFO_NOT_AVAILABLE;
}

// Mending depends on the client's source, so it takes only versions that have been read and tested.
static swcl_status check_version(const swcl_table *table, cl_platform_id platform,
                                 swcl_error *error) {
  static const char *const known[] = {"5.0", "6.0", "7.1"};
  char text[1024] = "", version[32] = "";
  SWCL_TRY(SWCL_CALL(table, error, clGetPlatformInfo, platform, CL_PLATFORM_VERSION,
                     sizeof text - 1, text, NULL));
  sscanf(text, "OpenCL %*s %*s %31[0-9.]", version);
  for (size_t i = 0; i < SWCL_COUNT(known); i++)
    if (strcmp(version, known[i]) == 0) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                   "PoCL %s cannot be used for remote devices; 5.0, 6.0 and 7.1 can", version);
}

swcl_status swcl_remote_guard(swcl_table *table, cl_platform_id platform, swcl_error *error) {
  const char *drivers = getenv("POCL_DEVICES");
  if (!drivers || !strstr(drivers, "remote")) return SWCL_OK;
  SWCL_TRY(check_version(table, platform, error));
  SWCL_TRY(swcl_pocl_remote_mend(platform, note_break, error));
  own = *table;
  *table = guards;
  table->clGetPlatformInfo = platform_info;
  table->clGetDeviceInfo = device_info;
  table->clCreateSubBuffer = no_sub_buffer;
  table->clGetEventProfilingInfo = event_time;
  return SWCL_OK;
}
