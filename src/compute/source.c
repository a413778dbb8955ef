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
