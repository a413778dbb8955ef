#include "binding.h"

#include <stdarg.h>
#include <stdlib.h>

// The stand-alone interpreter's SIGINT handler sets this hook on the main thread, to raise
// "interrupted!" at the next chance. No handler of ours is needed to see it.
static bool is_interrupted(void *main_thread) {
  const int mask = LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT;
  return (lua_gethookmask(main_thread) & mask) == mask && lua_gethookcount(main_thread) == 1;
}

static lua_State *main_thread_of(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  lua_State *main_thread = lua_tothread(L, -1);
  lua_pop(L, 1);
  return main_thread;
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
  if (L != main_thread && !lua_gethook(main_thread)) lua_sethook(main_thread, hook, mask, 1);
  return false;
}

void begin_call(lua_State *L) {
  lua_State *main_thread = main_thread_of(L);
  bool debugged = is_interrupted(main_thread) && is_debugged(L, main_thread);
  swcl_set_interrupt(debugged ? NULL : is_interrupted, main_thread);
}

swcl_status end_call(swcl_status status) {
  swcl_set_interrupt(NULL, NULL);
  return status;
}

// A pending "interrupted!" is raised here, inside the caller's pcall, instead of just after it.
static void push_message(lua_State *L, const swcl_error *error) {
  run_hooks(L);
  lua_pushfstring(L, "switchcl: %s: %s", swcl_status_name(error->kind), error->message);
}

void raise_error(lua_State *L, const swcl_error *error) {
  push_message(L, error);
  lua_error(L);
  abort(); // not reached; lua_error is not declared so
}

void raise_kind(lua_State *L, swcl_status kind, const char *format, ...) {
  end_call(kind); // the arguments of a CALL may raise
  va_list arguments;
  va_start(arguments, format);
  lua_pushfstring(L, "switchcl: %s: ", swcl_status_name(kind));
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  lua_concat(L, 2);
  lua_error(L);
  abort();
}

int return_failure(lua_State *L, const swcl_error *error) {
  if (error->kind == SWCL_ARGUMENT || error->kind == SWCL_CLOSED) raise_error(L, error);
  luaL_pushfail(L);
  push_message(L, error);
  lua_pushstring(L, swcl_status_name(error->kind));
  return 3;
}
