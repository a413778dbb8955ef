// PoCL parses Clang's header of 20,000 built-in functions before every program, which takes longer
// than the rest of a small one. This writes the header again, with only the functions that are
// named somewhere. A function has all of its overloads or none, so a program either means the same
// as with the whole header or does not compile.
#pragma once

#include "base/text.h"

enum { SWCL_NAME_SLOTS = 1 << 16 };

// A set of identifiers. It starts zeroed, and may hold some that were never added.
typedef struct {
  bool has[SWCL_NAME_SLOTS];
} swcl_name_set;

// Adds the identifiers of a text. Returns whether any was new.
bool swcl_name_set_add(swcl_name_set *names, const char *text);

// Blanks the header's comments, as swcl_pocl_header_cut needs.
void swcl_pocl_header_prepare(swcl_text *header);
// Appends its directives, and its declarations of the functions that are among `names`.
void swcl_pocl_header_cut(const char *header, const swcl_name_set *names, swcl_text *out);
