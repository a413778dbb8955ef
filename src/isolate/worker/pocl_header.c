#include "isolate/worker/pocl_header.h"

#include <string.h>

#define RENAMED "_cl_" // PoCL's macros put this before most names, and so does its log

static size_t slot_of(const char *name, size_t length) {
  uint32_t hash = 2166136261U; // FNV-1a
  for (size_t i = swcl_starts_with(name, RENAMED) ? strlen(RENAMED) : 0; i < length; i++)
    hash = (hash ^ (unsigned char)name[i]) * 16777619U;
  return hash % SWCL_NAME_SLOTS;
}

bool swcl_name_set_add(swcl_name_set *names, const char *text) {
  bool added = false;
  for (size_t length; *text; text += length ? length : 1) {
    if (!(length = swcl_identifier_length(text))) continue;
    bool *has = &names->has[slot_of(text, length)];
    added |= !*has;
    *has = true;
  }
  return added;
}

// With the lines that backslashes join to it.
static size_t line_length(const char *at) {
  size_t length = strcspn(at, "\n");
  while (at[length] && length && at[length - 1] == '\\')
    length += 1 + strcspn(at + length + 1, "\n");
  return length;
}

void swcl_pocl_header_prepare(swcl_text *header) {
  for (char *at = header->data; (at = strchr(at, '/')); at++) {
    const char *closing = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    if (closing) memset(at, ' ', (size_t)(closing + 2 - at));
    if (at[0] == '/' && at[1] == '/') memset(at, ' ', line_length(at));
  }
}

// A function's name is the last word before its parameters, and a macro may paste a vector's length
// onto it. Anything else is kept.
static bool is_wanted(const char *start, const char *end, const swcl_name_set *names) {
  const char *bracket = memchr(start, '(', (size_t)(end - start)), *name = bracket;
  if (!bracket) return true;
  while (name > start && name[-1] == ' ') name--;
  while (name > start && !strchr(" *\n", name[-1])) name--;
  size_t length = swcl_identifier_length(name), stem = length;
  while (stem && strchr("0123456789", name[stem - 1])) stem--;
  return !length || swcl_starts_with(name, "__") || names->has[slot_of(name, length)] ||
         names->has[slot_of(name, stem)];
}

void swcl_pocl_header_cut(const char *header, const swcl_name_set *names, swcl_text *out) {
  for (const char *at = header, *end; *(at += strspn(at, " \t\r\n")); at = end) {
    bool directive = *at == '#';
    end = at + (directive ? line_length(at) : strcspn(at, ";"));
    end += *end == ';';
    // What it includes has been included already.
    if (directive ? swcl_starts_with(at, "#include") : !is_wanted(at, end, names)) continue;
    swcl_text_add(out, at, (size_t)(end - at));
    swcl_text_put(out, "\n");
  }
}
