// The targets whose input is text that a script passes.
#include "fuzz.h"

#include "base/hash.h"
#include "kernel/inquiry.h"
#include "kernel/pixels.h"
#include "program/log.h"

#include <switchcl/array.h>
#include <switchcl/struct.h>

// The input is the options; and after a tab, a define's name; and after another, its body.
bool fuzz_options(const char *input, size_t length) {
  char *rest = strndup(input, length), *options = strsep(&rest, "\t"), *name = strsep(&rest, "\t");
  const swcl_define defines[] = {{.name = name, .text = rest}, {0}};
  swcl_source source = {0};
  swcl_error error;
  swcl_build_options given = {.defines = defines, .options = options};
  bool accepted = fuzz_accepted(swcl_source_configure(&source, &given, &error), &error);
  // A driver gets no quote or path to split, and no define makes a line that is not one.
  PROMISE(!strpbrk(swcl_text_string(&source.options), "\"'\\/\t\r\n"));
  for (const char *at = source.text.data; (at = strchr(at, '\n')) && *++at;)
    PROMISE(swcl_starts_with(at, "#define ") || swcl_starts_with(at, "#undef "));
  swcl_source_free(&source);
  free(options);
  return accepted;
}

// Bytes 1 cut the input into a source, the headers a.h and b.h, and a compiler's log.
bool fuzz_source(const char *input, size_t length) {
  if (strstr(input, "\"/") || strstr(input, "</") || strstr(input, ".."))
    return false; // it could name a file outside the scratch folder
  char *rest = strndup(input, length), *text = strsep(&rest, "\1");
  for (const char *const *name = (const char *const[]){"a.h", "b.h", NULL}; *name; name++) {
    const char *header = rest ? strsep(&rest, "\1") : "";
    fuzz_write(*name, header, strlen(header));
  }
  swcl_source source = {0};
  swcl_error error;
  swcl_status status =
      swcl_source_prepare(&source, text, strlen(text), &(swcl_build_options){0}, &error);
  bool accepted = status != SWCL_BUILD && fuzz_accepted(status, &error);
  for (int oclgrind = 0; accepted && rest && oclgrind < 2; oclgrind++) {
    static const swcl_device_info other;
    swcl_text log = {0};
    swcl_log_annotate(&source, oclgrind ? &swcl_device_describe(fuzz_device())->info : &other, rest,
                      &log);
    swcl_text_free(&log);
  }
  size_t refused = rest ? swcl_inquiry_refused(rest, 1) : 0;
  PROMISE(!refused || (refused > 1 && strstr(rest, "error")));
  swcl_source_free(&source);
  free(text);
  return accepted;
}

static swcl_array *square(swcl_dtype dtype) {
  swcl_array *array = NULL;
  swcl_error error;
  PROMISE(swcl_array_create(fuzz_device(), dtype, 2, (int64_t[]){2, 2}, &array, &error) == SWCL_OK);
  return array;
}

// The `kernel` of a GEMM or of a record. One that is accepted must be spelt in a way that is too.
bool fuzz_plan(const char *input, size_t length) {
  static swcl_gemm_choice first, second;
  (void)length;
  swcl_array *a = square(SWCL_F32);
  swcl_error error;
  bool accepted = fuzz_accepted(
      swcl_gemm_explain(a, a, a, &(swcl_gemm_options){.kernel = input}, &first, &error), &error);
  swcl_gemm_options again = {.kernel = first.kernel};
  PROMISE(!accepted || (swcl_gemm_explain(a, a, a, &again, &second, &error) == SWCL_OK &&
                        strcmp(first.kernel, second.kernel) == 0));
  swcl_array_release(a);
  return accepted;
}

// Its types are checked, or its kernel compiles: a user never sees a compiler's message.
static void run_expression(const swcl_expression *expression, size_t choice) {
  swcl_operand operands[SWCL_MAX_OPERANDS] = {{0}};
  swcl_array *given[SWCL_MAX_OPERANDS] = {0}, *made[SWCL_MAX_OPERANDS] = {0};
  swcl_error error;
  size_t count = 0;
  const swcl_variable *variables = swcl_expression_variables(expression, &count);
  for (size_t i = 0; i < count; i++)
    if (variables[i].read)
      operands[i].array = given[i] = square((swcl_dtype)((choice + i * (choice / 15 % 3)) % 15));
  fuzz_accepted(swcl_expression_run(expression, operands, count, made, &error), &error);
  for (size_t i = 0; i < count; i++) {
    swcl_array_release(given[i]);
    swcl_array_release(made[i]);
  }
}

bool fuzz_expression(const char *input, size_t length) {
  enum { ONE_IN = 16 }; // a build takes as long as a thousand parses
  swcl_expression *expression = NULL;
  swcl_error error;
  if (!fuzz_accepted(swcl_expression_parse(input, length, &expression, &error), &error))
    return false;
  swcl_hash hash = {0};
  swcl_hash_add(&hash, input, length);
  if (hash.low % ONE_IN == 0) run_expression(expression, hash.high % 45);
  swcl_expression_release(expression);
  return true;
}

bool fuzz_struct(const char *input, size_t length) {
  static const char inner[] = "char tag; float3 at;";
  swcl_struct *point = NULL, *type = NULL;
  swcl_error error;
  PROMISE(swcl_struct_parse("Point", inner, strlen(inner), NULL, 0, &point, &error) == SWCL_OK);
  const swcl_struct *uses[] = {point};
  bool accepted =
      fuzz_accepted(swcl_struct_parse("S", input, length, uses, 1, &type, &error), &error);
  const swcl_struct_info *info = accepted ? swcl_struct_describe(type) : NULL;
  size_t end = 0;
  for (size_t i = 0; info && i < info->field_count; i++) {
    const swcl_struct_field *field = &info->fields[i];
    size_t bytes = field->size;
    for (size_t j = 0; j < field->rank; j++) bytes *= (size_t)field->shape[j];
    PROMISE(field->offset >= end && bytes > 0 && bytes <= SWCL_MAX_STRUCT_SIZE);
    end = field->offset + bytes;
  }
  PROMISE(!info || (end <= info->size && info->size % info->alignment == 0));
  swcl_struct_release(type);
  swcl_struct_release(point);
  return accepted;
}

// It counts as accepted if the use of the image is known.
bool fuzz_pixels(const char *input, size_t length) {
  (void)length;
  swcl_text found = {0};
  swcl_pixels_find(input, "k", "image", &found);
  const char *letters = swcl_text_string(&found);
  for (const char *at = letters; *at; at++) PROMISE(strchr("fiu?", *at) && !strchr(at + 1, *at));
  PROMISE(!strchr(letters, 'u') || strstr(input, "_imageui"));
  bool accepted = *letters && !strchr(letters, '?');
  swcl_text_free(&found);
  return accepted;
}
