#include "kernel/signature.h"

#include "kernel/pixels.h"
#include "kernel/typedefs.h"
#include "loader/program.h"
#include "loader/query.h"

#include <stdlib.h>

static const char *const spaces[] = {"", "global", "constant", "local", "opaque"};

const char *const swcl_accesses[SWCL_ACCESSES] = {"read_only", "write_only", "read_write"};

static const swcl_image_kind *image_kind_of(const char *type) {
  for (size_t i = 0; i < SWCL_IMAGE_KINDS; i++)
    if (strcmp(type, swcl_image_kinds[i].type) == 0) return &swcl_image_kinds[i];
  return NULL;
}

static void parse_image(const char *const *fields, swcl_parameter *parameter) {
  size_t access = 0;
  while (access < SWCL_ACCESSES && strcmp(fields[2], swcl_accesses[access]) != 0) access++;
  if (access == SWCL_ACCESSES || !(parameter->image = image_kind_of(fields[5]))) return;
  parameter->space = SWCL_IMAGE;
  parameter->access = swcl_accesses[access];
  parameter->read_only = access == 0;
  parameter->pixels = fields[7];
}

void swcl_parameter_parse(char *line, swcl_parameter *parameter) {
  const char *fields[8];
  for (size_t i = 0; i < SWCL_COUNT(fields); i++) {
    fields[i] = line;
    line += strcspn(line, "\t");
    if (*line) *line++ = '\0';
  }
  swcl_plain plain = swcl_plain_parse(fields[5]);
  *parameter =
      (swcl_parameter){.read_only = *fields[2],
                       .takes_bytes = !plain.width || strcmp(fields[7], "bytes") == 0,
                       .signless = plain.width && swcl_dtypes[plain.dtype].kind == SWCL_SIGNED &&
                                   strcmp(fields[7], "signless") == 0,
                       .name = fields[3],
                       .declared = fields[4],
                       .dtype = plain.dtype,
                       .width = plain.width,
                       .size = plain.width ? swcl_plain_size(plain) : strtoul(fields[6], NULL, 10)};
  for (size_t i = 0; i < SWCL_COUNT(spaces); i++)
    if (strcmp(fields[1], spaces[i]) == 0) parameter->space = i;
  if (strcmp(fields[5], "sampler_t") == 0) parameter->space = SWCL_SAMPLER;
  parse_image(fields, parameter);
}

// Release 0.1.0 ended a line at the size. Where it wrote "?" for the plain type, had no declared
// type, or met an image, it may have missed what is known now.
bool swcl_signatures_are_complete(const char *text) {
  for (size_t length; *text; text += length + (text[length] != '\0')) {
    length = strcspn(text, "\n");
    size_t tabs = 0;
    bool doubtful = swcl_starts_with(text, "\topaque");
    for (size_t i = 0; i < length; i++) {
      if (text[i] != '\t') continue;
      tabs++;
      doubtful |= (tabs == 4 && strchr("\t ", text[i + 1])) || (tabs == 5 && text[i + 1] == '?');
    }
    if (doubtful && tabs < 7) return false;
  }
  return true;
}

void swcl_parameter_element(const swcl_parameter *parameter, swcl_text *out) {
  const char *declared = parameter->declared;
  if (swcl_ends_with(declared, " *"))
    swcl_text_add(out, declared, strlen(declared) - strlen(" *"));
  else
    swcl_text_format(out, parameter->space == SWCL_BY_VALUE ? "%s" : SWCL_POINTEE_OF, declared);
}

void swcl_parameter_format(const swcl_parameter *parameter, swcl_text *out) {
  if (parameter->image)
    swcl_text_format(out, "%s %s %s", parameter->access, parameter->declared, parameter->name);
  else if (parameter->space < SWCL_OPAQUE && swcl_ends_with(parameter->declared, "*"))
    swcl_text_format(out, "%s %s%s", spaces[parameter->space], parameter->declared,
                     parameter->name);
  else
    swcl_text_format(out, "%s %s", parameter->declared, parameter->name);
}

// What is known so far. `lines` lack their last three fields, and `types` has the element type of
// each line, or "" for a kernel's. `names` has the name of each line's kernel or parameter.
typedef struct {
  swcl_device *device;
  const swcl_source *source;
  swcl_strings lines, types, names, unknown;
  swcl_error *error;
} reader;

// A pipe is reported as its packet's type, in global memory.
static bool is_opaque(const char *type, int space) {
  return (swcl_starts_with(type, "image") && swcl_ends_with(type, "_t")) ||
         strcmp(type, "sampler_t") == 0 || strcmp(type, "queue_t") == 0 ||
         (space == SWCL_GLOBAL && swcl_plain_parse(type).width);
}

// Leaves `access` as it is if the parameter has no access qualifier.
static swcl_status read_access(const reader *self, cl_kernel kernel, cl_uint index,
                               const char **access) {
  cl_kernel_arg_access_qualifier qualifier = 0;
  SWCL_TRY(SWCL_CALL(self->device->cl, self->error, clGetKernelArgInfo, kernel, index,
                     CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof qualifier, &qualifier, NULL));
  qualifier -= CL_KERNEL_ARG_ACCESS_READ_ONLY;
  if (qualifier < SWCL_ACCESSES) *access = swcl_accesses[qualifier];
  return SWCL_OK;
}

static swcl_status read_parameter(reader *self, cl_kernel kernel, cl_uint index, swcl_text *name,
                                  swcl_text *type) {
  const swcl_table *cl = self->device->cl;
  cl_kernel_arg_address_qualifier qualifier = 0;
  cl_int code = cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                       sizeof qualifier, &qualifier, NULL);
  cl_kernel_arg_type_qualifier access = 0;
  if (code == CL_SUCCESS)
    code = cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof access,
                                  &access, NULL);
  if (code == CL_SUCCESS)
    SWCL_QUERY_TEXT(code, name, cl, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  if (code == CL_SUCCESS)
    SWCL_QUERY_TEXT(code, type, cl, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  SWCL_TRY(swcl_check(code, "clGetKernelArgInfo", self->error));
  bool pointer = swcl_ends_with(swcl_trim(type->data), "*");
  if (pointer) *strrchr(type->data, '*') = '\0';
  const char *declared = swcl_trim(type->data);
  int space = qualifier == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? SWCL_GLOBAL
              : qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ? SWCL_CONSTANT
              : qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL    ? SWCL_LOCAL
                                                            : SWCL_BY_VALUE;
  if (!*declared) { // Clover names no types, so nothing is known but whether it is a pointer
    declared = "void";
    pointer = space != SWCL_BY_VALUE;
  }
  // Some versions of Clang make the access qualifier part of an image's type.
  const char *last_word = strrchr(declared, ' ');
  if (last_word && image_kind_of(last_word + 1)) declared = last_word + 1;
  if (!pointer && is_opaque(declared, space)) space = SWCL_OPAQUE;
  const char *image_access = NULL;
  if (!pointer && (space == SWCL_GLOBAL || image_kind_of(declared)))
    SWCL_TRY(read_access(self, kernel, index, &image_access));
  bool read_only = space == SWCL_CONSTANT || access & CL_KERNEL_ARG_TYPE_CONST;
  swcl_strings_add(&self->lines, "\t%s\t%s\t%s\t%s%s", spaces[image_access ? SWCL_OPAQUE : space],
                   image_access ? image_access
                   : read_only  ? "const"
                                : "",
                   name->data, declared, pointer ? " *" : "");
  swcl_strings_add(&self->names, "%s", name->data);
  bool hides_pointer = !pointer && !image_access && space != SWCL_BY_VALUE && space != SWCL_OPAQUE;
  swcl_strings_add(&self->types, hides_pointer ? SWCL_POINTEE_OF : "%s", declared);
  if (self->types.failed) return SWCL_NO_MEMORY(self->error);
  const char *element = self->types.items[self->types.count - 1];
  if (space != SWCL_OPAQUE && !swcl_plain_parse(element).width && strcmp(element, "void") != 0 &&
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
  swcl_strings_add(&self->names, "%s", kernel_name);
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

static void write_opaque(const reader *self, size_t index, const char *type, swcl_text *out) {
  size_t kernel = index;
  while (self->lines.items[kernel][0] == '\t') kernel--;
  swcl_text letters = {0};
  if (image_kind_of(type) && !self->source->incomplete)
    swcl_pixels_find(self->source->text.data, self->names.items[kernel], self->names.items[index],
                     &letters);
  const char *found = swcl_text_string(&letters);
  swcl_text_format(out, "\t%s\t0\t%s", type, strchr(found, '?') ? "" : found);
  out->failed |= letters.failed;
  swcl_text_free(&letters);
}

static void write_line(const reader *self, size_t index, const swcl_meaning *meanings, bool partial,
                       swcl_text *out) {
  const char *type = self->types.items[index];
  swcl_text_put(out, self->lines.items[index]);
  size_t i = 0;
  while (i < self->unknown.count && strcmp(self->unknown.items[i], type) != 0) i++;
  swcl_plain plain = meanings[i].plain;
  // Release 0.1.0 saw through no typedef of signed char, nor any beside a type that it could not
  // ask about. Programs that were written against it pass those as bytes.
  bool takes_bytes = partial || plain.dtype == SWCL_I8;
  if (meanings[i].opaque || image_kind_of(type))
    write_opaque(self, index, meanings[i].opaque ? meanings[i].opaque : type, out);
  else if (i == self->unknown.count && *type)
    swcl_text_format(out, "\t%s\t0\t", type);
  else if (plain.width)
    swcl_text_format(out, "\t%s\t0\t%s", swcl_plain_format(plain).text, takes_bytes ? "bytes" : "");
  else if (*type)
    swcl_text_format(out, "\t?\t%zu\t", meanings[i].size);
  swcl_text_put(out, "\n");
}

swcl_status swcl_signatures_read(swcl_device *device, const swcl_source *source, cl_program program,
                                 swcl_text *signatures, swcl_error *error) {
  reader self = {.device = device, .source = source, .error = error};
  swcl_strings names = {0};
  swcl_status status = swcl_program_kernel_names(device->cl, program, &names, error);
  for (size_t i = 0; i < names.count && status == SWCL_OK; i++)
    status = read_kernel(&self, program, names.items[i]);
  swcl_meaning *meanings = calloc(self.unknown.count + 1, sizeof *meanings);
  bool partial = false;
  if (status == SWCL_OK && (!meanings || self.lines.failed || self.types.failed ||
                            self.names.failed || self.unknown.failed))
    status = SWCL_NO_MEMORY(error);
  if (status == SWCL_OK && self.unknown.count)
    status = swcl_typedefs_resolve(device, source, &self.unknown, meanings, &partial, error);
  for (size_t i = 0; i < self.lines.count && status == SWCL_OK; i++)
    write_line(&self, i, meanings, partial, signatures);
  free(meanings);
  swcl_strings_free(&names);
  swcl_strings_free(&self.lines);
  swcl_strings_free(&self.types);
  swcl_strings_free(&self.names);
  swcl_strings_free(&self.unknown);
  return status == SWCL_OK && signatures->failed ? SWCL_NO_MEMORY(error) : status;
}
