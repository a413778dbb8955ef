#pragma once

// Defines `name` as the NUL-terminated contents of a file, whose path starts inside src/.
#define SWCL_EMBED(name, path)                                                                     \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"src/" path "\"\n.byte 0\n.popsection");      \
  extern const char name[] __attribute__((visibility("hidden")))
