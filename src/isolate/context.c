// Entries for platforms, devices, contexts and queues, and for counting references to anything.
#include "isolate/session.h"

static cl_int retain(swcl_proxy *proxy) {
  proxy->references++;
  return CL_SUCCESS;
}

static cl_int release(swcl_proxy *proxy) {
  swcl_session *session = proxy->session;
  bool large = proxy->type == SWCL_BUFFER && proxy->detail >= SWCL_CHUNK;
  swcl_proxy_release(proxy);
  if (large) swcl_link_wake(&session->link);
  return CL_SUCCESS;
}

#define COUNTED(Name, handle_type, type)                                                           \
  static cl_int retain_##Name(handle_type handle) {                                                \
    return SWCL_ENTERED(handle, type, retain((swcl_proxy *)handle));                               \
  }                                                                                                \
  static cl_int release_##Name(handle_type handle) {                                               \
    return SWCL_ENTERED(handle, type, release((swcl_proxy *)handle));                              \
  }
COUNTED(context, cl_context, SWCL_CONTEXT)
COUNTED(queue, cl_command_queue, SWCL_QUEUE)
COUNTED(buffer, cl_mem, SWCL_BUFFER)
COUNTED(program, cl_program, SWCL_PROGRAM)
COUNTED(kernel, cl_kernel, SWCL_KERNEL)
COUNTED(event, cl_event, SWCL_EVENT)

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info property, size_t size,
                                void *value, size_t *size_ret) {
  return SWCL_ENTERED(platform, SWCL_PLATFORM,
                      swcl_session_query((swcl_proxy *)platform, SWCL_ABOUT_PLATFORM, property,
                                         size, value, size_ret));
}

static cl_int describe_device(swcl_proxy *device, cl_device_info property, size_t size, void *value,
                              size_t *size_ret) {
  // The worker's handles mean nothing here.
  const void *handle = property == CL_DEVICE_PLATFORM ? device->parent : NULL;
  if (property == CL_DEVICE_PLATFORM || property == CL_DEVICE_PARENT_DEVICE)
    return swcl_answer(&handle, sizeof handle, size, value, size_ret);
  if (property != CL_DEVICE_SVM_CAPABILITIES)
    return swcl_session_query(device, SWCL_ABOUT_DEVICE, property, size, value, size_ret);
  // The finer kinds would have the host follow the worker's pointers.
  cl_device_svm_capabilities kinds = 0;
  SWCL_PASS(swcl_session_query(device, SWCL_ABOUT_DEVICE, property, sizeof kinds, &kinds, NULL));
  kinds &= CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  return swcl_answer(&kinds, sizeof kinds, size, value, size_ret);
}

static cl_int get_device_info(cl_device_id device, cl_device_info property, size_t size,
                              void *value, size_t *size_ret) {
  return SWCL_ENTERED(device, SWCL_DEVICE_ID,
                      describe_device((swcl_proxy *)device, property, size, value, size_ret));
}

static cl_int list_devices(swcl_proxy *platform, cl_device_type wanted, cl_uint room,
                           cl_device_id *devices, cl_uint *count_ret) {
  const swcl_runtime *runtime = &platform->session->runtime;
  cl_uint count = 0;
  for (size_t i = 0; i < runtime->device_count; i++) {
    swcl_proxy *device = (swcl_proxy *)runtime->devices[i].id;
    cl_device_type type = 0;
    if (device->parent != platform) continue;
    SWCL_PASS(describe_device(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    if (wanted == CL_DEVICE_TYPE_DEFAULT ? count > 0 : !(type & wanted)) continue;
    if (devices && count < room) devices[count] = (cl_device_id)device;
    count++;
  }
  if (count_ret) *count_ret = count;
  return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count) {
  return SWCL_ENTERED(platform, SWCL_PLATFORM,
                      list_devices((swcl_proxy *)platform, type, room, devices, count));
}

cl_int swcl_context_make(swcl_proxy *proxy) {
  swcl_command command = {.operation = proxy->type == SWCL_QUEUE ? SWCL_DO_QUEUE : SWCL_DO_CONTEXT,
                          .object = proxy->number,
                          .parent = proxy->parent->number,
                          .n = {swcl_device_index(proxy), proxy->detail}};
  return swcl_session_call(proxy->session, command, NULL, 0);
}

static cl_int create(swcl_proxy *parent, swcl_proxy_type type, uint64_t detail, swcl_proxy **made) {
  if (!(*made = swcl_proxy_create(parent->session, type, parent))) return CL_OUT_OF_HOST_MEMORY;
  (*made)->detail = detail;
  cl_int code = swcl_session_need(parent->session, *made, type);
  if (code != CL_SUCCESS) swcl_proxy_release(*made);
  return code;
}

static cl_int refuse(const char *routine, const char *what) {
  return swcl_fault(SWCL_UNSUPPORTED, CL_INVALID_OPERATION, routine,
                    "an isolated runtime does not provide %s with %s", routine, what);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user_data, cl_int *errcode_ret) {
  (void)notify, (void)user_data; // OpenCL does not promise that it is ever called
  bool plain =
      !properties || !properties[0] || (properties[0] == CL_CONTEXT_PLATFORM && !properties[2]);
  swcl_proxy *made = NULL;
  cl_int code = !devices || !count ? CL_INVALID_VALUE
                : count > 1 || !plain
                    ? refuse("clCreateContext", "several devices or properties")
                    : SWCL_ENTERED(devices[0], SWCL_DEVICE_ID,
                                   create((swcl_proxy *)devices[0], SWCL_CONTEXT, 0, &made));
  return swcl_made(made, code, errcode_ret);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *errcode_ret) {
  swcl_proxy *parent = (swcl_proxy *)context, *made = NULL;
  cl_int code = properties & ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE
                    ? refuse("clCreateCommandQueue", "out-of-order execution")
                    : SWCL_ENTERED(context, SWCL_CONTEXT,
                                   (swcl_proxy *)device != parent->parent
                                       ? CL_INVALID_DEVICE
                                       : create(parent, SWCL_QUEUE, properties, &made));
  return swcl_made(made, code, errcode_ret);
}

static cl_int describe_queue(swcl_proxy *queue, cl_command_queue_info property, size_t size,
                             void *value, size_t *size_ret) {
  switch (property) {
  case CL_QUEUE_CONTEXT: return swcl_answer(&queue->parent, sizeof(void *), size, value, size_ret);
  case CL_QUEUE_DEVICE:
    return swcl_answer(&queue->parent->parent, sizeof(void *), size, value, size_ret);
  case CL_QUEUE_PROPERTIES:
    return swcl_answer(&queue->detail, sizeof queue->detail, size, value, size_ret);
  default: return CL_INVALID_VALUE;
  }
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info property, size_t size,
                             void *value, size_t *size_ret) {
  return SWCL_ENTERED(queue, SWCL_QUEUE,
                      describe_queue((swcl_proxy *)queue, property, size, value, size_ret));
}

void swcl_context_entries(swcl_table *table) {
  table->clGetPlatformInfo = get_platform_info;
  table->clGetDeviceIDs = get_device_ids;
  table->clGetDeviceInfo = get_device_info;
  table->clCreateContext = create_context;
  table->clCreateCommandQueue = create_queue;
  table->clGetCommandQueueInfo = get_queue_info;
  table->clRetainContext = retain_context;
  table->clReleaseContext = release_context;
  table->clRetainCommandQueue = retain_queue;
  table->clReleaseCommandQueue = release_queue;
  table->clRetainMemObject = retain_buffer;
  table->clReleaseMemObject = release_buffer;
  table->clRetainProgram = retain_program;
  table->clReleaseProgram = release_program;
  table->clRetainKernel = retain_kernel;
  table->clReleaseKernel = release_kernel;
  table->clRetainEvent = retain_event;
  table->clReleaseEvent = release_event;
}
