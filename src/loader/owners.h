// Which table a handle belongs to.
//
// A vendor driver's handle begins with the address of its dispatch table, and a proxy with that of
// its runtime. A full library's handle is opaque, perhaps not even a pointer, so each one is noted
// as it is given out.
#pragma once

#include "loader/runtime.h"

// The first word of an isolated runtime points here.
extern const char swcl_isolated_mark;

// Adds a runtime of this process, for good. False when out of memory.
bool swcl_owners_add(const swcl_runtime *runtime, bool opaque);

// Notes that `table` has given out `handle`. The number may have been another's before.
void swcl_owners_note(const void *handle, const swcl_table *table);

// One of the two is set, unless the handle cannot be anybody's.
typedef struct {
  const swcl_table *table;
  const cl_icd_dispatch *dispatch; // a driver of cl_khr_icd 2.0, or one that another loader opened
} swcl_owner;

swcl_owner swcl_owner_of(const void *handle);
