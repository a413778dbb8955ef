#include "loader/shortcut.h"

#include <pthread.h>

_Static_assert(sizeof(swcl_shortcut) == SWCL_SHORTCUT_SIZE, "the table has outgrown its slot");

swcl_shortcut_map swcl_shortcuts;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int blocks;

// A slot is free while it holds an address that belongs in another. Zero does in all but the first.
__attribute__((constructor)) static void free_first_slot(void) {
  swcl_shortcuts.slots[0].dispatch = SWCL_SHORTCUT_SIZE;
}

void swcl_shortcut_add(const void *dispatch, const swcl_table *table) {
  swcl_shortcut *slot = swcl_shortcut_slot((uintptr_t)dispatch);
  pthread_mutex_lock(&lock);
  if (swcl_shortcut_slot(slot->dispatch) != slot) {
    slot->table = *table;
    slot->dispatch = (uintptr_t)dispatch;
  }
  pthread_mutex_unlock(&lock);
}

static void count_blocks(int change) {
  pthread_mutex_lock(&lock);
  blocks += change;
  swcl_shortcuts.floor = blocks ? UINTPTR_MAX : 0;
  pthread_mutex_unlock(&lock);
}

void swcl_shortcuts_block(void) { count_blocks(1); }
void swcl_shortcuts_unblock(void) { count_blocks(-1); }
