// Comes before every file that is compiled for Windows, and evens out MinGW-w64's C library.
#pragma once

// MinGW-w64's own printf follows C99, but GCC would check formats as Microsoft's reads them.
#ifndef __clang__
#define __printf__ __gnu_printf__
#endif

// In search_tree.c. The headers of MinGW-w64 11 and later declare it in the same way.
void tdestroy(void *root, void (*release)(void *));
