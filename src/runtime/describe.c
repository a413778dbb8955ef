#include "runtime/describe.h"

#include "loader/query.h"
#include "loader/remote.h"

#include <stdio.h>

// NVIDIA's cl_nv_device_attribute_query.
enum {
  CAPABILITY_MAJOR_NV = 0x4000,
  CAPABILITY_MINOR_NV = 0x4001,
  KERNEL_EXEC_TIMEOUT_NV = 0x4005
};

typedef struct {
  const swcl_device_ref *device;
  swcl_status status; // once it is not SWCL_OK, nothing more is asked
  swcl_error *error;
} reader;

// A property that the driver does not know stays zero: many are optional, or newer than it is. Only
// a driver that stops answering, or has no room to, is a failure.
static void note(reader *self, cl_int code) {
  swcl_error why;
  swcl_status status = swcl_check(code, "clGetDeviceInfo", &why);
  if (status != SWCL_CRASH && status != SWCL_TIMEOUT && status != SWCL_MEMORY &&
      code != CL_OUT_OF_RESOURCES)
    return;
  self->status = status;
  *self->error = why;
}

static void read_value(reader *self, cl_device_info property, void *value, size_t size) {
  if (self->status != SWCL_OK) return;
  cl_int code =
      self->device->platform->cl->clGetDeviceInfo(self->device->id, property, size, value, NULL);
  if (code != CL_SUCCESS) memset(value, 0, size);
  note(self, code);
}

static cl_uint read_uint(reader *self, cl_device_info property) {
  cl_uint value = 0;
  read_value(self, property, &value, sizeof value);
  return value;
}

static cl_int read_text(const swcl_device_ref *device, cl_device_info property, char *value,
                        size_t size) {
  swcl_text text = {0};
  cl_int code;
  SWCL_QUERY_TEXT(code, &text, device->platform->cl, clGetDeviceInfo, device->id, property);
  snprintf(value, size, "%s", text.data ? swcl_trim(text.data) : "");
  swcl_text_free(&text);
  return code;
}

static void read_optional_text(reader *self, cl_device_info property, char *value, size_t size) {
  if (self->status == SWCL_OK) note(self, read_text(self->device, property, value, size));
}

static bool has_extension(const swcl_device_info *info, const char *name) {
  size_t length = strlen(name);
  for (const char *at = info->extensions; (at = strstr(at, name)); at += length)
    if (at[length] == ' ' || !at[length]) return true;
  return false;
}

static const char *type_name(cl_device_type type) {
  bool cpu = type & CL_DEVICE_TYPE_CPU, gpu = type & CL_DEVICE_TYPE_GPU;
  return cpu && gpu ? "simulator" : gpu ? "gpu" : cpu ? "cpu" : "accelerator";
}

#define READ(property, field) read_value(&self, property, &(field), sizeof(field))
#define READ_TEXT(property, field) read_optional_text(&self, property, field, sizeof(field))

swcl_status swcl_device_info_read(const swcl_device_ref *device, swcl_device_info *info,
                                  swcl_error *error) {
  const swcl_platform *platform = device->platform;
  reader self = {device, SWCL_OK, error};
  cl_device_type type = 0;
  size_t timer_resolution = 0;
  *info = (swcl_device_info){0};
  SWCL_TRY(swcl_check(read_text(device, CL_DEVICE_NAME, info->name, sizeof info->name),
                      "clGetDeviceInfo", error));
  READ_TEXT(CL_DEVICE_VENDOR, info->vendor);
  READ_TEXT(CL_DEVICE_VERSION, info->version);
  READ_TEXT(CL_DRIVER_VERSION, info->driver);
  READ_TEXT(CL_DEVICE_EXTENSIONS, info->extensions);
  SWCL_TRY(self.status);
  note(&self, platform->cl->clGetPlatformInfo(platform->id, CL_PLATFORM_NAME,
                                              sizeof info->platform - 1, info->platform, NULL));
  READ(CL_DEVICE_TYPE, type);
  READ(CL_DEVICE_GLOBAL_MEM_SIZE, info->global_memory);
  READ(CL_DEVICE_LOCAL_MEM_SIZE, info->local_memory);
  READ(CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->max_allocation);
  READ(CL_DEVICE_MAX_WORK_GROUP_SIZE, info->max_group_size);
  READ(CL_DEVICE_MAX_WORK_ITEM_SIZES, info->max_group_shape);
  READ(CL_DEVICE_PROFILING_TIMER_RESOLUTION, timer_resolution);
  snprintf(info->type, sizeof info->type, "%s", type_name(type));
  info->compute_units = read_uint(&self, CL_DEVICE_MAX_COMPUTE_UNITS);
  info->clock_mhz = read_uint(&self, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  info->vector_width = read_uint(&self, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  info->unified_memory = read_uint(&self, CL_DEVICE_HOST_UNIFIED_MEMORY);
  info->has_timer = timer_resolution != 0; // Mesa 22's rusticl says 0, and makes its times up
  info->fp64 = has_extension(info, "cl_khr_fp64");
  info->fp16 = has_extension(info, "cl_khr_fp16");
  if (has_extension(info, "cl_nv_device_attribute_query"))
    info->compute_capability =
        10 * read_uint(&self, CAPABILITY_MAJOR_NV) + read_uint(&self, CAPABILITY_MINOR_NV);
  if (info->compute_units == 0) info->compute_units = 1;
  return self.status;
}

// OpenCL cannot ask whether a GPU drives a display, so all may, unless NVIDIA's driver says not.
static bool has_watchdog(reader *self, const swcl_device_info *info) {
  if (strcmp(info->type, "gpu") != 0) return false;
  cl_bool limited = CL_TRUE;
  if (info->compute_capability && self->status == SWCL_OK)
    note(self, self->device->platform->cl->clGetDeviceInfo(self->device->id, KERNEL_EXEC_TIMEOUT_NV,
                                                           sizeof limited, &limited, NULL));
  return limited;
}

swcl_status swcl_traits_read(const swcl_device_ref *device, const swcl_device_info *info,
                             swcl_traits *traits, swcl_error *error) {
  reader self = {device, SWCL_OK, error};
  char profile[32] = "";
  cl_device_fp_config floats = 0;
  READ_TEXT(CL_DEVICE_PROFILE, profile);
  READ(CL_DEVICE_SINGLE_FP_CONFIG, floats);
  READ(CL_DEVICE_MAX_PARAMETER_SIZE, traits->argument_bytes);
  if (!traits->argument_bytes) traits->argument_bytes = 1024;
  traits->sub_buffer_alignment = read_uint(&self, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  traits->int64 = strcmp(profile, "EMBEDDED_PROFILE") != 0 || has_extension(info, "cles_khr_int64");
  traits->fills = !swcl_starts_with(info->version, "OpenCL 1.0") &&
                  !swcl_starts_with(info->version, "OpenCL 1.1");
  traits->images = traits->fills && read_uint(&self, CL_DEVICE_IMAGE_SUPPORT);
  traits->exact_division = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  traits->watchdog = has_watchdog(&self, info);
  traits->needs_stand_ins = swcl_is_llvmpipe(info) && strcmp(info->platform, "Clover") == 0;
  size_t width = info->max_group_shape[0];
  traits->max_group = width && width < info->max_group_size ? width : info->max_group_size;
  if (!traits->max_group) traits->max_group = 1;
  // NVIDIA's compiler adds 4 bytes of its own.
  traits->local_memory =
      info->local_memory - (info->compute_capability && info->local_memory ? 4 : 0);
  return self.status;
}

bool swcl_is_pocl(const swcl_device_info *info) {
  return strcmp(info->platform, SWCL_POCL_PLATFORM) == 0;
}

bool swcl_is_oclgrind(const swcl_device_info *info) {
  return strcmp(info->platform, "Oclgrind") == 0;
}

bool swcl_is_llvmpipe(const swcl_device_info *info) {
  return swcl_starts_with(info->name, "llvmpipe");
}
