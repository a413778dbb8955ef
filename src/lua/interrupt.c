// Ctrl-C. The stand-alone interpreter's SIGINT handler sets a hook on the main thread, to raise
// "interrupted!" at the next chance. No handler of ours is needed to see it. That chance never
// comes while a coroutine runs, so there the module raises an error of its own, once for each
// Ctrl-C.
#include "binding.h"

#include <string.h>
#include <switchcl/profile.h>

// The hook's count. Another makes no difference to a hook that also runs at every call and return.
enum { FRESH = 1, TOLD_TO_COROUTINE };

static bool is_interrupted(void *main_thread) {
  const int mask = LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT;
  return (lua_gethookmask(main_thread) & mask) == mask && lua_gethookcount(main_thread) == FRESH;
}

static int do_nothing(lua_State *L) { return (void)L, 0; }

static void run_hooks(lua_State *L) {
  lua_pushcfunction(L, do_nothing);
  lua_call(L, 0, 0);
}

// A debugger may have such a hook for good, and must not end every wait. That of a Ctrl-C removes
// itself as it runs. A coroutine puts it back, so that the main thread still gets its error.
static bool is_debugged(lua_State *L, lua_State *main_thread) {
  lua_Hook hook = lua_gethook(main_thread);
  int mask = lua_gethookmask(main_thread);
  if (L == main_thread) {
    run_hooks(L);
  } else if (lua_checkstack(main_thread, 1)) {
    lua_pushcfunction(main_thread, do_nothing);
    if (lua_pcall(main_thread, 0, 0, 0) != LUA_OK) lua_pop(main_thread, 1);
  }
  if (is_interrupted(main_thread)) return true;
  if (L != main_thread && !lua_gethook(main_thread)) lua_sethook(main_thread, hook, mask, FRESH);
  return false;
}

// Returns whether a Ctrl-C is pending.
static bool watch(lua_State *L, lua_State *main_thread) {
  bool hooked = is_interrupted(main_thread), debugged = hooked && is_debugged(L, main_thread);
  swcl_set_interrupt(debugged ? NULL : is_interrupted, main_thread);
  return hooked && !debugged;
}

// errors.lua knows these words.
#define INTERRUPTED "was interrupted"

static void tell_coroutine(lua_State *L, lua_State *main_thread, const char *message) {
  if (L == main_thread) return;
  lua_sethook(main_thread, lua_gethook(main_thread), lua_gethookmask(main_thread),
              TOLD_TO_COROUTINE);
  raise_kind(L, SWCL_TIMEOUT, "%s", message ? message : "the call " INTERRUPTED);
}

void begin_closing(lua_State *L) { watch(L, main_thread_of(L)); }

void begin_call(lua_State *L) {
  lua_State *main_thread = main_thread_of(L);
  library_was_called = true;
  if (watch(L, main_thread)) tell_coroutine(L, main_thread, NULL);
  label_call(L);
}

swcl_status end_call(swcl_status status) {
  swcl_set_interrupt(NULL, NULL);
  swcl_profile_unlabel();
  return status;
}

void raise_if_interrupted(lua_State *L, const swcl_error *error) {
  lua_State *main_thread = main_thread_of(L);
  run_hooks(L);
  if (L == main_thread || !is_interrupted(main_thread) || is_debugged(L, main_thread)) return;
  // What else has gone wrong must not be hidden; the next call raises the interruption.
  if (error && !strstr(error->message, INTERRUPTED)) return;
  tell_coroutine(L, main_thread, error && error->kind == SWCL_TIMEOUT ? error->message : NULL);
}
