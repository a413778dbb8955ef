// The short run, which needs no libFuzzer and does the same each time:
//
//   mutate PARSER SEED RUNS FILE...
//
// It gives the parser each file, and then RUNS damaged copies. If one breaks it, that is printed.
#include "fuzz.h"

#include <sanitizer/common_interface_defs.h>

enum { MAX_FILES = 64, MAX_INPUT = 1 << 20 };

static swcl_text input;
static unsigned short state[3];

static size_t below(size_t limit) { return limit ? (size_t)nrand48(state) % limit : 0; }

static void splice(size_t at, size_t removed, const char *bytes, size_t length) {
  swcl_text changed = {0};
  if (removed > input.length - at) removed = input.length - at;
  swcl_text_add(&changed, input.data, at);
  swcl_text_add(&changed, bytes, length);
  swcl_text_add(&changed, input.data + at + removed, input.length - at - removed);
  swcl_text_free(&input);
  input = changed;
}

static void damage(const swcl_text *other) {
  static const char *const awkward[] = {"\n",
                                        "\r",
                                        "\xEF\xBB\xBF",
                                        "\"",
                                        "'",
                                        "\\",
                                        "/*",
                                        "(",
                                        ")",
                                        ",",
                                        "-1",
                                        "0",
                                        "%n%s",
                                        "2147483648",
                                        "4294967296",
                                        "9223372036854775807",
                                        "1e999",
                                        "\xFF\xFF\xFF\xFF",
                                        "\xFF\xFF\xFF\x7F"};
  size_t at = below(input.length + 1), from = below(other->length);
  size_t span = below(other->length - from < 32 ? other->length - from + 1 : 32);
  const char *word = awkward[below(SWCL_COUNT(awkward))];
  char byte = (char)(below(2) ? below(256) : (size_t)input.data[at] ^ 1u << below(8));
  switch (below(8)) {
  case 0: splice(at, below(8) ? 1 + below(8) : SIZE_MAX, "", 0); break;
  case 1: splice(at, 0, word, strlen(word)); break;
  case 2: splice(at, strlen(word), word, strlen(word)); break;
  case 3: splice(at, below(2) * span, other->data + from, span); break;
  case 4:
    for (size_t i = below(4) ? 2 : below(300); i > 0; i--)
      splice(at, 0, other->data + from, span % 8);
    break;
  default: splice(at, 1, &byte, 1);
  }
}

static void show_input(void) {
  if (!input.data) return; // a leak is reported at exit
  fputs("the input, in hex: ", stderr);
  for (size_t i = 0; i < input.length; i++) fprintf(stderr, "%02x", (unsigned char)input.data[i]);
  fputs("\n", stderr);
}

const char *__asan_default_options(void);                             // NOLINT: its name is given
const char *__asan_default_options(void) { return "handle_abort=1"; } // NOLINT

int main(int count, char **arguments) {
  PROMISE(count >= 4 && count < MAX_FILES);
  swcl_text seeds[MAX_FILES] = {{0}};
  size_t files = 0, runs = strtoul(arguments[3], NULL, 10), sound = 0, accepted = 0;
  state[1] = (unsigned short)strtoul(arguments[2], NULL, 10);
  fuzz_begin(arguments[1]);
  for (int i = 4; i < count; i++)
    PROMISE(swcl_file_read(arguments[i], MAX_INPUT, &seeds[files++]) == 0);
  files += fuzz_record(&seeds[files]);
  PROMISE(files > 0);
  __sanitizer_set_death_callback(show_input);
  for (size_t i = 0; i < files; i++) sound += fuzz_run(seeds[i].data, seeds[i].length);
  for (size_t run = 0; run < runs; run++) {
    const swcl_text *seed = &seeds[below(files)];
    swcl_text_add(&input, seed->data, seed->length);
    for (size_t i = below(2) ? 1 : 1 + below(6); i > 0; i--) damage(&seeds[below(files)]);
    accepted += fuzz_run(input.data, input.length);
    swcl_text_free(&input);
  }
  printf("accepted %zu of %zu files and %zu of %zu copies\n", sound, files, accepted, runs);
  while (files) swcl_text_free(&seeds[--files]);
  return 0;
}
