#include "binding.h"
#include "system.h"

#include <errno.h>
#include <string.h>
#include <switchcl/store.h>

static int describe(lua_State *L) {
  swcl_store_info info;
  swcl_store_describe(&info);
  lua_newtable(L);
  SET(L, string, "cache", info.cache);
  SET(L, string, "data", info.data);
  SET(L, integer, "programs", (lua_Integer)info.programs);
  SET(L, integer, "program_bytes", (lua_Integer)info.program_bytes);
  SET(L, integer, "driver_bytes", (lua_Integer)info.driver_bytes);
  SET(L, integer, "limit", (lua_Integer)info.limit);
  return 1;
}

static int clear_cache(lua_State *L) {
  CHECK(L, swcl_cache_clear(&error));
  return 0;
}

static FILE *check_file(lua_State *L, int index) {
  FILE *file = to_stream(L, index);
  if (!file) raise_misuse(L, "the file is closed");
  return file;
}

// open_file(path, mode): what io.open gives, for a path in UTF-8.
static int open_file(lua_State *L) {
  const char *path = check_text(L, 1, "the path"), *mode = check_text(L, 2, "the mode");
  lua_getglobal(L, "io");
  lua_getfield(L, -1, "open");
  lua_pushstring(L, system_blank_file ? system_blank_file : path);
  lua_pushstring(L, mode);
  lua_call(L, 2, 2);
  if (!system_blank_file || lua_isnil(L, -2)) return 2;
  int problem = system_redirect(check_file(L, -2), path, mode);
  if (!problem) return 2;
  luaL_pushfail(L);
  lua_pushfstring(L, "%s: %s", path, strerror(problem));
  return 2;
}

// Takes an open file of Lua's.
static int lock_file(lua_State *L) {
  lua_pushboolean(L, system_lock_file(check_file(L, 1)));
  return 1;
}

// may_write(bytes, [file]): whether `ulimit -f` lets them go into a new file, or onto the end of an
// open one; else nil and the reason. Lua's own write would kill the process with SIGXFSZ.
static int may_write(lua_State *L) {
  size_t length = 0;
  luaL_checklstring(L, 1, &length);
  if (system_may_write(lua_isnoneornil(L, 2) ? NULL : check_file(L, 2), length)) {
    lua_pushboolean(L, true);
    return 1;
  }
  luaL_pushfail(L);
  lua_pushstring(L, strerror(EFBIG));
  return 2;
}

static int is_inconclusive(lua_State *L) {
  lua_pushboolean(L, swcl_is_inconclusive(luaL_checkstring(L, 1)));
  return 1;
}

const luaL_Reg store_functions[] = {{"open_file", open_file},
                                    {"lock_file", lock_file},
                                    {"may_write", may_write},
                                    {"store", describe},
                                    {"clear_cache", clear_cache},
                                    {"is_inconclusive", is_inconclusive},
                                    {0}};
