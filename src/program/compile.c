#include "program/compile.h"

#include "device/task.h"
#include "isolate/ahead.h"
#include "loader/program.h"
#include "os/file.h"
#include "profile/label.h"
#include "program/binary.h"
#include "program/translate.h"
#include "store/cache.h"
#include "store/notice.h"

#include <string.h>

// Variables that change what a driver's compiler makes, without a change in what it reports.
static bool steers_compiler(const char *setting) {
  static const char *const prefixes[] = {"POCL_EXTRA_BUILD_FLAGS=",
                                         "POCL_WORK_GROUP_",
                                         "POCL_KERNELLIB_NAME=",
                                         "POCL_LLVM_CPU_NAME=",
                                         "OCLGRIND_BUILD_OPTIONS=",
                                         "AMD_OCL_BUILD_OPTIONS",
                                         "CL_CONFIG_",
                                         "IGC_"};
  for (size_t i = 0; i < SWCL_COUNT(prefixes); i++)
    if (swcl_starts_with(setting, prefixes[i])) return true;
  return false;
}

static swcl_hash cache_key(const swcl_device *device, const swcl_compile_request *request,
                           const swcl_strings *variables) {
  swcl_hash key = device->identity;
  // Distributions patch a driver without changing its version.
  swcl_file_facts library = swcl_file_about(device->about.path);
  const int64_t facts[] = {library.size, library.seconds,
                           request->signatures ? request->signatures->format : 0,
                           request->patch != NULL};
  swcl_hash_add(&key, facts, sizeof facts);
  for (size_t i = 0; i < variables->count; i++)
    if (steers_compiler(variables->items[i])) swcl_hash_put(&key, variables->items[i]);
  for (size_t i = 0; i < device->env.count; i++)
    if (steers_compiler(device->env.items[i])) swcl_hash_put(&key, device->env.items[i]);
  swcl_hash_put(&key, swcl_text_string(&request->source->options));
  swcl_hash_add(&key, request->source->text.data, request->source->text.length);
  const swcl_source *source = request->source, *whole = source->whole;
  if (source->form != SWCL_TEXT) {
    swcl_hash_add(&key, &source->form, sizeof source->form);
    swcl_hash_add(&key, swcl_text_string(&source->bytes), source->bytes.length);
  }
  if (whole) {
    swcl_hash_put(&key, swcl_text_string(&whole->options));
    swcl_hash_add(&key, whole->text.data, whole->text.length);
  }
  return key;
}

static void drop_program(const swcl_device *device, swcl_compiled *compiled) {
  if (compiled->program) device->cl->clReleaseProgram(compiled->program);
  compiled->program = NULL;
}

static swcl_status load_binary(swcl_device *device, const swcl_source *source,
                               const swcl_text *binary, const char *options, swcl_compiled *result,
                               swcl_error *error) {
  drop_program(device, result);
  swcl_text log = {0};
  swcl_build build = {device->cl, device->context, device->id, options};
  SWCL_TRY(swcl_program_from_binary(&build, binary->data, binary->length, &result->program, error));
  device->runtime->note_source(result->program, &source->text);
  swcl_status status = swcl_build_program(&build, result->program, &log, error);
  if (status == SWCL_BUILD) swcl_error_append(error, "\n%s", swcl_text_string(&log));
  swcl_text_free(&log);
  return status;
}

static swcl_status load_users_binary(swcl_device *device, const swcl_source *source,
                                     swcl_compiled *result, swcl_error *error) {
  swcl_binary binary = {0};
  swcl_status status = swcl_binary_unpack(&device->about.info, &source->bytes, &binary, error);
  if (status == SWCL_OK)
    status =
        load_binary(device, source, &binary.code, swcl_text_string(&binary.options), result, error);
  if (status == SWCL_DEVICE && error->code == CL_INVALID_BINARY) status = error->kind = SWCL_BUILD;
  result->signatures = binary.signatures;
  binary.signatures = (swcl_text){0};
  swcl_binary_free(&binary);
  return status;
}

// The wait for a build may also be ended by Ctrl-C, or by a kernel that was queued before it.
static bool blames_binary(swcl_status status, const swcl_error *error) {
  if (status != SWCL_CRASH && status != SWCL_TIMEOUT) return status != SWCL_MEMORY;
  return error->code == CL_INVALID_BINARY;
}

static swcl_status promise(swcl_device *device, const swcl_compile_request *request,
                           const char *options, swcl_hash key, cl_program *program,
                           swcl_error *error) {
  const swcl_text *source = &request->source->text;
  cl_int code = CL_SUCCESS;
  *program = device->cl->clCreateProgramWithSource(device->context, 1, (const char **)&source->data,
                                                   &source->length, &code);
  device->has_promised = true;
  if (code == CL_SUCCESS) code = swcl_ahead_promise(*program, options, key, request->purpose);
  return swcl_check(code, "clBuildProgram", error);
}

static const char *purpose_of(const swcl_compile_request *request) {
  const swcl_source *source = request->source;
  if (request->purpose) return request->purpose;
  return source->file_count ? swcl_base_name(source->files[0]->name) : "a program";
}

static swcl_status compile(swcl_device *device, const swcl_compile_request *request,
                           const char *options, bool watched, swcl_text *binary,
                           swcl_compiled *result, swcl_error *error) {
  if (request->source->form == SWCL_BINARY)
    return load_users_binary(device, request->source, result, error);
  if (request->source->form == SWCL_OBJECT)
    return swcl_translate(device, request->source, options, &result->program, &result->log, error);
  swcl_text *parts[] = {binary, &result->log, &result->signatures};
  swcl_strings variables = {0};
  swcl_environment_copy(&variables);
  swcl_hash key = cache_key(device, request, &variables);
  bool failed = variables.failed;
  swcl_strings_free(&variables);
  if (failed) return SWCL_NO_MEMORY(error);
  bool cacheable = !request->source->incomplete;
  bool hit = cacheable && swcl_cache_get(key, parts, SWCL_COUNT(parts));
  if (hit && request->signatures &&
      !request->signatures->is_complete(swcl_text_string(&result->signatures))) {
    swcl_compiled_free(device, result);
  } else if (hit) {
    swcl_status status = load_binary(device, request->source, binary, options, result, error);
    if (status == SWCL_OK || !blames_binary(status, error)) return status;
    swcl_cache_forget(key);
    if (status == SWCL_CRASH || status == SWCL_TIMEOUT) return status;
    swcl_compiled_free(device, result);
  }
  if (request->promise) return promise(device, request, options, key, &result->program, error);
  if (watched) swcl_notice_set(purpose_of(request), 0);
  SWCL_TRY(swcl_translate(device, request->source, options, &result->program, &result->log, error));
  if (request->signatures)
    SWCL_TRY(request->signatures->read(device, request->source, result->program,
                                       &result->signatures, error));
  SWCL_TRY(swcl_program_binary(device->cl, result->program, binary, error));
  if (request->patch) {
    SWCL_TRY(request->patch(binary, error));
    SWCL_TRY(load_binary(device, request->source, binary, options, result, error));
  }
  if (cacheable && binary->length) swcl_cache_put(key, parts, SWCL_COUNT(parts));
  return SWCL_OK;
}

swcl_status swcl_compile(swcl_device *device, const swcl_compile_request *request,
                         swcl_compiled *result, swcl_error *error) {
  SWCL_COMPILING();
  swcl_text options = {0}, binary = {0};
  swcl_text_put(&options, swcl_text_string(&request->source->options));
  if (request->signatures)
    swcl_text_format(&options, "%s-cl-kernel-arg-info", options.length ? " " : "");
  double patience = swcl_build_patience;
  swcl_build_patience = request->deadline;
  bool stepped_out = swcl_task_step_out(device);
  swcl_status status =
      options.failed ? SWCL_NO_MEMORY(error)
                     : compile(device, request, options.data, !stepped_out, &binary, result, error);
  swcl_notice_clear();
  swcl_task_step_in(device, stepped_out);
  swcl_build_patience = patience;
  // Oclgrind links a kernel only when it is created, and then denies that it has the name.
  if (status == SWCL_DEVICE && error->code == CL_INVALID_KERNEL_NAME)
    status = SWCL_FAIL(
        error, SWCL_BUILD,
        "a kernel does not link on %s; does it call a function that is declared but not defined?",
        device->about.label);
  swcl_text_free(&options);
  swcl_text_free(&binary);
  return status;
}

void swcl_compiled_free(swcl_device *device, swcl_compiled *compiled) {
  if (device) drop_program(device, compiled);
  swcl_text_free(&compiled->log);
  swcl_text_free(&compiled->signatures);
}
