// Fills tables from a library loaded into this process.
#include "loader/owners.h"
#include "loader/query.h"
#include "loader/remote.h"
#include "loader/runtime.h"
#include "os/environment.h"
#include "os/fork.h"
#include "os/library.h"
#include "os/signals.h"
#include "os/vendors.h"

#include <stdlib.h>

// Drivers are never unloaded: they leave threads and exit handlers behind.
typedef struct driver {
  swcl_runtime runtime;
  void *library;
  swcl_table tables[SWCL_MAX_PLATFORMS];
  bool needs_sigfpe;
  unsigned fork_generation;
  struct driver *next;
} driver;

static driver *drivers;

_Thread_local double swcl_build_patience = SWCL_BUILD_DEADLINE;

typedef cl_int(CL_API_CALL *list_platforms_fn)(cl_uint, cl_platform_id *, cl_uint *);
typedef void *(CL_API_CALL *extension_fn)(const char *);
typedef void *(CL_API_CALL *platform_entry_fn)(cl_platform_id, const char *);
typedef cl_int(CL_API_CALL *set_dispatch_data_fn)(cl_platform_id, void *);

static void *icd_function(void *library, const char *name) {
  extension_fn extension =
      (extension_fn)swcl_library_symbol(library, "clGetExtensionFunctionAddress");
  void *function = extension ? extension(name) : NULL;
  return function ? function : swcl_library_symbol(library, name);
}

// A symbol may come from a library's dependencies, so a vendor driver that links against an ICD
// loader seems to export everything. Its own functions tell it apart.
static bool is_full_library(void *library) {
  void *list = swcl_library_symbol(library, "clGetPlatformIDs");
  if (!list || !swcl_library_symbol(library, "clGetDeviceIDs")) return false;
  void *own = swcl_library_symbol(library, "clGetExtensionFunctionAddress");
  return !own || swcl_same_library(list, own) || !icd_function(library, "clIcdGetPlatformIDsKHR");
}

// A dispatch table ends with the entries of the version that its driver was written for.
static size_t dispatch_size(const cl_icd_dispatch *dispatch, cl_platform_id platform) {
  static const struct {
    const char *before;
    size_t size;
  } sizes[] = {
      {"OpenCL 2.0", offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties)},
      {"OpenCL 2.1", offsetof(cl_icd_dispatch, clCloneKernel)},
      {"OpenCL 2.2", offsetof(cl_icd_dispatch, clSetProgramReleaseCallback)},
      {"OpenCL 3.0", offsetof(cl_icd_dispatch, clCreateBufferWithProperties)},
      {"OpenCL 3.1", SWCL_DISPATCH_SLOT(clGetKernelSuggestedLocalWorkSize) * sizeof(void *)},
  };
  char version[1024] = "";
  if (dispatch->clGetPlatformInfo)
    dispatch->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
  for (size_t i = 0; i < SWCL_COUNT(sizes); i++)
    if (strcmp(version, sizes[i].before) < 0) return sizes[i].size;
  return sizeof(swcl_dispatch);
}

typedef struct {
  platform_entry_fn entry;
  cl_platform_id platform;
} tagged_platform;

static void *resolve_tagged(void *context, const char *name) {
  const tagged_platform *tagged = context;
  return tagged->entry(tagged->platform, name);
}

static swcl_status fill_from_platform(void *library, cl_platform_id platform, swcl_table *table,
                                      swcl_error *error) {
  void *const *words = (void *const *)platform;
  const cl_icd_dispatch *dispatch = words ? words[0] : NULL;
  if (!dispatch) return SWCL_FAIL(error, SWCL_RUNTIME, "its platform has no dispatch table");
  if (!swcl_dispatch_is_tagged(dispatch)) {
    swcl_table_from_dispatch(table, dispatch, dispatch_size(dispatch, platform));
    return SWCL_OK;
  }
  tagged_platform tagged = {
      (platform_entry_fn)icd_function(library, "clIcdGetFunctionAddressForPlatformKHR"), platform};
  set_dispatch_data_fn set =
      (set_dispatch_data_fn)icd_function(library, "clIcdSetPlatformDispatchDataKHR");
  if (!tagged.entry || !set)
    return SWCL_FAIL(error, SWCL_RUNTIME, "it claims cl_khr_icd 2.0 but lacks its functions");
  swcl_table_resolve(table, resolve_tagged, &tagged);
  // The second word belongs to a loader. Another loader in this process may depend on it; we don't.
  if (words[1]) return SWCL_OK;
  swcl_dispatch *for_forwarders = calloc(1, sizeof *for_forwarders); // the driver's for good
  if (!for_forwarders) return SWCL_NO_MEMORY(error);
  swcl_table_to_dispatch(table, for_forwarders);
  set(platform, for_forwarders);
  return SWCL_OK;
}

static swcl_status find_platforms(driver *self, swcl_error *error) {
  bool full = self->runtime.opaque = is_full_library(self->library);
  const char *routine = full ? "clGetPlatformIDs" : "clIcdGetPlatformIDsKHR";
  list_platforms_fn list = (list_platforms_fn)(full ? swcl_library_symbol(self->library, routine)
                                                    : icd_function(self->library, routine));
  if (!list)
    return SWCL_FAIL(error, SWCL_RUNTIME,
                     "it is not an OpenCL library: it has neither clGetPlatformIDs nor "
                     "clIcdGetPlatformIDsKHR");
  cl_platform_id ids[SWCL_MAX_PLATFORMS] = {0};
  cl_uint count = 0;
  cl_int code = list(0, NULL, &count);
  if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0))
    return SWCL_FAIL(error, SWCL_RUNTIME, "it reports no platform");
  SWCL_TRY(swcl_check(code, routine, error));
  if (count > SWCL_MAX_PLATFORMS) count = SWCL_MAX_PLATFORMS;
  SWCL_TRY(swcl_check(list(count, ids, NULL), routine, error));
  for (cl_uint i = 0; i < count; i++) {
    swcl_table *table = &self->tables[i];
    if (full)
      swcl_table_resolve(table, swcl_library_symbol, self->library);
    else
      SWCL_TRY(fill_from_platform(self->library, ids[i], table, error));
    table->clGetPlatformIDs = list;
    self->runtime.platforms[i] = (swcl_platform){ids[i], table};
  }
  self->runtime.platform_count = count;
  return SWCL_OK;
}

static swcl_status add_devices(swcl_runtime *runtime, const swcl_platform *platform,
                               swcl_error *error) {
  cl_device_id ids[SWCL_MAX_DEVICES];
  cl_uint count = 0, room = (cl_uint)(SWCL_MAX_DEVICES - runtime->device_count);
  cl_int code = platform->cl->clGetDeviceIDs(platform->id, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
  if (code == CL_DEVICE_NOT_FOUND) return SWCL_OK;
  SWCL_TRY(swcl_check(code, "clGetDeviceIDs", error));
  if (count > room) count = room;
  if (count == 0) return SWCL_OK;
  SWCL_TRY(SWCL_CALL(platform->cl, error, clGetDeviceIDs, platform->id, CL_DEVICE_TYPE_ALL, count,
                     ids, NULL));
  for (cl_uint i = 0; i < count; i++)
    runtime->devices[runtime->device_count++] = (swcl_device_ref){ids[i], platform};
  return SWCL_OK;
}

// Mesa 22's rusticl waits only for the commands that have not been flushed yet. A marker is one,
// and comes after all the rest.
static cl_int CL_API_CALL finish_with_marker(cl_command_queue queue) {
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  const cl_icd_dispatch *own = *(const cl_icd_dispatch *const *)queue;
  cl_int code = own->clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
  return code != CL_SUCCESS ? code : own->clFinish(queue);
}

// Before OpenCL 2.1, this entry belongs to the extension cl_khr_il_program.
static void find_il_extension(swcl_table *table, cl_platform_id platform) {
  if (table->clCreateProgramWithIL != swcl_stubs.clCreateProgramWithIL) return;
  void *create =
      table->clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
  swcl_fault_clear();
  if (create) table->clCreateProgramWithIL = (clCreateProgramWithILKHR_fn)create;
}

// Of the one library in this process that is mended below.
static cl_int(CL_API_CALL *boastful_info)(cl_device_id, cl_device_info, size_t, void *, size_t *);

static cl_int CL_API_CALL info_without_svm(cl_device_id device, cl_device_info property,
                                           size_t size, void *value, size_t *size_ret) {
  cl_int code = boastful_info(device, property, size, value, size_ret);
  if (code == CL_SUCCESS && property == CL_DEVICE_SVM_CAPABILITIES && value) memset(value, 0, size);
  return code;
}

// An ICD loader for OpenCL 1.2, such as Wine's, passes on a newer driver's claim to shared virtual
// memory, and yet lacks the functions.
static void hide_unreachable_svm(swcl_table *table) {
  if (table->clSVMAlloc != swcl_stubs.clSVMAlloc ||
      table->clGetDeviceInfo == swcl_stubs.clGetDeviceInfo)
    return;
  if (!boastful_info) boastful_info = table->clGetDeviceInfo;
  if (table->clGetDeviceInfo == boastful_info) table->clGetDeviceInfo = info_without_svm;
}

// One broken platform behind an ICD loader must not hide the others.
static swcl_status find_devices(driver *self, swcl_error *error) {
  swcl_status status = SWCL_OK;
  for (size_t i = 0; i < self->runtime.platform_count; i++) {
    const swcl_platform *platform = &self->runtime.platforms[i];
    char name[256] = "";
    platform->cl->clGetPlatformInfo(platform->id, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    if (self->runtime.opaque) hide_unreachable_svm(&self->tables[i]);
    if (strcmp(name, SWCL_POCL_PLATFORM) == 0) {
      self->needs_sigfpe = true;
      SWCL_TRY(swcl_remote_guard(&self->tables[i], platform->id, error));
    }
    if (strcmp(name, "rusticl") == 0) self->tables[i].clFinish = finish_with_marker;
    find_il_extension(&self->tables[i], platform->id);
    if (add_devices(&self->runtime, platform, error) != SWCL_OK) status = swcl_failure(error);
  }
  return self->runtime.device_count ? SWCL_OK : status;
}

static swcl_status already_loaded(swcl_runtime *runtime, double patience, swcl_error *error) {
  (void)runtime, (void)patience, (void)error;
  return SWCL_OK;
}

static void stay_loaded(swcl_runtime *runtime) { (void)runtime; }

static void no_reports(cl_program program, const swcl_text *source) { (void)program, (void)source; }

static void no_output(swcl_runtime *runtime, swcl_text *text) { (void)runtime, (void)text; }

static swcl_status start(driver *self, const char *name, const char *path, swcl_error *error) {
  self->runtime.name = strdup(name);
  self->runtime.path = strdup(path);
  self->runtime.await = already_loaded;
  self->runtime.close = stay_loaded;
  self->runtime.note_source = no_reports;
  self->runtime.output = no_output;
  if (!self->runtime.name || !self->runtime.path) return SWCL_NO_MEMORY(error);
  SWCL_TRY(find_platforms(self, error));
  return find_devices(self, error);
}

static driver *find_loaded(const void *library) {
  driver *known = drivers;
  while (known && known->library != library) known = known->next;
  return known;
}

// A driver reads its variables once, so a setting that comes too late would be silently ignored.
static swcl_status set_environment(const char *const *env, bool loaded, swcl_error *error) {
  for (; env && *env; env++) {
    const char *value = strchr(*env, '=') + 1;
    char *name = swcl_copy(*env, (size_t)(value - 1 - *env));
    if (!name) return SWCL_NO_MEMORY(error);
    const char *current = swcl_variable(name); // on Windows, getenv may not give UTF-8
    if (!current) current = getenv(name);
    bool set =
        (current && strcmp(current, value) == 0) || (!loaded && swcl_variable_set(name, value));
    free(name);
    if (!set)
      return SWCL_FAIL(error, SWCL_RUNTIME,
                       "it is already loaded in this process, so %s comes too late; open it "
                       "isolated",
                       *env);
  }
  return SWCL_OK;
}

// A driver's plug-ins find it by its SONAME, so a second version would get the first one's: two of
// PoCL corrupt the heap. ICD loaders have no plug-ins of that kind.
static swcl_status check_no_twin(const char *path, swcl_error *error) {
  char soname[256];
  if (!swcl_library_soname(path, soname, sizeof soname) || !swcl_library_loaded(soname))
    return SWCL_OK;
  const char *familiar = swcl_familiar_name(soname);
  if (familiar && strcmp(familiar, "system") == 0) return SWCL_OK;
  return SWCL_FAIL(
      error, SWCL_RUNTIME,
      "another %s is already loaded in this process, and the two would mix; open it isolated",
      soname);
}

static swcl_status load(const char *name, const char *path, const char *const *env, driver **found,
                        bool *keep_sigfpe, swcl_error *error) {
  void *library = swcl_library_loaded(path);
  *found = library ? find_loaded(library) : NULL;
  if (!library) SWCL_TRY(check_no_twin(path, error));
  SWCL_TRY(set_environment(env, *found != NULL, error));
  if (*found && (*found)->fork_generation != swcl_fork_generation())
    return SWCL_FAIL(error, SWCL_RUNTIME,
                     "it was loaded before this process forked, and its threads are gone; open it "
                     "isolated");
  if (*found) return SWCL_OK;
  if (!library) SWCL_TRY(swcl_library_open(path, true, &library, error));
  if (swcl_library_symbol(library, "swcl_stand_in"))
    return SWCL_FAIL(error, SWCL_RUNTIME, "it is switchcl's own %s, not a driver",
                     swcl_names.opencl);
  driver *self = calloc(1, sizeof *self);
  if (!self) return SWCL_NO_MEMORY(error);
  self->library = library;
  self->fork_generation = swcl_fork_generation();
  swcl_status status = start(self, name, path, error);
  *keep_sigfpe = self->needs_sigfpe;
  if (status != SWCL_OK) {
    free(self->runtime.name);
    free(self->runtime.path);
    free(self);
    return status;
  }
  self->next = drivers;
  drivers = *found = self;
  return swcl_owners_add(&self->runtime) ? SWCL_OK : SWCL_NO_MEMORY(error);
}

swcl_status swcl_driver_open(const char *name, const char *path, const char *const *env,
                             swcl_runtime **runtime, swcl_error *error) {
  if (swcl_lock_was_abandoned(SWCL_DRIVERS_LOCK))
    return SWCL_FAIL(error, SWCL_RUNTIME,
                     "this process was forked while a driver was loading; open it isolated");
  driver *found = NULL;
  bool keep_sigfpe = false;
  swcl_lock(SWCL_DRIVERS_LOCK);
  swcl_signals_save();
  swcl_status status = load(name, path, env, &found, &keep_sigfpe, error);
  swcl_signals_restore(keep_sigfpe);
  swcl_unlock(SWCL_DRIVERS_LOCK);
  if (status == SWCL_OK) *runtime = &found->runtime;
  return status;
}

void swcl_environment_copy(swcl_strings *settings) {
  swcl_lock(SWCL_DRIVERS_LOCK);
  swcl_variables_list(settings);
  swcl_unlock(SWCL_DRIVERS_LOCK);
}

swcl_runtime *swcl_driver_of(cl_device_id device, size_t *number) {
  swcl_lock(SWCL_DRIVERS_LOCK);
  driver *known = drivers;
  swcl_unlock(SWCL_DRIVERS_LOCK);
  for (; known; known = known->next)
    for (*number = 1; *number <= known->runtime.device_count; ++*number)
      if (known->runtime.devices[*number - 1].id == device) return &known->runtime;
  return NULL;
}
