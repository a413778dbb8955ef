// What the files of this folder share: the system's header, its text and its errors.
#pragma once

#include "base/text.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// These return text for the caller to free. NULL leaves a reason for swcl_last_problem.

wchar_t *swcl_utf16(const char *text);
char *swcl_utf8(const wchar_t *text);
// The whole path, in a form that may be longer than MAX_PATH.
wchar_t *swcl_utf16_path(const char *path);
// With slashes, and without the prefix of that form.
char *swcl_utf8_path(const wchar_t *path);
// The file of a library, or with NULL of the program.
char *swcl_module_path(HMODULE module);
// A file in the folder System32.
char *swcl_system_file(const char *name);

// Adds what swcl_utf8_path gives.
void swcl_path_add(swcl_strings *paths, const wchar_t *path);

// GetLastError as an errno value, which is never 0.
int swcl_last_problem(void);
// 0 for a call that has succeeded. It also frees the path that the call took.
int swcl_outcome(BOOL succeeded, wchar_t *path);

// CreateFile that stands in nobody's way, and gives NULL for a failure.
HANDLE swcl_handle_open(const char *path, DWORD access, DWORD disposition, DWORD flags,
                        SECURITY_ATTRIBUTES *security);
// Does nothing for NULL.
void swcl_handle_close(HANDLE handle);

// A driver may use either of the system's C libraries, and each keeps its own variables, handlers
// and streams. This gives a function of one of them, or NULL.
enum { SWCL_C_LIBRARIES = 2 };
void *swcl_c_function(int library, const char *name);

// Makes something under a new name, after replacing the XXXXXX at `marks` in `path`. `make` gives 0
// or an errno value, and so does this.
int swcl_make_unique(char *path, char *marks, int (*make)(const char *path, void *context),
                     void *context);

// Lets in only the user, the administrators and the system. False if that cannot be said; else the
// caller passes its descriptor to LocalFree.
bool swcl_private_security(SECURITY_ATTRIBUTES *security);
