#pragma once

#define SWCL_CONTENTS(name, path) #name ": .incbin \"src/" path "\"\n.byte 0\n"

// Defines `name` as the NUL-terminated contents of a file, whose path starts inside src/.
#ifdef __ELF__
#define SWCL_EMBED(name, path)                                                                     \
  __asm__(".pushsection .rodata\n" SWCL_CONTENTS(name, path) ".popsection");                       \
  extern const char name[] __attribute__((visibility("hidden")))
#else
// COFF has no stack of sections, so the bytes lie in a function that is never called.
#define SWCL_EMBED(name, path)                                                                     \
  __attribute__((used)) static void hold_##name(void) { __asm__(SWCL_CONTENTS(name, path)); }      \
  extern const char name[]
#endif
