// What the module needs of the operating system beyond the library. os/ has a file for each system.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// False if another holds the lock, which ends with its process however that dies. A file system
// that has no locks counts as free.
bool system_lock_file(FILE *file);
// Whether the process may add that many bytes to `file`, or to a new one if that is NULL.
bool system_may_write(FILE *file, size_t length);
bool system_is_terminal(FILE *file);

// Lua hands a path to the C library, which may not read it as UTF-8. If so, this names a file for
// Lua to open instead, and the function makes that stream lead to `path`. It returns 0 or an errno
// value.
extern const char *const system_blank_file;
int system_redirect(FILE *file, const char *path, const char *mode);

typedef uintptr_t system_thread;

bool system_thread_start(system_thread *thread, void *(*body)(void *), void *argument);
// Does not wait. Once this has returned true, the thread is no more.
bool system_thread_has_ended(system_thread thread);
// For less than a second.
void system_sleep(int milliseconds);
// How many this process may run on.
int system_processors(void);

// These return 0 or an errno value.
// NULL removes it.
int system_set_variable(const char *name, const char *value);
// Runs the program `words[0]`, found on the PATH, in place of this one. Returns only if it fails.
int system_exec(const char *const *words);
