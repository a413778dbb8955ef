#include "kernel/program.h"

#include "kernel/signature.h"
#include "kernel/spirv.h"
#include "loader/program.h"
#include "program/binary.h"
#include "program/log.h"

#include <stdlib.h>
#include <string.h>
#include <switchcl/program.h>

static void drop(swcl_resource *resource) {
  swcl_compiled_free(resource->device, &((swcl_program *)resource)->compiled);
}

static swcl_status compile(swcl_device *device, const swcl_source *source, double timeout,
                           swcl_compiled *compiled, swcl_error *error) {
  static const swcl_signature_reader reader = {SWCL_SIGNATURE_FORMAT, swcl_signatures_read,
                                               swcl_signatures_are_complete};
  if (timeout == 0) timeout = device->about.options.timeout;
  swcl_compile_request request = {source, timeout ? timeout : SWCL_BUILD_DEADLINE,
                                  .signatures = &reader};
  if (source->form != SWCL_SPIRV) return swcl_compile(device, &request, compiled, error);
  // The module is read first, because a driver may crash on one that is not whole.
  swcl_text signatures = {0};
  request.signatures = NULL;
  swcl_status status = swcl_spirv_signatures(&source->bytes, &signatures, error);
  if (status == SWCL_OK) status = swcl_compile(device, &request, compiled, error);
  swcl_text_free(&compiled->signatures);
  compiled->signatures = signatures;
  return status;
}

swcl_status swcl_program_of_source(swcl_device *device, swcl_source *source, double timeout,
                                   swcl_program **result, swcl_error *error) {
  swcl_program *program = calloc(1, sizeof *program);
  if (!program) return SWCL_NO_MEMORY(error);
  swcl_resource_attach(&program->resource, device, drop);
  program->references = 1;
  swcl_status status = compile(device, source, timeout, &program->compiled, error);
  if (status == SWCL_OK) {
    swcl_log_annotate(source, &device->about.info, swcl_text_string(&program->compiled.log),
                      &program->log);
    swcl_strings_split(&program->lines, program->compiled.signatures.data, "\n");
    if (program->log.failed || program->lines.failed) status = SWCL_NO_MEMORY(error);
  }
  if (status != SWCL_OK) {
    swcl_program_release(program);
    return status;
  }
  device->prints |=
      source->incomplete || source->bytes.length || strstr(source->text.data, "printf");
  program->source = *source;
  *source = (swcl_source){0};
  *result = program;
  return SWCL_OK;
}

static swcl_status from_text(swcl_device *device, const char *text, size_t length,
                             const swcl_build_options *options, bool links, swcl_program **program,
                             swcl_error *error) {
  swcl_build_options chosen = options ? *options : (swcl_build_options){0};
  SWCL_TRY(swcl_timeout_check(chosen.timeout, error));
  swcl_source source = {0};
  swcl_status status = swcl_source_prepare(&source, text, length, &chosen, error);
  if (status == SWCL_OK && !links && source.form != SWCL_TEXT)
    status = SWCL_FAIL(error, SWCL_ARGUMENT,
                       "compile takes OpenCL C; SPIR-V and binaries can only be built");
  if (!links) source.form = SWCL_OBJECT;
  if (status == SWCL_OK)
    status = SWCL_WITH(device, error,
                       swcl_program_of_source(device, &source, chosen.timeout, program, error));
  swcl_source_free(&source);
  return status;
}

swcl_status swcl_program_build(swcl_device *device, const char *text, size_t length,
                               const swcl_build_options *options, swcl_program **program,
                               swcl_error *error) {
  SWCL_OPTIONAL(error);
  return from_text(device, text, length, options, true, program, error);
}

swcl_status swcl_program_compile_object(swcl_device *device, const char *text, size_t length,
                                        const swcl_build_options *options, swcl_program **object,
                                        swcl_error *error) {
  SWCL_OPTIONAL(error);
  return from_text(device, text, length, options, false, object, error);
}

static swcl_status make_binary(swcl_program *program, swcl_error *error) {
  const swcl_device *device = program->resource.device;
  SWCL_TRY(swcl_program_check_linked(program, error));
  if (program->binary.length || program->source.form == SWCL_BINARY) return SWCL_OK;
  swcl_binary binary = {program->source.options, {0}, program->compiled.signatures};
  swcl_status status =
      swcl_program_binary(device->cl, program->compiled.program, &binary.code, error);
  if (status == SWCL_OK && binary.code.length == 0)
    status = SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s gives no binaries", device->about.label);
  if (status == SWCL_OK)
    status = swcl_binary_pack(&device->about.info, &binary, &program->binary, error);
  if (status != SWCL_OK) swcl_text_free(&program->binary);
  swcl_text_free(&binary.code);
  return status;
}

swcl_status swcl_program_get_binary(swcl_program *program, const void **bytes, size_t *length,
                                    swcl_error *error) {
  SWCL_OPTIONAL(error);
  SWCL_TRY(SWCL_WITH(program->resource.device, error, make_binary(program, error)));
  const swcl_text *binary =
      program->source.form == SWCL_BINARY ? &program->source.bytes : &program->binary;
  *bytes = binary->data;
  *length = binary->length;
  return SWCL_OK;
}

void swcl_program_release(swcl_program *program) {
  if (!program || --program->references > 0) return;
  swcl_resource_detach(&program->resource);
  for (size_t i = 0; i < program->source.part_count; i++)
    swcl_program_release(program->source.parts[i].owner);
  swcl_source_free(&program->source);
  swcl_text_free(&program->binary);
  swcl_text_free(&program->agreed);
  swcl_text_free(&program->log);
  swcl_strings_free(&program->lines);
  free(program);
}

const char *swcl_program_log(const swcl_program *program) {
  return swcl_text_string(&program->log);
}

const char *swcl_program_kernel_name(const swcl_program *program, size_t index) {
  for (size_t i = 0; i < program->lines.count; i++)
    if (program->lines.items[i][0] != '\t' && index-- == 0) return program->lines.items[i];
  return NULL;
}
