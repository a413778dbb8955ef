#include "loader/fault.h"

#include <stdarg.h>
#include <stdio.h>

const char *swcl_code_name(int32_t code) {
#define NAMED(code)                                                                                \
  { code, #code }
  static const struct {
    cl_int code;
    const char *name;
  } codes[] = {
      NAMED(CL_SUCCESS),
      NAMED(CL_DEVICE_NOT_FOUND),
      NAMED(CL_DEVICE_NOT_AVAILABLE),
      NAMED(CL_COMPILER_NOT_AVAILABLE),
      NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      NAMED(CL_OUT_OF_RESOURCES),
      NAMED(CL_OUT_OF_HOST_MEMORY),
      NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
      NAMED(CL_MEM_COPY_OVERLAP),
      NAMED(CL_IMAGE_FORMAT_MISMATCH),
      NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
      NAMED(CL_BUILD_PROGRAM_FAILURE),
      NAMED(CL_MAP_FAILURE),
      NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
      NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      NAMED(CL_COMPILE_PROGRAM_FAILURE),
      NAMED(CL_LINKER_NOT_AVAILABLE),
      NAMED(CL_LINK_PROGRAM_FAILURE),
      NAMED(CL_DEVICE_PARTITION_FAILED),
      NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
      NAMED(CL_INVALID_VALUE),
      NAMED(CL_INVALID_DEVICE_TYPE),
      NAMED(CL_INVALID_PLATFORM),
      NAMED(CL_INVALID_DEVICE),
      NAMED(CL_INVALID_CONTEXT),
      NAMED(CL_INVALID_QUEUE_PROPERTIES),
      NAMED(CL_INVALID_COMMAND_QUEUE),
      NAMED(CL_INVALID_HOST_PTR),
      NAMED(CL_INVALID_MEM_OBJECT),
      NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
      NAMED(CL_INVALID_IMAGE_SIZE),
      NAMED(CL_INVALID_SAMPLER),
      NAMED(CL_INVALID_BINARY),
      NAMED(CL_INVALID_BUILD_OPTIONS),
      NAMED(CL_INVALID_PROGRAM),
      NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
      NAMED(CL_INVALID_KERNEL_NAME),
      NAMED(CL_INVALID_KERNEL_DEFINITION),
      NAMED(CL_INVALID_KERNEL),
      NAMED(CL_INVALID_ARG_INDEX),
      NAMED(CL_INVALID_ARG_VALUE),
      NAMED(CL_INVALID_ARG_SIZE),
      NAMED(CL_INVALID_KERNEL_ARGS),
      NAMED(CL_INVALID_WORK_DIMENSION),
      NAMED(CL_INVALID_WORK_GROUP_SIZE),
      NAMED(CL_INVALID_WORK_ITEM_SIZE),
      NAMED(CL_INVALID_GLOBAL_OFFSET),
      NAMED(CL_INVALID_EVENT_WAIT_LIST),
      NAMED(CL_INVALID_EVENT),
      NAMED(CL_INVALID_OPERATION),
      NAMED(CL_INVALID_GL_OBJECT),
      NAMED(CL_INVALID_BUFFER_SIZE),
      NAMED(CL_INVALID_MIP_LEVEL),
      NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
      NAMED(CL_INVALID_PROPERTY),
      NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
      NAMED(CL_INVALID_COMPILER_OPTIONS),
      NAMED(CL_INVALID_LINKER_OPTIONS),
      NAMED(CL_INVALID_DEVICE_PARTITION_COUNT),
      NAMED(CL_INVALID_PIPE_SIZE),
      NAMED(CL_INVALID_DEVICE_QUEUE),
      NAMED(CL_INVALID_SPEC_ID),
      NAMED(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
      NAMED(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR),
      NAMED(CL_PLATFORM_NOT_FOUND_KHR),
  };
#undef NAMED
  for (size_t i = 0; i < SWCL_COUNT(codes); i++)
    if (codes[i].code == code) return codes[i].name;
  return "a vendor's own code";
}

static _Thread_local swcl_error fault;

cl_int swcl_fault(swcl_status kind, cl_int code, const char *routine, const char *format, ...) {
  fault.kind = kind;
  fault.code = code;
  snprintf(fault.routine, sizeof fault.routine, "%s", routine);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fault.message, sizeof fault.message, format, arguments);
  va_end(arguments);
  return code;
}

cl_int swcl_fault_from(const swcl_error *error, cl_int code) {
  return swcl_fault(error->kind, code, error->routine, "%s", error->message);
}

bool swcl_fault_take(swcl_error *error) {
  if (fault.kind == SWCL_OK) return false;
  *error = fault;
  fault.kind = SWCL_OK;
  return true;
}

void swcl_fault_clear(void) { fault.kind = SWCL_OK; }

static const char *advice(cl_int code) {
  switch (code) {
  case CL_OUT_OF_RESOURCES:
    return ": a kernel needs too many registers or too much local memory, or it has accessed "
           "memory out of bounds";
  case CL_INVALID_WORK_GROUP_SIZE:
  case CL_INVALID_WORK_ITEM_SIZE: return ": try a smaller group that divides the global size";
  case CL_MEM_OBJECT_ALLOCATION_FAILURE: return ": close arrays that are no longer needed";
  default: return "";
  }
}

void swcl_explain(cl_int code, const char *routine, swcl_error *error) {
  if (fault.code == code && swcl_fault_take(error)) return;
  bool memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
  swcl_error_set(error, memory ? SWCL_MEMORY : SWCL_DEVICE, "%s failed with %s (%d)%s", routine,
                 swcl_code_name(code), code, advice(code));
  error->code = code;
  snprintf(error->routine, sizeof error->routine, "%s", routine);
}
