#include "compute/signature.h"

#include "compute/array.h"
#include "compute/compile.h"
#include "compute/queue.h"
#include "loader/program.h"
#include "loader/query.h"

#include <stdlib.h>

#define POINTEE "__typeof__" // starts the element type of a pointer that a typedef hides

static const char *const spaces[] = {"", "global", "constant", "local", "opaque"};
static const size_t widths[] = {1, 2, 3, 4, 8, 16};

static bool is_component(swcl_dtype dtype) {
  return dtype != SWCL_BF16 && dtype != SWCL_BOOL && !swcl_is_complex(dtype);
}

// Sets the dtype, width and size of a parameter whose type is a built-in number or vector.
static bool parse_plain(const char *type, swcl_parameter *parameter) {
  for (swcl_dtype dtype = 0; dtype < (swcl_dtype)SWCL_DTYPE_COUNT; dtype++) {
    const char *name = swcl_dtypes[dtype].c_name;
    if (!is_component(dtype) || !swcl_starts_with(type, name)) continue;
    char *end;
    size_t width = type[strlen(name)] ? strtoul(type + strlen(name), &end, 10) : 1;
    if (width != 1 && *end) continue;
    for (size_t i = 0; i < SWCL_COUNT(widths); i++) {
      if (widths[i] != width || (width == 1 && type[strlen(name)])) continue;
      parameter->dtype = dtype;
      parameter->width = width;
      parameter->size = swcl_dtypes[dtype].size * (width == 3 ? 4 : width);
      return true;
    }
  }
  return false;
}

void swcl_parameter_parse(char *line, swcl_parameter *parameter) {
  const char *fields[6];
  for (size_t i = 0; i < SWCL_COUNT(fields); i++) fields[i] = line ? strsep(&line, "\t") : "";
  *parameter = (swcl_parameter){.name = fields[2], .declared = fields[3]};
  for (size_t i = 0; i < SWCL_COUNT(spaces); i++)
    if (strcmp(fields[1], spaces[i]) == 0) parameter->space = i;
  if (!parse_plain(fields[4], parameter)) parameter->size = strtoul(fields[5], NULL, 10);
}

void swcl_parameter_format(const swcl_parameter *parameter, swcl_text *out) {
  if (swcl_ends_with(parameter->declared, "*"))
    swcl_text_format(out, "%s %s%s", spaces[parameter->space], parameter->declared,
                     parameter->name);
  else
    swcl_text_format(out, "%s %s", parameter->declared, parameter->name);
}

// What is known so far. `lines` lack their last two fields, and `types` has the element type of
// each line, or "" for a kernel's.
typedef struct {
  swcl_device *device;
  swcl_strings lines, types, unknown;
  swcl_error *error;
} reader;

// A pipe is reported as its packet's type, in global memory.
static bool is_opaque(const char *type, int space) {
  swcl_parameter packet;
  return (swcl_starts_with(type, "image") && swcl_ends_with(type, "_t")) ||
         strcmp(type, "sampler_t") == 0 || strcmp(type, "queue_t") == 0 ||
         (space == SWCL_GLOBAL && parse_plain(type, &packet));
}

static swcl_status read_parameter(reader *self, cl_kernel kernel, cl_uint index, swcl_text *name,
                                  swcl_text *type) {
  const swcl_table *cl = self->device->cl;
  cl_kernel_arg_address_qualifier qualifier = 0;
  cl_int code = cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                       sizeof qualifier, &qualifier, NULL);
  if (code == CL_SUCCESS)
    SWCL_QUERY_TEXT(code, name, cl, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  if (code == CL_SUCCESS)
    SWCL_QUERY_TEXT(code, type, cl, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  SWCL_TRY(swcl_check(code, "clGetKernelArgInfo", self->error));
  bool pointer = swcl_ends_with(swcl_trim(type->data), "*");
  type->data[strcspn(type->data, "*")] = '\0';
  const char *declared = swcl_trim(type->data);
  int space = qualifier == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? SWCL_GLOBAL
              : qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ? SWCL_CONSTANT
              : qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL    ? SWCL_LOCAL
                                                            : SWCL_BY_VALUE;
  if (!pointer && is_opaque(declared, space)) space = SWCL_OPAQUE;
  swcl_strings_add(&self->lines, "\t%s\t%s\t%s%s", spaces[space], name->data, declared,
                   pointer ? " *" : "");
  bool hides_pointer = !pointer && space != SWCL_BY_VALUE && space != SWCL_OPAQUE;
  swcl_strings_add(&self->types, hides_pointer ? POINTEE "(*(%s)0)" : "%s", declared);
  if (self->types.failed) return SWCL_NO_MEMORY(self->error);
  const char *element = self->types.items[self->types.count - 1];
  swcl_parameter plain;
  if (space != SWCL_OPAQUE && !parse_plain(element, &plain) && strcmp(element, "void") != 0 &&
      !swcl_strings_has(&self->unknown, element))
    swcl_strings_add(&self->unknown, "%s", element);
  return SWCL_OK;
}

static swcl_status read_kernel(reader *self, cl_program program, const char *kernel_name) {
  const swcl_table *cl = self->device->cl;
  cl_int code = CL_SUCCESS;
  cl_kernel kernel = cl->clCreateKernel(program, kernel_name, &code);
  SWCL_TRY(swcl_check(code, "clCreateKernel", self->error));
  swcl_strings_add(&self->lines, "%s", kernel_name);
  swcl_strings_add(&self->types, "%s", "");
  cl_uint count = 0;
  swcl_text name = {0}, type = {0};
  swcl_status status = SWCL_CALL(cl, self->error, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS,
                                 sizeof count, &count, NULL);
  for (cl_uint i = 0; i < count && status == SWCL_OK; i++)
    status = read_parameter(self, kernel, i, &name, &type);
  swcl_text_free(&name);
  swcl_text_free(&type);
  cl->clReleaseKernel(kernel);
  return status;
}

// Drivers report a typedef by its own name. Only the compiler knows what it stands for, so the
// source is built once more, with a kernel that writes two answers for each unknown type:
// 32 * dtype + width if it is a built-in type (else 0), and its size.
static void write_probe(const reader *self, swcl_text *text) {
  const swcl_device_info *info = &self->device->about.info;
  swcl_text_put(text, "\n#define SWCL_PLAIN(T) (0");
  for (swcl_dtype dtype = 0; dtype < (swcl_dtype)SWCL_DTYPE_COUNT; dtype++) {
    if (!is_component(dtype) || (dtype == SWCL_F64 && !info->fp64)) continue;
    for (size_t i = 0; i < (dtype == SWCL_F16 && !info->fp16 ? 1 : SWCL_COUNT(widths)); i++)
      swcl_text_format(text, " + %zu * __builtin_types_compatible_p(T, %s%.0zu)",
                       32 * (size_t)dtype + widths[i], swcl_dtypes[dtype].c_name,
                       i ? widths[i] : 0);
  }
  swcl_text_format(text, ")\n%s%skernel void swcl_probe(global uint *swcl_out) {\n",
                   info->fp64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                   info->fp16 ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "");
  for (size_t i = 0; i < self->unknown.count; i++) {
    const char *type = self->unknown.items[i];
    swcl_text_format(text, "  swcl_out[%zu] = SWCL_PLAIN(%s);\n  swcl_out[%zu] = sizeof(%s);\n",
                     2 * i, type, 2 * i + 1,
                     swcl_starts_with(type, POINTEE) ? "char" : type); // void has no size
  }
  swcl_text_put(text, "}\n");
}

static swcl_status run_probe(reader *self, cl_program program, cl_uint *answers) {
  swcl_device *device = self->device;
  cl_int code = CL_SUCCESS;
  cl_kernel kernel = device->cl->clCreateKernel(program, "swcl_probe", &code);
  SWCL_TRY(swcl_check(code, "clCreateKernel", self->error));
  swcl_array out = {0};
  int64_t count = 2 * (int64_t)self->unknown.count;
  swcl_status status = swcl_array_make(device, SWCL_U32, 1, &count, &out, self->error);
  if (status == SWCL_OK)
    status = SWCL_CALL(device->cl, self->error, clSetKernelArg, kernel, 0, sizeof(cl_mem),
                       &out.buffer->memory);
  if (status == SWCL_OK)
    status = swcl_queue_kernel(device, kernel, &(swcl_range){1, {1}, {1}, {0}}, NULL, self->error);
  if (status == SWCL_OK)
    status = swcl_array_read(&out, answers, (size_t)count * sizeof *answers, self->error);
  swcl_buffer_release(out.buffer);
  device->cl->clReleaseKernel(kernel);
  return status;
}

// Leaves the answers zero if the probe does not compile: such types are then taken on trust.
static swcl_status probe(reader *self, const swcl_source *source, cl_uint *answers) {
  swcl_source extended = {.options = source->options, .incomplete = source->incomplete};
  swcl_text_add(&extended.text, source->text.data, source->text.length);
  write_probe(self, &extended.text);
  swcl_compile_request request = {&extended, self->device->runtime->build_patience, false, NULL};
  swcl_compiled compiled = {0};
  swcl_status status = extended.text.failed
                           ? SWCL_NO_MEMORY(self->error)
                           : swcl_compile(self->device, &request, &compiled, self->error);
  if (status == SWCL_OK) status = run_probe(self, compiled.program, answers);
  swcl_compiled_free(self->device, &compiled);
  swcl_text_free(&extended.text);
  return status == SWCL_BUILD ? SWCL_OK : status;
}

static void write_line(const reader *self, size_t index, const cl_uint *answers, swcl_text *out) {
  const char *type = self->types.items[index];
  swcl_text_put(out, self->lines.items[index]);
  size_t i = 0;
  while (i < self->unknown.count && strcmp(self->unknown.items[i], type) != 0) i++;
  cl_uint dtype = answers[2 * i] / 32, width = answers[2 * i] % 32;
  if (i == self->unknown.count && *type)
    swcl_text_format(out, "\t%s\t0", type);
  else if (width && dtype < SWCL_DTYPE_COUNT)
    swcl_text_format(out, "\t%s%.0u\t0", swcl_dtypes[dtype].c_name, width > 1 ? width : 0);
  else if (*type)
    swcl_text_format(out, "\t?\t%u", answers[2 * i + 1]);
  swcl_text_put(out, "\n");
}

swcl_status swcl_signatures_read(swcl_device *device, const swcl_source *source, cl_program program,
                                 swcl_text *signatures, swcl_error *error) {
  reader self = {.device = device, .error = error};
  swcl_strings names = {0};
  swcl_status status = swcl_program_kernel_names(device->cl, program, &names, error);
  for (size_t i = 0; i < names.count && status == SWCL_OK; i++)
    status = read_kernel(&self, program, names.items[i]);
  cl_uint *answers = calloc(2 * self.unknown.count + 2, sizeof *answers);
  if (status == SWCL_OK &&
      (!answers || self.lines.failed || self.types.failed || self.unknown.failed))
    status = SWCL_NO_MEMORY(error);
  if (status == SWCL_OK && self.unknown.count) status = probe(&self, source, answers);
  for (size_t i = 0; i < self.lines.count && status == SWCL_OK; i++)
    write_line(&self, i, answers, signatures);
  free(answers);
  swcl_strings_free(&names);
  swcl_strings_free(&self.lines);
  swcl_strings_free(&self.types);
  swcl_strings_free(&self.unknown);
  return status == SWCL_OK && signatures->failed ? SWCL_NO_MEMORY(error) : status;
}
