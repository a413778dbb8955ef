#include "kernel/inquiry.h"

#include "array/array.h"
#include "array/plain.h"
#include "isolate/ahead.h"
#include "program/compile.h"
#include "program/library.h"

#include <stdlib.h>
#include <string.h>

// The types of components, spelt with keywords alone. 64-bit integers are named by their literals,
// since an embedded profile need not have them.
static const struct {
  const char *spelling;
  swcl_dtype dtype;
} components[] = {
    {"char", SWCL_I8},      {"signed char", SWCL_I8},     {"unsigned char", SWCL_U8},
    {"short", SWCL_I16},    {"unsigned short", SWCL_U16}, {"int", SWCL_I32},
    {"unsigned", SWCL_U32}, {"SWCL_INT64(0L)", SWCL_I64}, {"SWCL_INT64(0UL)", SWCL_U64},
    {"half", SWCL_F16},     {"float", SWCL_F32},          {"double", SWCL_F64}};

// The program's macros must not reach the questions.
static const char preamble[] =
    "\n#undef char\n#undef short\n#undef int\n#undef signed\n#undef unsigned\n"
    "#undef half\n#undef float\n#undef double\n"
    "#if " SWCL_HAS_INT64 "\n"
    "#define SWCL_INT64(zero) __typeof__(zero)\n"
    "#define SWCL_WITH_INT64(code) code\n"
    "#else\n"
    "#define SWCL_INT64(zero) int\n"
    "#define SWCL_WITH_INT64(code) 0\n"
    "#endif\n";

// Appends a typedef to `text`, and a term of SWCL_PLAIN to `sum`.
static void write_type(const char *component, swcl_plain type, size_t number, swcl_text *text,
                       swcl_text *sum) {
  swcl_text_format(text, "typedef %s swcl_plain_%zu", component, number);
  if (type.width > 1)
    swcl_text_format(text, " __attribute__((__ext_vector_type__(%zu)))", type.width);
  swcl_text_put(text, ";\n");
  swcl_text_format(sum, " + %s(%u) * __builtin_types_compatible_p(T, swcl_plain_%zu)",
                   type.dtype == SWCL_I64 || type.dtype == SWCL_U64 ? "SWCL_WITH_INT64" : "",
                   swcl_plain_code(type), number);
}

static void write_kernel(const swcl_device_info *info, const swcl_text *questions,
                         swcl_text *text) {
  static const size_t widths[] = {1, 2, 3, 4, 8, 16};
  swcl_text_put(text, preamble);
  if (info->fp64) swcl_text_put(text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  if (info->fp16) swcl_text_put(text, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
  swcl_text sum = {0};
  for (size_t i = 0; i < SWCL_COUNT(components) * SWCL_COUNT(widths); i++) {
    size_t row = i / SWCL_COUNT(widths);
    swcl_plain type = {components[row].dtype, widths[i % SWCL_COUNT(widths)]};
    if (type.dtype == SWCL_F64 ? info->fp64
                               : type.dtype != SWCL_F16 || type.width == 1 || info->fp16)
      write_type(components[row].spelling, type, i, text, &sum);
  }
  swcl_text_format(text,
                   "#define SWCL_PLAIN(T) (0%s)\n"
                   "__kernel void swcl_probe(__global unsigned *swcl_out) {\n%s}\n",
                   swcl_text_string(&sum), swcl_text_string(questions));
  text->failed |= sum.failed;
  swcl_text_free(&sum);
}

// A build in the background has stepped out of the device, so this is entered anew.
static swcl_status run(swcl_device *device, cl_program program, cl_uint *answers, size_t count,
                       swcl_error *error) {
  cl_int code = CL_SUCCESS;
  swcl_library_kernel probe = {.kernel = device->cl->clCreateKernel(program, "swcl_probe", &code),
                               .name = "swcl_probe"};
  SWCL_TRY(swcl_check(code, "clCreateKernel", error));
  swcl_array out = {0};
  swcl_status status =
      swcl_array_make(device, SWCL_U32, 1, &(int64_t){(int64_t)count}, &out, error);
  if (status == SWCL_OK)
    status = SWCL_CALL(device->cl, error, clSetKernelArg, probe.kernel, 0, sizeof(cl_mem),
                       &out.buffer->memory);
  if (status == SWCL_OK)
    status = swcl_library_launch(device, &probe, &(swcl_range){1, {1}, {1}, {0}}, NULL, error);
  if (status == SWCL_OK) status = swcl_array_read(&out, answers, count * sizeof *answers, error);
  if (out.buffer) out.buffer->shared = true; // the pool has no use for so odd a size
  swcl_buffer_release(out.buffer);
  device->cl->clReleaseKernel(probe.kernel);
  return status;
}

swcl_status swcl_inquire(swcl_device *device, const swcl_source *source, const swcl_text *questions,
                         cl_uint *answers, size_t count, swcl_error *error) {
  swcl_source extended = {.options = source->options,
                          .incomplete = source->incomplete,
                          .whole = source->whole,
                          .replaced = source->replaced};
  // Warnings would fail the questions under -Werror, or push their errors out of the log.
  swcl_text_put(&extended.text, "#pragma clang diagnostic ignored \"-Weverything\"\n");
  swcl_text_add(&extended.text, source->text.data, source->text.length);
  write_kernel(&device->about.info, questions, &extended.text);
  swcl_compile_request request = {&extended, swcl_build_patience, .purpose = "a check of types"};
  swcl_lone_kernel = "swcl_probe";
  swcl_compiled compiled = {0};
  swcl_status status = extended.text.failed || questions->failed
                           ? SWCL_NO_MEMORY(error)
                           : swcl_compile(device, &request, &compiled, error);
  swcl_lone_kernel = NULL;
  if (status == SWCL_OK)
    status = SWCL_WITH(device, error, run(device, compiled.program, answers, count, error));
  swcl_compiled_free(device, &compiled);
  swcl_text_free(&extended.text);
  return status;
}

size_t swcl_inquiry_refused(const char *log, size_t after) {
  static const char name[] = SWCL_QUESTIONS ":";
  size_t first = 0;
  for (size_t length; *log; log += length + (log[length] != '\0')) {
    length = strcspn(log, "\n");
    const char *place = strstr(log, name), *word = strstr(log, "error");
    if (!place || !word) break;
    if (place >= log + length || word >= log + length) continue;
    size_t line = strtoul(place + strlen(name), NULL, 10);
    if (line > after && (first == 0 || line < first)) first = line;
  }
  return first;
}
