// Writes included files into the source. Conditions are not evaluated: a file goes in wherever it
// is named, inside whatever #if surrounds it, and one that is not found is left for the compiler to
// complain of if it gets there.
#include "base/file.h"
#include "compute/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REENTRIES = 3 }; // how often a file may be open at once

typedef struct {
  swcl_source *source;
  int depth;      // of #include
  int conditions; // how many #if are open, not counting include guards
  swcl_error *error;
} expansion;

const char *swcl_skip_opaque(const char *at) {
  if (at[0] == '\\') return at[1] == '\n' ? at + 2 : at;
  if (at[0] == '/' && at[1] == '*') {
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
  }
  bool comment = at[0] == '/' && at[1] == '/';
  if (!comment && *at != '"' && *at != '\'') return at;
  for (char opener = *at++; *at && *at != '\n'; at++) {
    if (*at == '\\' && at[1])
      at++;
    else if (!comment && *at == opener)
      return at + 1;
  }
  return at;
}

static const char *skip_blanks(const char *at) {
  for (;;) {
    at += strspn(at, " \t\f\v");
    const char *next = *at == '"' || *at == '\'' ? at : swcl_skip_opaque(at);
    if (next == at) return at;
    at = next;
  }
}

static const char *next_line(const char *at) {
  while (*at && *at != '\n') {
    const char *next = swcl_skip_opaque(at);
    at = next == at ? at + 1 : next;
  }
  return *at ? at + 1 : at;
}

static const char *next_token(const char *at) {
  while (*(at = skip_blanks(at)) == '\n') at++;
  return at;
}

// If `at` starts with that word, what follows it; else NULL.
static const char *after_word(const char *at, const char *word) {
  if (!at || swcl_identifier_length(at) != strlen(word) || !swcl_starts_with(at, word)) return NULL;
  return skip_blanks(at + strlen(word));
}

static const char *directive(const char *line) {
  line = skip_blanks(line);
  return *line == '#' ? skip_blanks(line + 1) : NULL;
}

static bool opens_condition(const char *word) {
  return after_word(word, "if") || after_word(word, "ifdef") || after_word(word, "ifndef");
}

static bool ends_branch(const char *word) {
  return after_word(word, "else") || after_word(word, "elif") || after_word(word, "endif");
}

// The NAME in "ifndef NAME" or "if !defined(NAME)", or NULL.
static const char *negated_name(const char *word) {
  const char *condition = after_word(word, "if");
  if (!condition) return after_word(word, "ifndef");
  const char *name = *condition == '!' ? after_word(skip_blanks(condition + 1), "defined") : NULL;
  if (!name) return NULL;
  name += strspn(name, "( \t");
  const char *end = name + swcl_identifier_length(name);
  return *skip_blanks(end + strspn(end, ") \t")) == '\n' ? name : NULL;
}

// The NAME of "#ifndef NAME, #define NAME ... #endif" around the whole text, or NULL.
static char *find_guard(const char *text) {
  const char *line = next_token(text), *name = negated_name(directive(line));
  const char *defined = after_word(directive(next_token(next_line(line))), "define");
  size_t length = name ? swcl_identifier_length(name) : 0;
  if (!length || !defined || swcl_identifier_length(defined) != length ||
      strncmp(name, defined, length) != 0)
    return NULL;
  for (int open = 0; *line; line = next_line(line)) {
    const char *word = directive(line);
    open += opens_condition(word);
    if (open == 1 && ends_branch(word))
      return after_word(word, "endif") && !*next_token(next_line(line)) ? strndup(name, length)
                                                                        : NULL;
    open -= after_word(word, "endif") != NULL;
  }
  return NULL;
}

static bool is_defined_in(const char *text, const char *name) {
  for (const char *at = text, *line; (at = strstr(at, name)); at = strchrnul(at, '\n')) {
    line = memrchr(text, '\n', (size_t)(at - text));
    if (after_word(after_word(directive(line ? line + 1 : text), "define"), name)) return true;
  }
  return false;
}

// The compiler takes CRLF and a lone CR for line breaks too.
static void unify_line_breaks(swcl_text *text) {
  size_t length = 0;
  for (size_t i = 0; i < text->length; i++) {
    if (text->data[i] != '\r')
      text->data[length++] = text->data[i];
    else if (text->data[i + 1] != '\n')
      text->data[length++] = '\n';
  }
  swcl_text_truncate(text, length);
}

static swcl_status add_file(expansion *self, const char *name, const char *text, size_t length,
                            size_t *index) {
  swcl_source *source = self->source;
  if (length > SWCL_MAX_SOURCE)
    return SWCL_FAIL(self->error, SWCL_ARGUMENT, "%s is larger than 32 MiB", name);
  if (memchr(text, '\0', length))
    return SWCL_FAIL(self->error, SWCL_ARGUMENT,
                     "%s holds a NUL byte; if it is UTF-16, save it as UTF-8", name);
  swcl_source_file **files =
      realloc(source->files, (source->file_count + 1) * sizeof(swcl_source_file *));
  if (files) source->files = files;
  swcl_source_file *file = files ? calloc(1, sizeof *file) : NULL;
  if (!file) return SWCL_NO_MEMORY(self->error);
  *index = source->file_count++;
  files[*index] = file;
  size_t bom = swcl_bom_length(text, length);
  swcl_text_add(&file->text, text + bom, length - bom);
  file->name = strdup(name);
  if (!file->name || file->text.failed) return SWCL_NO_MEMORY(self->error);
  unify_line_breaks(&file->text);
  file->seen_at = -1;
  if (*index > 0) file->guard = find_guard(file->text.data);
  file->guard_is_taken = file->guard && is_defined_in(swcl_text_string(&source->text), file->guard);
  return SWCL_OK;
}

// Sets `index` to that of the file at `path`; leaves it 0 if there is no such file.
static swcl_status open_file(expansion *self, const char *path, size_t *index) {
  char *identity = swcl_is_folder(path) ? NULL : realpath(path, NULL);
  if (!identity) return SWCL_OK;
  for (size_t i = 1; i < self->source->file_count; i++)
    if (strcmp(self->source->files[i]->identity, identity) == 0) *index = i;
  swcl_status status = SWCL_OK;
  if (*index == 0) {
    swcl_text text = {0};
    int problem = swcl_file_read(path, SWCL_MAX_SOURCE, &text);
    status = problem ? SWCL_FAIL(self->error, SWCL_BUILD, "cannot include %s: %s", path,
                                 problem == EINVAL ? "it is not a regular file" : strerror(problem))
                     : add_file(self, path, text.data, text.length, index);
    swcl_text_free(&text);
    if (status == SWCL_OK) {
      self->source->files[*index]->identity = identity;
      return SWCL_OK;
    }
  }
  free(identity);
  return status;
}

// Looks beside the including file (for "name" only), in the include folders, then in the working
// folder.
static swcl_status find_file(expansion *self, const char *from, const char *operand,
                             size_t *index) {
  int length = (int)strcspn(operand + 1, *operand == '<' ? ">\n" : "\"\n");
  const swcl_strings *folders = &self->source->folders;
  const char *name = operand + 1;
  swcl_strings paths = {0};
  if (*name != '/' && *operand == '"')
    swcl_strings_add(&paths, "%.*s%.*s", (int)(swcl_base_name(from) - from), from, length, name);
  for (size_t i = 0; *name != '/' && i < folders->count; i++)
    swcl_strings_add(&paths, "%s/%.*s", folders->items[i], length, name);
  swcl_strings_add(&paths, "%.*s", length, name);
  swcl_status status = paths.failed ? SWCL_NO_MEMORY(self->error) : SWCL_OK;
  for (size_t i = 0; i < paths.count && status == SWCL_OK && *index == 0; i++)
    status = open_file(self, paths.items[i], index);
  swcl_strings_free(&paths);
  return status;
}

static void mark_line(swcl_text *out, size_t line, const char *name) {
  swcl_text_format(out, "\n#line %zu \"", line);
  for (; *name; name++) {
    if (strchr("\"\\?", *name)) swcl_text_put(out, "\\");
    swcl_text_add(out, (unsigned char)*name < ' ' ? " " : name, 1);
  }
  swcl_text_put(out, "\"\n");
}

// A guarded file is left out where the compiler is sure to have seen it: that is, until the branch
// that included it ends or its guard is undefined. Otherwise headers that include one another would
// grow exponentially.
static void forget_files(expansion *self, const char *undefined) {
  for (size_t i = 0; i < self->source->file_count; i++) {
    swcl_source_file *file = self->source->files[i];
    if (undefined ? file->guard && after_word(undefined, file->guard)
                  : file->seen_at >= self->conditions)
      file->seen_at = -1;
  }
}

static swcl_status expand(expansion *self, size_t index);

static swcl_status include(expansion *self, size_t index) {
  swcl_source_file *file = self->source->files[index];
  if ((file->guard || file->once) && (file->open || file->seen_at >= 0)) return SWCL_OK;
  if (self->depth == SWCL_MAX_INCLUDE_DEPTH)
    return SWCL_FAIL(self->error, SWCL_BUILD, "includes nest more than %d deep at %s",
                     SWCL_MAX_INCLUDE_DEPTH, file->name);
  // Only the compiler knows whether some condition ends this cycle before it gets here.
  if (file->open == MAX_REENTRIES) {
    swcl_text_put(&self->source->text, "#error this include is in a cycle: add an include guard");
    return SWCL_OK;
  }
  swcl_text_format(&self->source->text, "#ifndef SWCL_ONCE_%zu", index);
  file->open++;
  self->depth++;
  SWCL_TRY(expand(self, index));
  self->depth--;
  file->open--;
  file->seen_at = self->conditions;
  swcl_text_put(&self->source->text, "\n\n#endif");
  return SWCL_OK;
}

static swcl_status expand(expansion *self, size_t index) {
  swcl_source *source = self->source;
  swcl_source_file *file = source->files[index];
  // A guard that may shut the file out the first time is a condition like any other.
  int guards = file->guard && !file->guard_is_taken, open = 0;
  bool shifted = false; // the compiler's line numbers are ours only where it obeyed our last #line
  size_t number = 1;
  mark_line(&source->text, number, file->name);
  for (const char *line = file->text.data, *next; *line; line = next) {
    next = next_line(line);
    for (const char *at = line; at < next; at++) number += *at == '\n';
    const char *word = directive(line), *operand = after_word(word, "include");
    size_t included = 0;
    if (operand && (*operand == '"' || *operand == '<'))
      SWCL_TRY(find_file(self, file->name, operand, &included));
    else if (operand || (word && memmem(line, (size_t)(next - line), "__has_include", 13)))
      source->incomplete = file->names_macro = true;
    if (included) {
      SWCL_TRY(include(self, included));
      shifted = true;
    } else if (after_word(after_word(word, "pragma"), "once")) {
      swcl_text_format(&source->text, "#define SWCL_ONCE_%zu\n", index);
      file->once = true;
    } else {
      swcl_text_add(&source->text, line, (size_t)(next - line));
    }
    if (opens_condition(word) && ++open > guards) self->conditions++;
    if (ends_branch(word) && open > guards) forget_files(self, NULL);
    if (after_word(word, "endif") && open-- > guards) self->conditions--;
    if (after_word(word, "undef")) forget_files(self, after_word(word, "undef"));
    if (included || (shifted && ends_branch(word))) mark_line(&source->text, number, file->name);
    if (source->text.failed) return SWCL_NO_MEMORY(self->error);
    if (source->text.length > 2 * (size_t)SWCL_MAX_SOURCE)
      return SWCL_FAIL(self->error, SWCL_ARGUMENT, "with its includes, the source passes 64 MiB");
  }
  return SWCL_OK;
}

swcl_status swcl_source_expand(swcl_source *source, const char *name, const char *text,
                               size_t length, swcl_error *error) {
  expansion self = {.source = source, .error = error};
  size_t index = 0;
  SWCL_TRY(add_file(&self, name, text, length, &index));
  SWCL_TRY(expand(&self, index));
  swcl_text_put(&source->text, "\n");
  return SWCL_OK;
}
