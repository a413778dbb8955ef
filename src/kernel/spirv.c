// Reads only what declares kernels; the rest is the driver's to validate. The numbers are those of
// the SPIR-V specification.
#include "kernel/spirv.h"

#include "array/plain.h"
#include "kernel/signature.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_AT = 3, MAX_BOUND = 1 << 22, MAX_SIGNATURES = 16 << 20 };
enum {
  OP_NAME = 5,
  OP_LINE = 8,
  OP_ENTRY_POINT = 15,
  OP_TYPE_INT = 21,
  OP_TYPE_FLOAT = 22,
  OP_TYPE_VECTOR = 23,
  OP_TYPE_IMAGE = 25,
  OP_TYPE_SAMPLER = 26,
  OP_TYPE_POINTER = 32,
  OP_FUNCTION = 54,
  OP_PARAMETER = 55,
  OP_FUNCTION_END = 56,
  OP_DECORATE = 71,
  OP_GROUP_DECORATE = 74,
  OP_NO_LINE = 317,
};
enum { KERNEL_MODEL = 6, PARAMETER_ATTRIBUTE = 38, NO_WRITE = 6, NO_READ_OR_WRITE = 7 };
enum { UNIFORM_CONSTANT = 0, WORKGROUP = 4, CROSS_WORKGROUP = 5, FUNCTION_STORAGE = 7 };

// An instruction is a pointer to its first word, which has its length and its operation.
typedef const uint32_t *instruction;

typedef struct {
  instruction definition, name;
  bool read_only;
} identity;

typedef struct {
  instruction first, end;
  identity *ids; // the first stands for every id that is out of bounds, and stays empty
  uint32_t bound;
} reader;

static uint32_t length_of(instruction at) { return *at >> 16; }
static uint32_t operation_of(instruction at) { return at ? *at & 0xFFFF : 0; }
// 0 if it has no such word.
static uint32_t word(instruction at, size_t index) {
  return at && index < length_of(at) ? at[index] : 0;
}

static identity *id_at(const reader *self, instruction at, size_t index) {
  return &self->ids[word(at, index) < self->bound ? word(at, index) : 0];
}

// Appends the string that starts at a word. False if it is empty, or would break a signature's
// line.
static bool put_name(instruction at, size_t index, swcl_text *out) {
  size_t start = out->length;
  for (size_t i = 0;; i++) {
    unsigned char byte = (unsigned char)(word(at, index + i / 4) >> (i % 4 * 8));
    if (!byte) return i > 0;
    if (byte < ' ') return swcl_text_truncate(out, start), false;
    swcl_text_add(out, &byte, 1);
  }
}

static void note(const reader *self, instruction at) {
  identity *target = id_at(self, at, 1);
  switch (operation_of(at)) {
  case OP_NAME: target->name = at; break;
  case OP_DECORATE:
    target->read_only |= word(at, 2) == PARAMETER_ATTRIBUTE &&
                         (word(at, 3) == NO_WRITE || word(at, 3) == NO_READ_OR_WRITE);
    break;
  case OP_GROUP_DECORATE:
    for (size_t i = 2; i < length_of(at); i++) id_at(self, at, i)->read_only |= target->read_only;
    break;
  case OP_FUNCTION: id_at(self, at, 2)->definition = at; break;
  default:
    if (operation_of(at) >= OP_TYPE_INT && operation_of(at) <= OP_TYPE_POINTER)
      target->definition = at;
  }
  self->ids[0] = (identity){0};
}

static swcl_plain plain_of(const reader *self, instruction type) {
  static const swcl_dtype integers[] = {SWCL_I8, SWCL_I16, SWCL_I32, SWCL_I64},
                          floats[] = {SWCL_BOOL, SWCL_F16, SWCL_F32, SWCL_F64};
  bool is_vector = operation_of(type) == OP_TYPE_VECTOR;
  uint32_t width = is_vector ? word(type, 3) : 1;
  if (is_vector) type = id_at(self, type, 2)->definition;
  bool is_float = operation_of(type) == OP_TYPE_FLOAT;
  if (width > 16 || (!is_float && operation_of(type) != OP_TYPE_INT)) return (swcl_plain){0};
  for (size_t i = 0; i < SWCL_COUNT(integers); i++)
    if (word(type, 2) == 8u << i)
      return swcl_plain_decode(
          swcl_plain_code((swcl_plain){is_float ? floats[i] : integers[i], width}));
  return (swcl_plain){0};
}

static const char *image_type_of(instruction type) {
  for (size_t i = 0; i < SWCL_IMAGE_KINDS && word(type, 4) != 1 && !word(type, 6); i++)
    if (swcl_image_kinds[i].dimensions - 1 == word(type, 3) &&
        swcl_image_kinds[i].layered == word(type, 5))
      return swcl_image_kinds[i].type;
  return "image"; // of depths, of samples or on a buffer
}

// The fields of a parameter's line.
typedef struct {
  const char *space, *qualifier, *type;
  swcl_plain plain;
  bool pointer;
} fields;

static fields fields_of_pointer(const reader *self, instruction type, bool read_only) {
  uint32_t storage = word(type, 2);
  if (storage == FUNCTION_STORAGE) return (fields){"", "", "struct", {0}, false};
  swcl_plain plain = plain_of(self, id_at(self, type, 3)->definition);
  bool is_void = plain.dtype == SWCL_I8 && plain.width == 1; // which compilers turn into char
  return (fields){storage == UNIFORM_CONSTANT  ? "constant"
                  : storage == WORKGROUP       ? "local"
                  : storage == CROSS_WORKGROUP ? "global"
                                               : "opaque",
                  read_only || storage == UNIFORM_CONSTANT ? "const" : "", "void",
                  is_void ? (swcl_plain){0} : plain, true};
}

static fields fields_of(const reader *self, instruction parameter) {
  instruction type = id_at(self, parameter, 1)->definition;
  switch (operation_of(type)) {
  case OP_TYPE_POINTER: return fields_of_pointer(self, type, id_at(self, parameter, 2)->read_only);
  case OP_TYPE_SAMPLER: return (fields){"opaque", "", "sampler_t", {0}, false};
  case OP_TYPE_IMAGE:
    return (fields){
        "opaque", swcl_accesses[word(type, 9) % SWCL_ACCESSES], image_type_of(type), {0}, false};
  case 0: return (fields){"opaque", "", "pipe", {0}, false};
  default: return (fields){"", "", "struct", plain_of(self, type), false};
  }
}

static void put_parameter(const reader *self, instruction at, size_t number, swcl_text *out) {
  fields found = fields_of(self, at);
  swcl_plain_name plain = swcl_plain_format(found.plain);
  const char *type = found.plain.width ? plain.text : found.type;
  swcl_text_format(out, "\t%s\t%s\t", found.space, found.qualifier);
  if (!put_name(id_at(self, at, 2)->name, 2, out)) swcl_text_format(out, "arg%zu", number);
  swcl_text_format(out, "\t%s%s\t%s\t0\t%s\n", type, found.pointer ? " *" : "", type,
                   found.plain.width && !swcl_is_float(found.plain.dtype) ? "signless" : "");
}

// Returns what is wrong, or NULL.
static const char *put_kernel(const reader *self, instruction entry, swcl_text *out) {
  instruction at = id_at(self, entry, 2)->definition;
  if (word(entry, 1) != KERNEL_MODEL) return "holds a shader, not OpenCL kernels";
  if (operation_of(at) != OP_FUNCTION) return "is cut short, or lacks the function of a kernel";
  if (!put_name(entry, 3, out)) return "has a kernel without a proper name";
  swcl_text_put(out, "\n");
  for (size_t count = 0; (at += length_of(at)) < self->end;)
    if (operation_of(at) == OP_PARAMETER)
      put_parameter(self, at, ++count, out);
    else if (operation_of(at) != OP_LINE && operation_of(at) != OP_NO_LINE)
      break;
  return out->length > MAX_SIGNATURES ? "has too many kernels" : NULL;
}

static const char *read_module(const reader *self, swcl_text *out) {
  instruction last = NULL;
  for (instruction at = self->first; at < self->end; at += length_of(at)) {
    if (length_of(at) == 0 || length_of(at) > self->end - at) return "is damaged or cut short";
    note(self, at);
    if (operation_of(at) != OP_LINE && operation_of(at) != OP_NO_LINE) last = at;
  }
  if (operation_of(last) != OP_FUNCTION_END) return "is cut short, or has no functions";
  const char *wrong = NULL;
  for (instruction at = self->first; at < self->end && !wrong; at += length_of(at))
    if (operation_of(at) == OP_ENTRY_POINT) wrong = put_kernel(self, at, out);
  return wrong;
}

swcl_status swcl_spirv_signatures(const swcl_text *module, swcl_text *signatures,
                                  swcl_error *error) {
  const uint32_t *words = (const uint32_t *)module->data;
  size_t count = module->length / sizeof *words;
  const char *wrong = "is damaged or cut short";
  if (module->length % sizeof *words == 0 && count >= HEADER_WORDS && words[BOUND_AT] < MAX_BOUND) {
    reader self = {words + HEADER_WORDS, words + count,
                   calloc(words[BOUND_AT] + 1, sizeof(identity)), words[BOUND_AT]};
    if (!self.ids) return SWCL_NO_MEMORY(error);
    wrong = read_module(&self, signatures);
    free(self.ids);
  }
  if (signatures->failed) return SWCL_NO_MEMORY(error);
  return wrong ? SWCL_FAIL(error, SWCL_BUILD, "the SPIR-V module %s", wrong) : SWCL_OK;
}
