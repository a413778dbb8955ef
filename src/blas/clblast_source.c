#include "blas/clblast_source.h"

#include "blas/clblast_parameters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct kept {
  swcl_hash key;
  char *text;
  struct kept *next;
} kept;

static kept *texts;

static const char *find(swcl_hash key) {
  const kept *found = texts;
  while (found && !swcl_hash_equal(found->key, key)) found = found->next;
  return found ? found->text : NULL;
}

// Takes the text over.
static const char *keep(swcl_hash key, swcl_text *text) {
  kept *added = text->failed || find(key) ? NULL : malloc(sizeof *added);
  if (added) {
    *added = (kept){key, text->data, texts};
    texts = added;
  } else {
    swcl_text_free(text);
  }
  return find(key);
}

// CLBlast's defaults for its parameters are indented; the values that it has chosen are not.
static bool read_define(const char *line, int *values) {
  if (!swcl_starts_with(line, "#define ")) return false;
  const char *name = line + strlen("#define ");
  size_t length = swcl_identifier_length(name);
  for (size_t i = 0; swcl_clblast_parameters[i].name; i++) {
    const char *known = swcl_clblast_parameters[i].name;
    if (values[i] >= 0 || strlen(known) != length || strncmp(name, known, length) != 0) continue;
    values[i] = (int)strtol(name + length, NULL, 10);
    return true;
  }
  return false;
}

bool swcl_clblast_source_read(swcl_clblast_source *source, const char *text, size_t length) {
  swcl_text whole = {0}, rest = {0};
  swcl_text_add(&whole, text, length);
  swcl_clblast_defaults(NULL, source->values);
  for (const char *line = swcl_text_string(&whole), *next; *line; line = next) {
    next = strchrnul(line, '\n');
    next += *next != '\0';
    if (!read_define(line, source->values)) swcl_text_add(&rest, line, (size_t)(next - line));
  }
  swcl_text_free(&whole);
  swcl_hash key = {0};
  swcl_hash_put(&key, swcl_text_string(&rest));
  return (source->text = keep(key, &rest)) != NULL;
}

// Whether a piece of source is one whole function with another name.
static bool is_other_kernel(const char *start, const char *end, const char *wanted) {
  const char *name = strstr(start, "void ");
  if (!name || name > end) return false;
  name += strlen("void ");
  int depth = 0;
  for (const char *at = start; at < end; at++) depth += (*at == '{') - (*at == '}');
  return depth == 0 && !(swcl_starts_with(name, wanted) && name[strlen(wanted)] == '(');
}

// A kernel that is laid out in some other way stays in, which costs only time.
static void copy_without_others(const char *text, const char *wanted, swcl_text *copy) {
  for (const char *start, *end;
       (start = strstr(text, "\n__kernel ")) && (end = strstr(start, "\n}\n")); text = end) {
    end += strlen("\n}");
    swcl_text_add(copy, text, (size_t)((is_other_kernel(start, end, wanted) ? start : end) - text));
  }
  swcl_text_put(copy, text);
}

// A program names the routine that it is for. The small products of symm, hemm, trmm and trsm use
// GEMM's kernels as they are, so without that line one build serves them all.
static const char *past_routine(const char *text, const char *kernel, swcl_text *copy) {
  const char *line = strstr(text, "\n#define ROUTINE_");
  if (!line || !swcl_starts_with(kernel, "XgemmDirect") || strstr(kernel, "Batched")) return text;
  swcl_text_add(copy, text, (size_t)(line - text));
  return strchrnul(line + 1, '\n');
}

const char *swcl_clblast_source_for(const swcl_clblast_source *source, const char *kernel,
                                    char defines[SWCL_CLBLAST_DEFINES]) {
  const swcl_clblast_group *group = swcl_clblast_groups;
  while (group->kernels && !swcl_starts_with(kernel, group->kernels)) group++;
  // A kernel of no known group gets every parameter.
  size_t first = group->kernels ? group->first : 0, used = 0;
  defines[0] = '\0';
  for (size_t i = first; i < group->first + group->count && used < SWCL_CLBLAST_DEFINES; i++)
    if (source->values[i] >= 0)
      used += (size_t)snprintf(defines + used, SWCL_CLBLAST_DEFINES - used, "#define %s %d\n",
                               swcl_clblast_parameters[i].name, source->values[i]);
  swcl_hash key = {0};
  swcl_hash_add(&key, (const void *)&source->text, sizeof source->text);
  swcl_hash_put(&key, kernel);
  const char *found = find(key);
  if (found) return found;
  swcl_text copy = {0};
  copy_without_others(past_routine(source->text, kernel, &copy), kernel, &copy);
  return keep(key, &copy);
}
