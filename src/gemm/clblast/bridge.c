#include "gemm/clblast/bridge.h"

#include "base/embed.h"
#include "device/buffer.h"
#include "embed/adopt.h"
#include "embed/forward.h"
#include "gemm/clblast/source.h"
#include "loader/query.h"
#include "os/environment.h"
#include "os/fork.h"
#include "os/library.h"
#include "os/vendors.h"
#include "program/grid.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

SWCL_EMBED(invert_source, "gemm/clblast/kernels/invert.cl");

enum { LOCAL_MEMORY_USAGE = -2046 }; // from clblast_c.h

// It lives as long as CLBlast's cache may point to it: for good.
typedef struct program {
  const cl_icd_dispatch *dispatch; // for the release that comes at exit, outside any call of ours
  swcl_hash key;
  swcl_clblast_source source;
  char *options;
  struct program *next;
} program;

static void *library;
static program *programs;

// The devices whose parameters CLBlast has been given.
static struct alias {
  cl_device_id id;
  struct alias *next;
} * aliases;

enum { MAX_TEMPORARIES = 8 }; // at one time; trsm and a GEMM inside it hold five

// The thread's call in progress.
static _Thread_local struct {
  swcl_clblast_setup *setup;
  swcl_device *device;
  cl_device_id alias;
  swcl_table table;
  const swcl_table *pinned_before;
  swcl_library_kernel *kernel; // the last one that it asked for
  swcl_buffer *temporaries[MAX_TEMPORARIES];
  size_t temporary_count;
  char complaint[512];
} call;
static _Thread_local bool calling;

static cl_int keep_program(cl_program handle) { return (void)handle, CL_SUCCESS; }
static const cl_icd_dispatch program_dispatch = {.clReleaseProgram = keep_program};

static program *find_program(swcl_hash key) {
  program *found = programs;
  while (found && !swcl_hash_equal(found->key, key)) found = found->next;
  return found;
}

static cl_program create_with_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
  (void)context;
  if (count != 1 || !lengths) return swcl_made(NULL, CL_INVALID_VALUE, errcode_ret);
  if (call.setup->survey) {
    swcl_text_add(call.setup->survey, strings[0], lengths[0]);
    return swcl_made(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret); // so that nothing is cached
  }
  swcl_hash key = call.device->identity; // two devices may get one source, but not its options
  swcl_hash_add(&key, strings[0], lengths[0]);
  program *found = find_program(key);
  if (!found && (found = calloc(1, sizeof *found))) {
    *found = (program){.dispatch = &program_dispatch, .key = key, .next = programs};
    if (!swcl_clblast_source_read(&found->source, strings[0], lengths[0]))
      free(found);
    else
      programs = found;
    found = find_program(key);
  }
  return swcl_made(found, found ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, errcode_ret);
}

// A program's "binary" is its key.
static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *binary_status, cl_int *errcode_ret) {
  (void)context, (void)count, (void)devices;
  swcl_hash key = {0};
  if (lengths[0] == sizeof key) memcpy(&key, binaries[0], sizeof key);
  program *found = find_program(key);
  cl_int code = found ? CL_SUCCESS : CL_INVALID_BINARY;
  if (binary_status) *binary_status = code;
  return swcl_made(found, code, errcode_ret);
}

static cl_int build_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data) {
  (void)count, (void)devices, (void)notify, (void)data;
  program *self = (program *)handle;
  if (!self->options) self->options = strdup(options ? options : "");
  return self->options ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

static cl_int get_program_info(cl_program handle, cl_program_info property, size_t size,
                               void *value, size_t *size_ret) {
  const swcl_hash *key = &((program *)handle)->key;
  switch (property) {
  case CL_PROGRAM_NUM_DEVICES:
    return swcl_answer(&(cl_uint){1}, sizeof(cl_uint), size, value, size_ret);
  case CL_PROGRAM_BINARY_SIZES:
    return swcl_answer(&(size_t){sizeof *key}, sizeof(size_t), size, value, size_ret);
  case CL_PROGRAM_BINARIES:
    return swcl_answer(key, sizeof *key, sizeof *key, *(void **)value, NULL);
  default: return CL_INVALID_VALUE;
  }
}

// CLBlast makes a kernel for each launch, and sets all its arguments; so one can be shared.
static cl_kernel create_kernel(cl_program handle, const char *name, cl_int *errcode_ret) {
  const program *self = (program *)handle;
  char defines[SWCL_CLBLAST_DEFINES];
  bool inverts = strcmp(name, "InvertDiagonalBlock") == 0;
  if (inverts) name = "invert_blocks";
  const char *text = swcl_clblast_source_for(&self->source, name, defines);
  if (!text) return swcl_made(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
  swcl_unit unit = {.name = "CLBlast",
                    .tentative = true,
                    .defines = defines,
                    .parts = {text, inverts ? invert_source : NULL},
                    .options = self->options};
  swcl_error error;
  swcl_unlock(SWCL_CLBLAST_LOCK); // CLBlast is past its caches here, and a build takes seconds
  swcl_status status = swcl_library_find(call.device, &unit, name, &call.kernel, &error);
  swcl_lock(SWCL_CLBLAST_LOCK);
  if (status != SWCL_OK)
    return swcl_made(NULL, swcl_fault_from(&error, CL_INVALID_PROGRAM_EXECUTABLE), errcode_ret);
  return swcl_made(call.kernel->kernel, CL_SUCCESS, errcode_ret);
}

static cl_int keep_kernel(cl_kernel kernel) { return (void)kernel, CL_SUCCESS; }

// CLBlast makes and frees its padded copies in every call, which costs NVIDIA's driver a tenth of a
// large product's time. They come from the device's pool instead.
static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *errcode_ret) {
  (void)context, (void)flags;
  if (host || call.temporary_count == MAX_TEMPORARIES)
    return swcl_made(NULL, CL_INVALID_OPERATION, errcode_ret);
  swcl_buffer **buffer = &call.temporaries[call.temporary_count];
  swcl_error error;
  if (swcl_buffer_create(call.device, size, buffer, &error) != SWCL_OK)
    return swcl_made(NULL, swcl_fault_from(&error, CL_MEM_OBJECT_ALLOCATION_FAILURE), errcode_ret);
  call.temporary_count++;
  return swcl_made((*buffer)->memory, CL_SUCCESS, errcode_ret);
}

static cl_int release_buffer(cl_mem memory) {
  for (size_t i = 0; i < call.temporary_count; i++) {
    if (call.temporaries[i]->memory != memory) continue;
    swcl_buffer_release(call.temporaries[i]);
    call.temporaries[i] = call.temporaries[--call.temporary_count];
    break;
  }
  return CL_SUCCESS;
}

// A kernel's own limit is known only once it is built. It is checked here, because a driver in a
// worker reports a refused launch too late to try smaller parameters.
static swcl_status fit_range(swcl_library_kernel *kernel, swcl_range *range, swcl_error *error) {
  size_t limit = 0, *group = range->group;
  SWCL_TRY(swcl_grid_limit(call.device, kernel, &limit, error));
  const swcl_clblast_group *owner = swcl_clblast_group_of(kernel->name);
  // Those with no parameters get groups of 16, but their items do not work together.
  while (!owner && group[0] % 2 == 0 && group[0] > limit) group[0] /= 2;
  size_t items = 1;
  for (size_t i = 0; i < range->rank; i++) items *= group[i];
  if (items <= limit) return SWCL_OK;
  call.setup->refused = owner;
  call.setup->refused_above = limit;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                   "CLBlast's kernel %s has work-groups of %zu items, but %s allows it only %zu",
                   kernel->name, items, call.device->about.label, limit);
}

// The queue runs in order, so the wait list says nothing new.
static cl_int enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                      const size_t *global, const size_t *group, cl_uint count,
                      const cl_event *wait_list, cl_event *event) {
  (void)queue, (void)count, (void)wait_list;
  swcl_range range = {.rank = rank};
  for (cl_uint i = 0; i < rank && i < 3; i++) {
    range.global[i] = global[i];
    range.group[i] = group ? group[i] : 0;
    range.offset[i] = offset ? offset[i] : 0;
  }
  // CLBlast launches each kernel before it makes the next.
  if (!call.kernel || call.kernel->kernel != kernel) return CL_INVALID_KERNEL;
  swcl_error error;
  swcl_unlock(SWCL_CLBLAST_LOCK); // a first launch may compile too
  swcl_status status = fit_range(call.kernel, &range, &error);
  if (status == SWCL_OK)
    status = swcl_library_launch(call.device, call.kernel, &range, event, &error);
  swcl_lock(SWCL_CLBLAST_LOCK);
  if (status == SWCL_OK) return CL_SUCCESS;
  return swcl_fault_from(&error, error.code ? error.code : CL_OUT_OF_RESOURCES);
}

// Our own transfers are watched for a failure that shows only in their event, and so is this one.
static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, cl_uint count, const cl_event *wait_list,
                          cl_event *event) {
  (void)queue, (void)count, (void)wait_list;
  if (event) return CL_INVALID_OPERATION; // it would be the routine's, which we never ask for
  swcl_error error;
  if (SWCL_TRANSFER(call.device->queue, &error, clEnqueueCopyBuffer, from, to, from_offset,
                    to_offset, size) == SWCL_OK)
    return CL_SUCCESS;
  return swcl_fault_from(&error, error.code ? error.code : CL_OUT_OF_RESOURCES);
}

// A launch that has failed in its event is reported here, by name, and not again at the next wait.
static cl_int wait_for_events(cl_uint count, const cl_event *events) {
  cl_int code = call.device->cl->clWaitForEvents(count, events);
  swcl_error error;
  if (code == CL_SUCCESS || swcl_queue_check(call.device->queue, &error) == SWCL_OK) return code;
  return swcl_fault_from(&error, error.code);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info property, size_t size,
                             void *value, size_t *size_ret) {
  if (property != CL_QUEUE_DEVICE)
    return call.device->cl->clGetCommandQueueInfo(queue, property, size, value, size_ret);
  return swcl_answer(&call.alias, sizeof(cl_device_id), size, value, size_ret);
}

// CLBlast would report any failure of this one as an invalid matrix.
static cl_int get_buffer_info(cl_mem memory, cl_mem_info property, size_t size, void *value,
                              size_t *size_ret) {
  swcl_error error;
  cl_int code = call.device->cl->clGetMemObjectInfo(memory, property, size, value, size_ret);
  return swcl_check(code, "clGetMemObjectInfo", &error) ? swcl_fault_from(&error, code) : code;
}

static cl_int get_device_info(cl_device_id alias, cl_device_info property, size_t size, void *value,
                              size_t *size_ret) {
  // The platform is a key of its cache of binaries, which a host's own calls must not share.
  if (property == CL_DEVICE_PLATFORM)
    return swcl_answer(&alias, sizeof(void *), size, value, size_ret);
  if (property == CL_DEVICE_VENDOR && call.setup->anonymous)
    return swcl_answer("none", sizeof "none", size, value, size_ret);
  // Work-groups are fitted to the device for it. It would refuse trsv and trsm below 16 items.
  static const size_t unlimited[] = {INT32_MAX, INT32_MAX, INT32_MAX};
  if (property == CL_DEVICE_MAX_WORK_GROUP_SIZE)
    return swcl_answer(unlimited, sizeof(size_t), size, value, size_ret);
  if (property == CL_DEVICE_MAX_WORK_ITEM_SIZES)
    return swcl_answer(unlimited, sizeof unlimited, size, value, size_ret);
  return call.device->cl->clGetDeviceInfo(call.device->id, property, size, value, size_ret);
}

static cl_int get_work_group_info(cl_kernel kernel, cl_device_id alias,
                                  cl_kernel_work_group_info property, size_t size, void *value,
                                  size_t *size_ret) {
  (void)alias;
  return call.device->cl->clGetKernelWorkGroupInfo(kernel, call.device->id, property, size, value,
                                                   size_ret);
}

// CLBlast prints its errors. During our calls they go into ours instead.
static int print_list(FILE *stream, const char *format, va_list arguments) {
  if (!calling) return vfprintf(stream, format, arguments);
  return call.complaint[0] ? 0
                           : vsnprintf(call.complaint, sizeof call.complaint, format, arguments);
}

static int print(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = print_list(stream, format, arguments);
  va_end(arguments);
  return length;
}

static int print_fortified(FILE *stream, int level, const char *format, ...) {
  (void)level;
  va_list arguments;
  va_start(arguments, format);
  int length = print_list(stream, format, arguments);
  va_end(arguments);
  return length;
}

// On Mali, the preprocessor of version 1.7 warns on standard output of conditions that it skips.
static int print_out(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = calling ? 0 : vprintf(format, arguments);
  va_end(arguments);
  return length;
}

static int print_out_fortified(int level, const char *format, ...) {
  (void)level;
  va_list arguments;
  va_start(arguments, format);
  int length = calling ? 0 : vprintf(format, arguments);
  va_end(arguments);
  return length;
}

swcl_status swcl_clblast_function(const char *name, void **function, swcl_error *error) {
  static const swcl_import overrides[] = {{"fprintf", (void *)print},
                                          {"__fprintf_chk", (void *)print_fortified},
                                          {"printf", (void *)print_out},
                                          {"__printf_chk", (void *)print_out_fortified},
                                          {0}};
  if (swcl_lock_was_abandoned(SWCL_CLBLAST_LOCK))
    return SWCL_FAIL(
        error, SWCL_UNSUPPORTED,
        "CLBlast cannot be used: this process was forked in the middle of a call to it");
  const char *chosen = swcl_variable("SWITCHCL_CLBLAST");
  swcl_status status = SWCL_OK;
  void *adopted = NULL;
  swcl_lock(SWCL_CLBLAST_LOCK);
  if (!library)
    status = swcl_adopt_with(chosen && chosen[0] ? chosen : swcl_names.clblast, overrides, &adopted,
                             error);
  if (!library && status == SWCL_OK) library = adopted;
  swcl_unlock(SWCL_CLBLAST_LOCK);
  if (status != SWCL_OK) {
    swcl_error_prefix(error, "CLBlast cannot be loaded (on Debian and Ubuntu: apt install "
                             "libclblast1): ");
    return error->kind = SWCL_UNSUPPORTED;
  }
  if ((*function = swcl_library_symbol(library, name))) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_UNSUPPORTED, "this version of CLBlast has no %s", name);
}

static int override(const swcl_clblast_group *group) {
  static const int precisions[] = {
      [SWCL_F16] = 16, [SWCL_F32] = 32, [SWCL_F64] = 64, [SWCL_C64] = 3232, [SWCL_C128] = 6464};
  typedef int override_fn(cl_device_id, const char *, int, size_t, const char **, const size_t *);
  override_fn *function = (override_fn *)swcl_library_symbol(library, "CLBlastOverrideParameters");
  if (!function)
    return swcl_fault(SWCL_UNSUPPORTED, CL_INVALID_OPERATION, "",
                      "this version of CLBlast has no CLBlastOverrideParameters");
  const char *names[SWCL_CLBLAST_VALUES];
  size_t numbers[SWCL_CLBLAST_VALUES];
  for (size_t i = 0; i < group->count; i++) {
    names[i] = swcl_clblast_value_name(group->first + i);
    numbers[i] = (size_t)call.setup->values[group->first + i];
  }
  return function(call.alias, group->name, precisions[call.setup->dtype], group->count, names,
                  numbers);
}

// Each setup has a device id of its own, so its overrides are made once and need no undoing.
static int introduce(void) {
  struct alias *known = aliases;
  while (known && known->id != call.alias) known = known->next;
  if (known) return 0;
  for (const swcl_clblast_group *group = swcl_clblast_groups; group->name; group++) {
    int code = call.setup->values[group->first] < 0 ? 0 : override(group);
    if (code != 0) return code;
  }
  if (!(known = malloc(sizeof *known))) return CL_OUT_OF_HOST_MEMORY;
  *known = (struct alias){call.alias, aliases};
  aliases = known;
  return 0;
}

int swcl_clblast_begin(swcl_clblast_setup *setup) {
  swcl_device *device = setup->device;
  swcl_hash variant = device->identity;
  const int facts[] = {(int)setup->dtype, setup->anonymous, setup->survey != NULL};
  swcl_hash_add(&variant, facts, sizeof facts);
  swcl_hash_add(&variant, setup->values, sizeof setup->values);
  swcl_hash_put(&variant, device->about.info.vendor);
  swcl_lock(SWCL_CLBLAST_LOCK);
  call.setup = setup;
  call.device = device;
  call.alias = (cl_device_id)(uintptr_t)(variant.low | 1); // odd, unlike any real handle
  call.kernel = NULL;
  call.complaint[0] = '\0';
  call.table = *device->cl;
  call.table.clCreateProgramWithSource = create_with_source;
  call.table.clCreateProgramWithBinary = create_with_binary;
  call.table.clBuildProgram = build_program;
  call.table.clGetProgramInfo = get_program_info;
  call.table.clReleaseProgram = keep_program;
  call.table.clCreateKernel = create_kernel;
  call.table.clReleaseKernel = keep_kernel;
  call.table.clCreateBuffer = create_buffer;
  call.table.clReleaseMemObject = release_buffer;
  call.table.clGetMemObjectInfo = get_buffer_info;
  call.table.clEnqueueNDRangeKernel = enqueue;
  call.table.clEnqueueCopyBuffer = copy_buffer;
  call.table.clWaitForEvents = wait_for_events;
  call.table.clGetCommandQueueInfo = get_queue_info;
  call.table.clGetDeviceInfo = get_device_info;
  call.table.clGetKernelWorkGroupInfo = get_work_group_info;
  call.pinned_before = swcl_forward_pin(&call.table);
  calling = true;
  swcl_fault_clear();
  return introduce();
}

swcl_status swcl_clblast_end(int code, const char *routine, swcl_error *error) {
  swcl_status status = SWCL_OK;
  if (swcl_fault_take(error)) {
    status = swcl_failure(error);
  } else if (code == LOCAL_MEMORY_USAGE && call.kernel) {
    call.setup->refused = swcl_clblast_group_of(call.kernel->name);
    call.setup->refused_above = call.device->about.info.max_group_size;
    status = SWCL_FAIL(error, SWCL_UNSUPPORTED,
                       "CLBlast's kernel %s needs more local memory than %s has", call.kernel->name,
                       call.device->about.label);
  } else if (code != 0) {
    status = swcl_check(code, routine, error);
    if (call.complaint[0]) swcl_error_append(error, ": %s", swcl_trim(call.complaint));
  }
  calling = false;
  swcl_forward_pin(call.pinned_before);
  swcl_unlock(SWCL_CLBLAST_LOCK);
  while (call.temporary_count) swcl_buffer_release(call.temporaries[--call.temporary_count]);
  return status;
}
