// The short way to a vendor driver: two comparisons and a jump, as in an ICD loader.
#pragma once

#include "loader/table.h"

#include <stdatomic.h>
#include <switchcl/base.h>

// A slot's size and their number are powers of two, so that some bits of a dispatch table's address
// are the offset of its slot. Of two drivers that share a slot, the second takes the long way.
enum { SWCL_SHORTCUT_SIZE = 2048, SWCL_SHORTCUTS = 128 };

typedef union {
  struct {
    _Atomic(uintptr_t) dispatch; // written once the table is filled
    swcl_table table;
  };
  char room[SWCL_SHORTCUT_SIZE];
} swcl_shortcut;

// Our libOpenCL.so.1 reads this too, and may be of another release, so the layout must stay.
typedef struct {
  // 0, or the highest address while every call must take the long way. So one comparison stops
  // both those calls and a NULL handle.
  _Atomic(uintptr_t) floor;
  swcl_shortcut slots[SWCL_SHORTCUTS];
} swcl_shortcut_map;

SWCL_API swcl_shortcut_map swcl_shortcuts;

static inline swcl_shortcut *swcl_shortcut_slot(uintptr_t dispatch) {
  size_t offset = dispatch & (SWCL_SHORTCUTS - 1) * sizeof(swcl_shortcut);
  return (swcl_shortcut *)((char *)swcl_shortcuts.slots + offset);
}

// NULL if the call must take the long way.
static inline const swcl_table *swcl_shortcut_for(const void *handle) {
  uintptr_t floor = atomic_load_explicit(&swcl_shortcuts.floor, memory_order_relaxed);
  if (__builtin_expect((uintptr_t)handle <= floor, false)) return NULL;
  uintptr_t dispatch = (uintptr_t) * (const void *const *)handle;
  swcl_shortcut *slot = swcl_shortcut_slot(dispatch);
  uintptr_t known = atomic_load_explicit(&slot->dispatch, memory_order_acquire);
  return __builtin_expect(known == dispatch, true) ? &slot->table : NULL;
}

// Defines `function`, which takes the shortcut to the entry `name` or else calls `otherwise`. It is
// aligned so that the shortcut lies within one cache line.
#define SWCL_SHORTCUT_OR(otherwise, shape, type, function, name, owner, parameters, arguments)     \
  __attribute__((aligned(64), visibility("default"))) type CL_API_CALL function parameters {       \
    const swcl_table *table = swcl_shortcut_for(owner);                                            \
    SWCL_RETURN_##shape(table ? table->name : otherwise) arguments;                                \
  }

// Sends the handles that begin with `dispatch` to a copy of `table`, if their slot is free.
void swcl_shortcut_add(const void *dispatch, const swcl_table *table);

// Counts the reasons to take the long way: tracing, full libraries, and pinned threads.
void swcl_shortcuts_block(void);
void swcl_shortcuts_unblock(void);
