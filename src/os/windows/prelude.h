// Comes before every file that is compiled for Windows, and evens out MinGW-w64's C library.
#pragma once

#define _WIN32_WINNT 0x0A00 // Windows 10

// MinGW-w64's own printf follows C99, but GCC would check formats as Microsoft's reads them.
#ifndef __clang__
#define __printf__ __gnu_printf__
#endif

// MinGW-w64 10 lacks it, so search_tree.c has it.
void tdestroy(void *root, void (*release)(void *));
