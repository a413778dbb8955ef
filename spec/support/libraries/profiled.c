// A driver that computes on the real one in UNRELIABLE_WRAPS while it describes another device, and
// holds its caller to that device's limits. Each field of a profile is a variable PROFILE_field;
// spec/support/profiles.lua sets them and says what they mean.
#include "wrapper.h"

#include "loader/query.h"

#include <stdio.h>

#define FIELD(name) getenv("PROFILE_" name)

static uint64_t number_or(const char *text, uint64_t otherwise) {
  return text ? strtoull(text, NULL, 0) : otherwise;
}
#define NUMBER(name, otherwise) number_or(FIELD(name), otherwise)

static bool contains(const char *text, const char *part) { return text && strstr(text, part); }

// ---- Describing

enum { TEXT = 0, UINT = sizeof(cl_uint), ULONG = sizeof(cl_ulong), SIZE = sizeof(size_t) };

static const struct {
  const char *variable;
  cl_device_info property;
  size_t size; // of each number in it
} properties[] = {
    {"PROFILE_name", CL_DEVICE_NAME, TEXT},
    {"PROFILE_vendor", CL_DEVICE_VENDOR, TEXT},
    {"PROFILE_version", CL_DEVICE_VERSION, TEXT},
    {"PROFILE_driver", CL_DRIVER_VERSION, TEXT},
    {"PROFILE_language", CL_DEVICE_OPENCL_C_VERSION, TEXT},
    {"PROFILE_profile", CL_DEVICE_PROFILE, TEXT},
    {"PROFILE_extensions", CL_DEVICE_EXTENSIONS, TEXT},
    {"PROFILE_board", 0x4038, TEXT}, // CL_DEVICE_BOARD_NAME_AMD
    {"PROFILE_type", CL_DEVICE_TYPE, ULONG},
    {"PROFILE_compute_units", CL_DEVICE_MAX_COMPUTE_UNITS, UINT},
    {"PROFILE_clock_mhz", CL_DEVICE_MAX_CLOCK_FREQUENCY, UINT},
    {"PROFILE_max_group_size", CL_DEVICE_MAX_WORK_GROUP_SIZE, SIZE},
    {"PROFILE_max_group_shape", CL_DEVICE_MAX_WORK_ITEM_SIZES, SIZE},
    {"PROFILE_local_memory", CL_DEVICE_LOCAL_MEM_SIZE, ULONG},
    {"PROFILE_global_memory", CL_DEVICE_GLOBAL_MEM_SIZE, ULONG},
    {"PROFILE_max_allocation", CL_DEVICE_MAX_MEM_ALLOC_SIZE, ULONG},
    {"PROFILE_max_parameter_size", CL_DEVICE_MAX_PARAMETER_SIZE, SIZE},
    {"PROFILE_unified_memory", CL_DEVICE_HOST_UNIFIED_MEMORY, UINT},
    {"PROFILE_images", CL_DEVICE_IMAGE_SUPPORT, UINT},
    {"PROFILE_vector_width", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, UINT},
    {"PROFILE_single_fp_config", CL_DEVICE_SINGLE_FP_CONFIG, ULONG},
    {"PROFILE_capability_major", 0x4000, UINT}, // these are of cl_nv_device_attribute_query
    {"PROFILE_capability_minor", 0x4001, UINT},
    {"PROFILE_watchdog", 0x4005, UINT},
};

static cl_int describe(const char *text, size_t each, size_t size, void *value, size_t *size_ret) {
  if (each == TEXT) return swcl_answer(text, strlen(text) + 1, size, value, size_ret);
  char numbers[3 * ULONG], *end = (char *)text;
  size_t length = 0;
  for (; *end && length + each <= sizeof numbers; length += each) {
    uint64_t number = strtoull(end, &end, 0);
    memcpy(numbers + length, each == UINT ? (void *)&(cl_uint){(cl_uint)number} : &number, each);
  }
  return swcl_answer(numbers, length, size, value, size_ret);
}

static cl_int get_device_info(cl_device_id device, cl_device_info property, size_t size,
                              void *value, size_t *size_ret) {
  for (size_t i = 0; i < SWCL_COUNT(properties); i++) {
    const char *text = properties[i].property == property ? getenv(properties[i].variable) : NULL;
    if (text) return describe(text, properties[i].size, size, value, size_ret);
  }
  return real.clGetDeviceInfo(device, property, size, value, size_ret);
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info property, size_t size,
                                void *value, size_t *size_ret) {
  return property == CL_PLATFORM_NAME && FIELD("platform")
             ? describe(FIELD("platform"), TEXT, size, value, size_ret)
             : real.clGetPlatformInfo(platform, property, size, value, size_ret);
}

// ---- Compiling

static void forbid(FILE *out, const char *type) {
  static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
  for (size_t i = 0; i < SWCL_COUNT(widths); i++)
    fprintf(out, "#define %s%s this_device_has_no_%s\n", type, widths[i], type);
}

// Macros take away what the device lacks. Neither real driver can run a GPU's assembly.
static void write_restrictions(FILE *out) {
  fputs("#pragma clang diagnostic ignored \"-Wkeyword-macro\"\n"
        "#define asm this_device_is_imitated\n#define __asm__ asm\n",
        out);
  if (!contains(FIELD("extensions"), "cl_khr_fp64")) {
    fputs("#undef cl_khr_fp64\n#undef __opencl_c_fp64\n", out);
    forbid(out, "double");
  }
  if (contains(FIELD("profile"), "EMBEDDED")) {
    fputs("#define __EMBEDDED_PROFILE__ 1\n#undef cles_khr_int64\n", out);
    if (contains(FIELD("extensions"), "cles_khr_int64")) {
      fputs("#define cles_khr_int64 1\n", out);
    } else {
      forbid(out, "long");
      forbid(out, "ulong");
    }
  }
  fputs("#line 1\n", out);
}

static void keep_source(const char *text) {
  char path[4096];
  snprintf(path, sizeof path, "%s/XXXXXX.cl", FIELD("sources"));
  int file = mkstemps(path, strlen(".cl"));
  if (file < 0 || write(file, text, strlen(text)) < 0) abort();
  close(file);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *code) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  write_restrictions(out);
  long start = ftell(out);
  for (cl_uint i = 0; i < count; i++)
    fwrite(strings[i], 1, lengths && lengths[i] ? lengths[i] : strlen(strings[i]), out);
  fclose(out);
  if (FIELD("sources")) keep_source(text + start);
  cl_program program =
      real.clCreateProgramWithSource(context, 1, (const char **)&text, &length, code);
  free(text);
  return program;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data) {
  if (contains(options, "-cl-fp32-correctly-rounded-divide-sqrt") &&
      !(NUMBER("single_fp_config", ~0u) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
    return CL_INVALID_BUILD_OPTIONS;
  bool old = contains(FIELD("language"), "C 1.1");
  if (old && contains(options, "-cl-std=") && !contains(options, "-cl-std=CL1.1"))
    return CL_INVALID_BUILD_OPTIONS;
  char all[8192];
  snprintf(all, sizeof all, "%s%s", options ? options : "", old ? " -cl-std=CL1.1" : "");
  return real.clBuildProgram(program, count, devices, all, notify, data);
}

// ---- Launching

static cl_ulong local_memory_of(cl_kernel kernel, cl_device_id device) {
  cl_ulong bytes = 0;
  real.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, 0);
  return bytes + NUMBER("local_overhead", 0);
}

// A compiler sees a parameter in local memory before the argument gives it a size.
static bool uses_local(cl_kernel kernel, cl_device_id device) {
  cl_uint space = 0;
  for (cl_uint i = 0; real.clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                              sizeof space, &space, NULL) == CL_SUCCESS;
       i++)
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return true;
  return local_memory_of(kernel, device) > NUMBER("local_overhead", 0);
}

static size_t group_limit_of(cl_kernel kernel, cl_device_id device) {
  size_t required[3] = {0};
  real.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                required, NULL);
  size_t items = required[0] * required[1] * required[2];
  if (items && items <= NUMBER("required_group", 0)) return items;
  size_t limit = NUMBER("kernel_group", NUMBER("max_group_size", 0));
  size_t with_local = NUMBER("local_kernel_group", limit);
  return with_local != limit && uses_local(kernel, device) ? with_local : limit;
}

static cl_int get_work_group_info(cl_kernel kernel, cl_device_id device,
                                  cl_kernel_work_group_info property, size_t size, void *value,
                                  size_t *size_ret) {
  if (property == CL_KERNEL_WORK_GROUP_SIZE)
    return swcl_answer(&(size_t){NUMBER("reported_group", group_limit_of(kernel, device))}, SIZE,
                       size, value, size_ret);
  if (property == CL_KERNEL_LOCAL_MEM_SIZE)
    return swcl_answer(&(cl_ulong){local_memory_of(kernel, device)}, ULONG, size, value, size_ret);
  return real.clGetKernelWorkGroupInfo(kernel, device, property, size, value, size_ret);
}

static cl_int check_launch(cl_kernel kernel, cl_device_id device, cl_uint rank,
                           const size_t *global, const size_t *group) {
  size_t shape[3] = {0}, items = 1;
  get_device_info(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof shape, shape, NULL);
  for (cl_uint i = 0; i < rank; i++) {
    if (global[i] > NUMBER("max_global_size", SIZE_MAX)) return CL_INVALID_GLOBAL_WORK_SIZE;
    if (group && group[i] > shape[i]) return CL_INVALID_WORK_ITEM_SIZE;
    if (group && (!group[i] || global[i] % group[i])) return CL_INVALID_WORK_GROUP_SIZE;
    if (group) items *= group[i];
  }
  return items > group_limit_of(kernel, device) ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

// Accepts a command and does not run it. Only its event, if the caller asks for one, has `status`.
static cl_int skip(cl_command_queue queue, cl_int status, cl_event *event) {
  if (!event) return CL_SUCCESS;
  if (status == CL_COMPLETE) return real.clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
  cl_context context = NULL;
  real.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
  return real.clSetUserEventStatus(*event = real.clCreateUserEvent(context, NULL), status);
}

static bool is_dropped(const char *command) {
  const char *dropped = FIELD("drop");
  return dropped && strcmp(dropped, command) == 0;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint count,
                     const cl_event *wait_list, cl_event *event) {
  char name[256] = "";
  cl_device_id device = NULL;
  real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
  real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
  cl_int code = check_launch(kernel, device, rank, global, group);
  if (code != CL_SUCCESS) return code;
  if (local_memory_of(kernel, device) > NUMBER("local_limit", NUMBER("local_memory", 0)))
    return FIELD("fails_in_event") ? skip(queue, CL_OUT_OF_RESOURCES, event) : CL_OUT_OF_RESOURCES;
  FILE *log = FIELD("launches") ? fopen(FIELD("launches"), "ae") : NULL;
  if (log) fprintf(log, "%s %zu %zu\n", name, global[0], group ? group[0] : 0), fclose(log);
  if (is_dropped(name)) return skip(queue, CL_INVALID_OPERATION, event);
  if (FIELD("dry")) return skip(queue, CL_COMPLETE, event);
  return real.clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, group, count, wait_list,
                                     event);
}

// ---- Memory

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
  if (size > NUMBER("max_allocation", SIZE_MAX))
    return swcl_made(NULL, CL_INVALID_BUFFER_SIZE, code);
  return real.clCreateBuffer(context, flags, size, host, code);
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t length,
                   size_t offset, size_t size, cl_uint count, const cl_event *wait_list,
                   cl_event *event) {
  if (contains(FIELD("version"), "OpenCL 1.1")) return CL_INVALID_OPERATION; // it came with 1.2
  if (is_dropped("clEnqueueFillBuffer")) return skip(queue, CL_INVALID_OPERATION, event);
  if (FIELD("dry")) return skip(queue, CL_COMPLETE, event);
  return real.clEnqueueFillBuffer(queue, buffer, pattern, length, offset, size, count, wait_list,
                                  event);
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                   size_t to_offset, size_t size, cl_uint count, const cl_event *wait_list,
                   cl_event *event) {
  if (is_dropped("clEnqueueCopyBuffer")) return skip(queue, CL_INVALID_OPERATION, event);
  return real.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, count, wait_list,
                                  event);
}

static void replace(void) {
  wrapped.clGetPlatformInfo = get_platform_info;
  wrapped.clGetDeviceInfo = get_device_info;
  wrapped.clCreateProgramWithSource = create_program;
  wrapped.clBuildProgram = build_program;
  wrapped.clGetKernelWorkGroupInfo = get_work_group_info;
  wrapped.clEnqueueNDRangeKernel = launch;
  wrapped.clCreateBuffer = create_buffer;
  wrapped.clEnqueueFillBuffer = fill;
  wrapped.clEnqueueCopyBuffer = copy;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  return wrap_driver(replace, room, platforms, count);
}
