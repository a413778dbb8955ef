// Checks defines, include folders and compiler options. Defines become #define lines, so that no
// text of the user's is ever split into options by a driver.
#include "program/directive.h"
#include "program/source.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

static void put_number(swcl_text *out, const swcl_scalar *number) {
  char text[32];
  if (number->kind == SWCL_UNSIGNED) {
    swcl_text_format(out, "%" PRIu64 "UL", (uint64_t)number->integer);
  } else if (number->kind == SWCL_SIGNED && number->integer == INT64_MIN) {
    swcl_text_put(out, "(-9223372036854775807L - 1)");
  } else if (number->kind == SWCL_SIGNED || number->kind == SWCL_TRUTH) {
    swcl_text_format(out, "%" PRId64, number->integer);
  } else if (!isfinite(number->re)) {
    swcl_text_put(out, isnan(number->re) ? "NAN" : number->re > 0 ? "INFINITY" : "-INFINITY");
  } else {
    swcl_format_real(number->re, text);
    swcl_text_format(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
  }
}

// A name may take parameters: SQUARE(x).
static bool is_macro_name(const char *name) {
  size_t length = swcl_identifier_length(name);
  if (!length || name[length] != '(') return length && !name[length];
  for (name += length + 1; *name && *name != ')'; name += length) {
    length = swcl_identifier_length(name) + strspn(name, ", .");
    if (!length) return false;
  }
  return strcmp(name, ")") == 0;
}

// Whether a macro's body would run on into the next line.
static bool leaks(const char *body) {
  size_t length = strlen(body);
  while (length && strchr(" \t\f\v", body[length - 1])) length--;
  if (strpbrk(body, "\r\n") || (length && body[length - 1] == '\\')) return true;
  if (length >= 3 && strncmp(body + length - 3, "?\?/", 3) == 0) return true; // a trigraph for '\'
  for (const char *next; *body; body = next == body ? body + 1 : next) {
    if (swcl_starts_with(body, "/*") && !strstr(body + 2, "*/")) return true;
    next = swcl_skip_opaque(body);
  }
  return false;
}

static swcl_status add_define(swcl_source *source, const swcl_define *define, swcl_error *error) {
  if (!is_macro_name(define->name))
    return SWCL_FAIL(error, SWCL_ARGUMENT, "'%s' cannot be the name of a define", define->name);
  if (define->text ? leaks(define->text) : define->number.kind == SWCL_COMPLEX)
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "the define %s must be a real number, or one line with no open comment and "
                     "no backslash at its end",
                     define->name);
  swcl_text_format(&source->text, "#define %s %s", define->name, define->text ? define->text : "");
  if (!define->text) put_number(&source->text, &define->number);
  swcl_text_put(&source->text, "\n");
  return SWCL_OK;
}

// 2,5 is a list of two, unless it is how the host's locale writes a number.
static bool has_decimal_comma(const char *value) {
  char half[16];
  snprintf(half, sizeof half, "%.1f", 0.5);
  if (half[1] != ',') return false;
  value += *value == '-';
  size_t whole = strspn(value, DIGITS);
  return whole && value[whole] == ',' && strspn(value + whole + 1, DIGITS) &&
         !strchr(value + whole + 1, ',');
}

static swcl_status add_option_define(swcl_source *source, char *word, swcl_error *error) {
  char *equals = strchr(word, '=');
  if (equals && has_decimal_comma(equals + 1))
    return SWCL_FAIL(
        error, SWCL_ARGUMENT,
        "-D%s has a decimal comma; write a point, or pass the number or the pair as a define",
        word);
  if (equals) *equals = '\0';
  return add_define(source, &(swcl_define){.name = word, .text = equals ? equals + 1 : "1"}, error);
}

// The standard's options, and the families that vendors add to. None takes a separate value, so a
// driver never looks for a word that is not there.
static bool is_plain_option(const char *word) {
  static const char *const families[] = {"-cl-", "-W", "-O", "-f", "-m", "-nv-", "-ze-"};
  static const char *const standards[] = {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CLC++"};
  for (const char *at = word; *at; at++)
    if (!swcl_identifier_length(at) && !strchr(DIGITS "-=.+,", *at)) return false;
  if (swcl_starts_with(word, "-cl-std")) {
    for (size_t i = 0; i < SWCL_COUNT(standards); i++)
      if (word[7] == '=' && swcl_starts_with(word + 8, standards[i])) return true;
    return false;
  }
  for (size_t i = 0; i < SWCL_COUNT(families); i++)
    if (swcl_starts_with(word, families[i]))
      return word[strlen(families[i])] && !swcl_ends_with(word, "=") && strcmp(word, "-mllvm") != 0;
  return strcmp(word, "-w") == 0 || strcmp(word, "-g") == 0;
}

// Splits at blanks. Double quotes group, and are dropped; \" is a quote that stays.
static swcl_status split_words(const char *options, swcl_strings *words, swcl_error *error) {
  swcl_text word = {0};
  bool quoted = false;
  for (const char *at = options;; at++) {
    if (!*at || (!quoted && strchr(" \t\r\n", *at))) {
      if (word.length) swcl_strings_add(words, "%s", word.data);
      swcl_text_truncate(&word, 0);
      if (!*at) break;
    } else if (*at == '"') {
      quoted = !quoted;
    } else {
      at += swcl_starts_with(at, "\\\"");
      swcl_text_add(&word, at, 1);
    }
  }
  bool failed = word.failed || words->failed;
  swcl_text_free(&word);
  if (quoted) return SWCL_FAIL(error, SWCL_ARGUMENT, "a quote is left open in: %s", options);
  return failed ? SWCL_NO_MEMORY(error) : SWCL_OK;
}

// The preprocessor's options, which take a value in the same word or the next. Those with a folder
// come first, in the order of the search.
typedef enum { QUOTE, FOLDER, SYSTEM, AFTER, FORCE, DEFINE, UNDEFINE, OTHER } option;
static const char *const flags[OTHER] = {"-iquote",  "-I", "-isystem", "-idirafter",
                                         "-include", "-D", "-U"};

static swcl_status add_value(swcl_source *source, swcl_strings *folders, option kind, char *value,
                             swcl_error *error) {
  if (kind == DEFINE) return add_option_define(source, value, error);
  if (kind != UNDEFINE)
    swcl_strings_add(kind == FORCE ? &source->forced : &folders[kind], "%s", value);
  else if (swcl_identifier_length(value) == strlen(value))
    swcl_text_format(&source->text, "#undef %s\n", value);
  else
    return SWCL_FAIL(error, SWCL_ARGUMENT, "'%s' cannot be the name of a define", value);
  return SWCL_OK;
}

static swcl_status add_words(swcl_source *source, swcl_strings *folders, char **words,
                             swcl_error *error) {
  for (; words && *words; words++) {
    char *word = *words;
    option kind = 0;
    while (kind < OTHER && !swcl_starts_with(word, flags[kind])) kind++;
    if (kind < OTHER) {
      char *joined = word + strlen(flags[kind]), *value = *joined ? joined : *++words;
      if (!value || (value[0] == '-' && (!*joined || kind != FOLDER)))
        return SWCL_FAIL(error, SWCL_ARGUMENT, "'%s' is not complete: %s needs %s after it", word,
                         flags[kind],
                         kind < FORCE    ? "a folder"
                         : kind == FORCE ? "a file"
                                         : "a name");
      SWCL_TRY(add_value(source, folders, kind, value, error));
    } else if (is_plain_option(word)) {
      swcl_text_format(&source->options, "%s%s", source->options.length ? " " : "", word);
    } else {
      return SWCL_FAIL(error, SWCL_ARGUMENT,
                       "'%s' is not an OpenCL build option. Options look like -cl-mad-enable, "
                       "-cl-std=CL1.2, -DNAME=value, -I folder, -w or -Werror",
                       word);
    }
  }
  return SWCL_OK;
}

swcl_status swcl_source_configure(swcl_source *source, const swcl_build_options *options,
                                  swcl_error *error) {
  swcl_text_put(&source->text, "#line 1 \"defines\"\n");
  for (const swcl_define *define = options->defines; define && define->name; define++)
    SWCL_TRY(add_define(source, define, error));
  const char *text = options->options ? options->options : "";
  if (strnlen(text, SWCL_MAX_OPTIONS + 1) > SWCL_MAX_OPTIONS)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "the build options are longer than 64 KiB");
  swcl_strings words = {0}, folders[FORCE] = {{0}};
  for (const char *const *folder = options->include; folder && *folder; folder++)
    if (**folder) swcl_strings_add(&folders[FOLDER], "%s", *folder);
  swcl_status status = split_words(text, &words, error);
  if (status == SWCL_OK) status = add_words(source, folders, words.items, error);
  swcl_strings_free(&words);
  source->quote_folders = folders[QUOTE].count;
  for (swcl_strings *kind = folders; kind < folders + FORCE; kind++) {
    for (size_t i = 0; i < kind->count; i++)
      swcl_strings_add(&source->folders, "%s", kind->items[i]);
    source->folders.failed |= kind->failed;
    swcl_strings_free(kind);
  }
  return status;
}
