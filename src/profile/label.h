// What the calling thread is doing, which every record that it makes is labelled with. Each macro
// here holds until the end of its block, and costs one test while nothing is being recorded.
#pragma once

#include "profile/recording.h"

// Starts a public function that is an operation. Inside another, it does nothing. `bytes`, those of
// its arrays, is evaluated only for a profile, and `profiled` then says that more can be counted.
#define SWCL_PROFILED(name, bytes) SWCL_PROFILED_AS(name, true, bytes)
// The same for one that serves many of a binding's functions, whose names say more than `name`.
#define SWCL_PROFILED_HELPER(name, bytes) SWCL_PROFILED_AS(name, false, bytes)

// Marks the commands of a copy that the user has not asked for.
#define SWCL_HIDDEN_COPY(bytes)                                                                    \
  __attribute__((cleanup(swcl_hidden_copy_ends), unused)) const bool hides =                       \
      swcl_profiling() && swcl_hidden_copy_enter(bytes)

// Marks the making of a program.
#define SWCL_COMPILING()                                                                           \
  __attribute__((cleanup(swcl_compiling_ends), unused)) const int64_t compiling_since =            \
      swcl_profiling() ? swcl_nanoseconds() : 0

// Records that the thread has spent the time since then in that way.
void swcl_label_span(swcl_activity_kind kind, const char *name, int64_t since);
// Fills in a record's names and adds it, as swcl_recording_add does. The recording is locked.
uint32_t swcl_label_record(swcl_recording *recording, swcl_activity record, const char *name);
// Whether the thread's waits are the profiler's own, and so are left out.
extern _Thread_local bool swcl_waits_are_ours;

// ---- For the macros

#define SWCL_PROFILED_AS(name, renames, bytes)                                                     \
  __attribute__((cleanup(swcl_operation_ends), unused)) const bool profiled =                      \
      swcl_profiling() && swcl_operation_enter(name, renames) && swcl_operation_count(bytes)

bool swcl_operation_enter(const char *name, bool renames);
bool swcl_operation_count(uint64_t bytes); // returns true
void swcl_operation_leave(void);
bool swcl_hidden_copy_enter(uint64_t bytes);
void swcl_hidden_copy_leave(void);

static inline void swcl_operation_ends(const bool *entered) {
  if (*entered) swcl_operation_leave();
}
static inline void swcl_hidden_copy_ends(const bool *entered) {
  if (*entered) swcl_hidden_copy_leave();
}
static inline void swcl_compiling_ends(const int64_t *since) {
  if (*since) swcl_label_span(SWCL_COMPILE_RECORD, "", *since);
}
