#include "program/translate.h"

#include "loader/program.h"
#include "loader/query.h"
#include "os/signals.h"
#include "program/log.h"

#include <stdlib.h>

// Ends a step of compiling or linking, which gave `code`.
static swcl_status read_outcome(const swcl_device *device, cl_program program, cl_int code,
                                const char *routine, swcl_text *log, swcl_error *error) {
  swcl_status status = swcl_check(code, routine, error);
  if (status == SWCL_DEVICE &&
      (code == CL_COMPILE_PROGRAM_FAILURE || code == CL_INVALID_COMPILER_OPTIONS ||
       code == CL_LINK_PROGRAM_FAILURE || code == CL_INVALID_LINKER_OPTIONS ||
       code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS))
    status = error->kind = SWCL_BUILD;
  swcl_text_truncate(log, 0);
  if (!program || (status != SWCL_OK && status != SWCL_BUILD)) return status;
  SWCL_QUERY_TEXT(code, log, device->cl, clGetProgramBuildInfo, program, device->id,
                  CL_PROGRAM_BUILD_LOG);
  bool lost = code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY;
  return lost ? swcl_check(code, "clGetProgramBuildInfo", error) : status;
}

// A driver that is older than a property calls it invalid.
static swcl_status unless_unknown(cl_int code, swcl_error *error) {
  swcl_status status = swcl_check(code, "clGetDeviceInfo", error);
  return code == CL_INVALID_VALUE ? SWCL_OK : status;
}

static swcl_status compile_object(const swcl_build *build, const swcl_device *device,
                                  const swcl_source *source, cl_program *object, swcl_text *log,
                                  swcl_error *error) {
  const swcl_table *cl = build->cl;
  cl_bool has_linker = CL_FALSE;
  SWCL_TRY(unless_unknown(cl->clGetDeviceInfo(device->id, CL_DEVICE_LINKER_AVAILABLE,
                                              sizeof has_linker, &has_linker, NULL),
                          error));
  if (!has_linker)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s has no linker; build the sources as one",
                     device->about.label);
  cl_int code = CL_SUCCESS;
  const char *text = source->text.data;
  *object = cl->clCreateProgramWithSource(build->context, 1, &text, &source->text.length, &code);
  SWCL_TRY(swcl_check(code, "clCreateProgramWithSource", error));
  swcl_signals_save();
  code = cl->clCompileProgram(*object, 1, &device->id, build->options, 0, NULL, NULL, NULL, NULL);
  swcl_signals_restore(false);
  return read_outcome(device, *object, code, "clCompileProgram", log, error);
}

// `stand_in` takes the place of the object `replaced`, unless that is NULL.
static swcl_status link_objects(const swcl_device *device, const swcl_source *whole,
                                const void *replaced, cl_program stand_in, cl_program *program,
                                swcl_text *log, swcl_error *error) {
  // PoCL forgets the objects' options, and others refuse this one here.
  bool is_pocl = swcl_is_pocl(&device->about.info);
  char *options =
      swcl_format("%s%s", is_pocl ? "-cl-kernel-arg-info " : "", swcl_text_string(&whole->options));
  cl_program *objects = options ? calloc(whole->part_count, sizeof(cl_program)) : NULL;
  if (!objects) return free(options), SWCL_NO_MEMORY(error);
  for (size_t i = 0; i < whole->part_count; i++)
    objects[i] = whole->parts[i].object == replaced ? stand_in : whole->parts[i].object;
  cl_int code = CL_SUCCESS;
  swcl_signals_save();
  *program = device->cl->clLinkProgram(device->context, 1, &device->id, options,
                                       (cl_uint)whole->part_count, objects, NULL, NULL, &code);
  swcl_signals_restore(false);
  free(objects);
  free(options);
  return read_outcome(device, *program, code, "clLinkProgram", log, error);
}

static swcl_status build_part(const swcl_build *build, const swcl_device *device,
                              const swcl_source *part, cl_program *program, swcl_text *log,
                              swcl_error *error) {
  cl_program object = NULL;
  swcl_status status = compile_object(build, device, part, &object, log, error);
  if (status == SWCL_OK)
    status = link_objects(device, part->whole, part->replaced, object, program, log, error);
  if (object) device->cl->clReleaseProgram(object);
  return status;
}

static swcl_status build_spirv(const swcl_build *build, const swcl_device *device,
                               const swcl_source *source, cl_program *program, swcl_text *log,
                               swcl_error *error) {
  swcl_text versions = {0};
  cl_int code;
  SWCL_QUERY_TEXT(code, &versions, device->cl, clGetDeviceInfo, device->id, CL_DEVICE_IL_VERSION);
  swcl_status status = unless_unknown(code, error);
  if (status == SWCL_OK && !strstr(swcl_text_string(&versions), "SPIR-V"))
    status = SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s does not take SPIR-V; give it OpenCL C",
                       device->about.label);
  if (status == SWCL_OK) {
    *program = device->cl->clCreateProgramWithIL(device->context, source->bytes.data,
                                                 source->bytes.length, &code);
    status = swcl_check(code, "clCreateProgramWithIL", error);
    if (status == SWCL_DEVICE && error->code == CL_INVALID_VALUE) {
      status = error->kind = SWCL_BUILD;
      const uint32_t version = ((const uint32_t *)source->bytes.data)[1];
      swcl_text_format(log,
                       "The driver finds it invalid. It is SPIR-V %u.%u, and the driver takes: %s",
                       version >> 16 & 0xFF, version >> 8 & 0xFF, versions.data);
    }
  }
  swcl_text_free(&versions);
  return status == SWCL_OK ? swcl_build_program(build, *program, log, error) : status;
}

// PoCL's linker gives no log, but its compiler names a function that is missing or defined twice.
static swcl_status find_reason(const swcl_device *device, const swcl_source *whole, swcl_text *log,
                               swcl_error *error) {
  swcl_build build = {device->cl, device->context, device->id,
                      swcl_text_string(&whole->parts[0].source->options)};
  cl_program program = NULL;
  swcl_text found = {0};
  swcl_error own;
  swcl_status status =
      swcl_build_source(&build, whole->text.data, whole->text.length, &program, &found, &own);
  if (program) device->cl->clReleaseProgram(program);
  if (status == SWCL_BUILD)
    swcl_text_format(log, "The linker gives no reason. Built as one source, they give:\n%s",
                     swcl_text_string(&found));
  swcl_text_free(&found);
  if (status == SWCL_OK || status == SWCL_BUILD) return SWCL_OK;
  *error = own;
  return status;
}

static void explain(const swcl_device *device, const swcl_source *source, const swcl_text *raw,
                    swcl_error *error) {
  swcl_text log = {0};
  swcl_log_annotate(source, &device->about.info, swcl_text_string(raw), &log);
  // The code stays in its field; the message needs it only if the compiler has said nothing.
  if (log.length) error->message[0] = '\0';
  swcl_error_prefix(error, "%s%s%s:\n%s", device->about.label,
                    source->options.length ? " with " : "", swcl_text_string(&source->options),
                    swcl_text_string(&log));
  const char *name = source->file_count ? source->files[0]->name : "the source";
  if (source->form == SWCL_LINKED)
    swcl_error_prefix(error, "the objects do not link on ");
  else
    swcl_error_prefix(error, "%s does not compile on ",
                      source->form == SWCL_SPIRV ? "the SPIR-V module" : name);
  swcl_text_free(&log);
}

static swcl_status translate(const swcl_build *build, const swcl_device *device,
                             const swcl_source *source, cl_program *program, swcl_text *log,
                             swcl_error *error) {
  if (source->whole) return build_part(build, device, source, program, log, error);
  switch (source->form) {
  case SWCL_SPIRV: return build_spirv(build, device, source, program, log, error);
  case SWCL_OBJECT: return compile_object(build, device, source, program, log, error);
  case SWCL_LINKED: return link_objects(device, source, NULL, NULL, program, log, error);
  default:
    return swcl_build_source(build, source->text.data, source->text.length, program, log, error);
  }
}

swcl_status swcl_translate(const swcl_device *device, const swcl_source *source,
                           const char *options, cl_program *program, swcl_text *log,
                           swcl_error *error) {
  swcl_build build = {device->cl, device->context, device->id, options};
  swcl_status status = translate(&build, device, source, program, log, error);
  if (status != SWCL_BUILD) return status;
  if (source->form == SWCL_LINKED && !log->length)
    SWCL_TRY(find_reason(device, source, log, error));
  explain(device, source, log, error);
  return status;
}
