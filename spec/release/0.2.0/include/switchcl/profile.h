// The profiler: where a program's time goes, on the devices and on the host. See
// docs/profiling.md. base.h explains ownership and thread safety.
#ifndef SWITCHCL_PROFILE_H
#define SWITCHCL_PROFILE_H

#include <switchcl/base.h>

typedef struct swcl_profile swcl_profile;

enum {
  SWCL_PROFILE_MAX_RECORDS = 1000000, // shared by profiles that overlap; more are only counted
  SWCL_PROFILE_MAX_NAME = 255         // bytes of a name or a path that are kept
};

// Starts to record what all threads do on all devices. Profiles may nest or overlap. The caller
// releases `*profile`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_profile_begin(swcl_profile **profile, swcl_error *error);

// Waits for the devices that have been used, and stops recording. It does not wait for queues that
// the program made with plain OpenCL. The profile can be read even if a wait fails. A second call
// does nothing. Not thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_profile_end(swcl_profile *profile, swcl_error *error);

// Frees a profile. One that has not ended stops without waiting. Thread-safe. Since 0.2.0.
SWCL_API void swcl_profile_release(swcl_profile *profile);

// Writes an empty trace to `path`, and sets variables so that each program that this process then
// starts, and that loads switchcl, adds its own trace as it exits. `switchcl run --profile` uses
// it. No other thread may use the environment during the call. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_profile_children(const char *path, swcl_error *error);

// ---- Reading a profile. One that has not ended is empty.

// The calls of one operation from one line, or one kind of their work.
typedef struct {
  // "operation"; on a device, "kernel", "upload", "download", "copy", "hidden copy", "fill" or
  // "map"; on the host, "compile", "wait", or "profiler" for a pause that the profile has caused.
  const char *kind;
  const char *name;      // of the operation or the kernel; else the same as `kind`
  const char *operation; // that it is, or is part of; "" if none
  const char *file;      // "" if unknown
  int line;              // 0 if unknown
  uint64_t calls, bytes;
  double device_seconds, host_seconds;
  // Their sum, less what is not its doing: waits for a device that was at work, and the profiler.
  double seconds;
} swcl_profile_row;

typedef struct {
  double seconds; // from the start until the last work ended
  double device_seconds, compile_seconds, wait_seconds;
  uint64_t uploaded, downloaded; // bytes
  uint64_t untimed;              // commands that have no time, as after a crash
  uint64_t dropped;              // records for which there was no room
} swcl_profile_totals;

// Returns row number `index`, or NULL past the last one. The slowest operation comes first, and
// each is followed by its parts. The profile owns the row. Thread-safe. Since 0.2.0.
SWCL_API const swcl_profile_row *swcl_profile_row_at(const swcl_profile *profile, size_t index);

// Returns the totals, which the profile owns. Thread-safe. Since 0.2.0.
SWCL_API const swcl_profile_totals *swcl_profile_describe(const swcl_profile *profile);

// Returns the totals and the slowest rows as a table in UTF-8, which the profile owns.
// Thread-safe. Since 0.2.0.
SWCL_API const char *swcl_profile_table(const swcl_profile *profile);

// Writes a trace in Chrome's JSON format, which Perfetto opens. If it fails, a file that was at
// `path` stays as it was. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_profile_save(const swcl_profile *profile, const char *path,
                                       swcl_error *error);

// ---- For bindings, which know their script's line

// Returns whether a profile is recording. Without one, labels are not worth making.
// Thread-safe. Since 0.2.0.
SWCL_API bool swcl_profile_is_recording(void);

// Makes the calling thread's next calls count as one call of the operation `name`, from that line,
// until the next label. With `insist` false, the library's own name for the operation is used if it
// has one. `name` and `file` are copied, and may be NULL. Thread-safe. Since 0.2.0.
SWCL_API void swcl_profile_label(const char *name, bool insist, const char *file, int line);

// Ends the calling thread's label, if it has one. Thread-safe. Since 0.2.0.
SWCL_API void swcl_profile_unlabel(void);

#endif
