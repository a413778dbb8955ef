#include "compute/source.h"

#include <stdlib.h>
#include <string.h>

// An #include that names a macro is the driver's to resolve, so it needs the folders after all.
static void pass_folders(swcl_source *source) {
  for (size_t i = 0; i < source->folders.count; i++) {
    char *folder = realpath(source->folders.items[i], NULL);
    const char *quote = folder && strchr(folder, ' ') ? "\"" : "";
    if (folder && !strpbrk(folder, "\"\\\n\t"))
      swcl_text_format(&source->options, " -I %s%s%s", quote, folder, quote);
    free(folder);
  }
}

swcl_status swcl_source_prepare(swcl_source *source, const char *text, size_t length,
                                const swcl_build_options *options, swcl_error *error) {
  SWCL_TRY(swcl_source_configure(source, options, error));
  SWCL_TRY(
      swcl_source_expand(source, options->name ? options->name : "source", text, length, error));
  if (source->incomplete) pass_folders(source);
  bool failed = source->text.failed || source->options.failed || source->folders.failed;
  return failed ? SWCL_NO_MEMORY(error) : SWCL_OK;
}

void swcl_source_free(swcl_source *source) {
  for (size_t i = 0; i < source->file_count; i++) {
    swcl_source_file *file = source->files[i];
    free(file->name);
    free(file->identity);
    free(file->guard);
    swcl_text_free(&file->text);
    free(file);
  }
  free(source->files);
  swcl_text_free(&source->text);
  swcl_text_free(&source->options);
  swcl_strings_free(&source->folders);
}

typedef struct {
  const char *text;
  size_t length, column; // the column counts from 1; 0 if unknown
} place;

// Reads "NAME:LINE:COLUMN" from a message.
static bool locate(const swcl_source_file *file, const char *message, place *found) {
  size_t length = strlen(file->name);
  for (const char *at = message; length && (at = strstr(at, file->name)); at++) {
    if ((at != message && at[-1] != ' ') || at[length] != ':') continue;
    char *rest;
    long line = strtol(at + length + 1, &rest, 10);
    const char *text = line > 0 ? swcl_text_string(&file->text) : NULL;
    while (text && --line > 0)
      if ((text = strchr(text, '\n'))) text++;
    if (!text) continue;
    *found = (place){text, strcspn(text, "\r\n"), *rest == ':' ? strtoul(rest + 1, NULL, 10) : 0};
    return true;
  }
  return false;
}

static bool same_but_for_blanks(const char *shown, const place *line) {
  for (size_t i = 0; i < line->length; i++) {
    if (line->text[i] == ' ' || line->text[i] == '\t') continue;
    if (!(shown = strchr(shown, line->text[i]))) return false;
    shown++;
  }
  return true;
}

static void show(const place *line, swcl_text *out) {
  enum { WIDTH = 160 }; // of a long line, the part around the column
  size_t column = line->column && line->column <= line->length + 1 ? line->column - 1 : 0;
  size_t start = column > WIDTH ? column - WIDTH / 2 : 0, length = line->length - start;
  if (length > WIDTH + WIDTH / 2) length = WIDTH + WIDTH / 2;
  swcl_text_format(out, "    %.*s\n", (int)length, line->text + start);
  if (!line->column) return;
  swcl_text_put(out, "    ");
  for (size_t i = start; i < column; i++)
    if ((line->text[i] & 0xC0) != 0x80) swcl_text_put(out, line->text[i] == '\t' ? "\t" : " ");
  swcl_text_put(out, "^\n");
}

void swcl_source_annotate(const swcl_source *source, const char *log, swcl_text *out) {
  enum { MAX_ANNOTATED = 200 }; // each takes a pass over a file
  swcl_strings lines = {0};
  swcl_strings_split(&lines, log, "\r\n");
  for (size_t i = 0; i < lines.count; i++) {
    const char *message = lines.items[i], *next = i + 1 < lines.count ? lines.items[i + 1] : "";
    swcl_text_format(out, "%s\n", message);
    if (i >= MAX_ANNOTATED || swcl_starts_with(message, "In file included")) continue;
    place line;
    for (size_t j = 0; j < source->file_count; j++) {
      if (!locate(source->files[j], message, &line)) continue;
      bool is_message = strstr(next, "error:") || strstr(next, "warning:");
      bool has_caret = i + 2 < lines.count && strchr(lines.items[i + 2], '^');
      if (is_message || !has_caret || !same_but_for_blanks(next, &line)) show(&line, out);
      break;
    }
  }
  if (out->length) swcl_text_truncate(out, out->length - 1);
  out->failed |= lines.failed;
  swcl_strings_free(&lines);
}
