// The targets whose input comes from another library, of a version that we may never have seen.
#include "fuzz.h"

#include "gemm/clblast/source.h"
#include "isolate/worker/pocl_cache.h"
#include "isolate/worker/pocl_header.h"

// Whether `part` is `whole` less some of its bytes, apart from line breaks.
static bool is_cut_from(const char *part, const char *whole) {
  for (; *part; part++) {
    if (*part == '\n') continue;
    if (!(whole = strchr(whole, *part))) return false;
    whole++;
  }
  return true;
}

// A byte 1 divides the header from a program. It counts as accepted if the program's names keep
// something that would otherwise have been left out.
bool fuzz_pocl_header(const char *input, size_t length) {
  static const swcl_name_set none;
  static swcl_name_set names;
  (void)length;
  size_t header_length = strcspn(input, "\1");
  if (!header_length) return false; // the worker does without an empty header
  names = none;
  swcl_name_set_add(&names, input + header_length);
  PROMISE(!swcl_name_set_add(&names, input + header_length));
  // Exactly as long as its text, so that AddressSanitizer sees a step past the end.
  swcl_text header = {.data = strndup(input, header_length), .length = header_length};
  swcl_text least = {0}, wanted = {0};
  swcl_pocl_header_prepare(&header);
  PROMISE(strlen(header.data) == header_length);
  swcl_pocl_header_cut(header.data, &none, &least);
  swcl_pocl_header_cut(header.data, &names, &wanted);
  PROMISE(is_cut_from(swcl_text_string(&wanted), header.data));
  PROMISE(is_cut_from(swcl_text_string(&least), swcl_text_string(&wanted)));
  bool accepted = wanted.length > least.length;
  free(header.data);
  swcl_text_free(&least);
  swcl_text_free(&wanted);
  return accepted;
}

// A file in the binary's folder must outlast a check if, and only if, its seal is right.
static bool keeps_sealed_file(swcl_field binary, const char *folder, swcl_field seal) {
  char *path = swcl_format("%s/program.bc", folder), *seal_path = swcl_format("%s.sum", path);
  swcl_text right = {0};
  fuzz_write(path, "code", 4);
  swcl_pocl_cache_seal(strdup(folder));
  PROMISE(swcl_file_read(seal_path, 100, &right) == 0);
  fuzz_write(seal_path, seal.bytes, seal.length);
  free(swcl_pocl_cache_check(binary));
  bool kept = swcl_exists(path);
  PROMISE(kept == (seal.length == right.length && !memcmp(seal.bytes, right.data, seal.length)));
  swcl_text_free(&right);
  free(seal_path);
  free(path);
  return kept;
}

// The start of a binary, which names a folder of PoCL's cache; and then the seal of a file there.
bool fuzz_pocl_binary(const char *input, size_t length) {
  enum { HEADER = 77, NAME = 40 };
  if (memmem(input, length, "..", 2)) return false; // a mistake could reach outside the folder
  setenv("POCL_CACHE_DIR", "pocl", 1);
  swcl_field binary = {input, length};
  char *folder = swcl_pocl_cache_check(binary);
  if (!folder) return false;
  PROMISE(length >= HEADER && swcl_starts_with(folder, "pocl/"));
  const char *name = folder + strlen("pocl/");
  PROMISE(strlen(name) == NAME && strspn(name, "ABCDEFGHIJKLMNOP/") == NAME);
  bool accepted = keeps_sealed_file(binary, folder, (swcl_field){input + HEADER, length - HEADER});
  swcl_tree_remove(folder);
  free(folder);
  return accepted;
}

// A program of CLBlast's. It counts as accepted if another kernel has been taken out of it.
bool fuzz_clblast(const char *input, size_t length) {
  static const char kernel[] = "CopyMatrixFast";
  swcl_clblast_source source;
  char defines[SWCL_CLBLAST_DEFINES];
  (void)length;
  char *text = swcl_format("#define PRECISION 32\n%s", input); // which every program has
  PROMISE(swcl_clblast_source_read(&source, text, strlen(text)));
  free(text);
  const char *own = swcl_clblast_source_for(&source, kernel, defines);
  PROMISE(own && is_cut_from(own, source.text));
  PROMISE(own == swcl_clblast_source_for(&source, kernel, defines));
  PROMISE(!defines[0] || swcl_ends_with(defines, "\n")); // none has been cut short
  bool accepted = strlen(own) < strlen(source.text);
  PROMISE(is_cut_from(swcl_clblast_source_for(&source, "XgemmDirectNN", defines), source.text));
  return accepted;
}
