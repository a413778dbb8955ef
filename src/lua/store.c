#include "binding.h"

#include <errno.h>
#include <fcntl.h>
#include <switchcl/store.h>
#include <sys/file.h>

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

// Takes an open file of Lua's. False if another holds the lock, which ends with its process however
// that dies. A file system that has no locks counts as free.
static int lock_file(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  if (!stream->closef) raise_misuse(L, "the file is closed");
  int descriptor = fileno(stream->f);
  fcntl(descriptor, F_SETFD, FD_CLOEXEC); // or a child would keep the lock
  lua_pushboolean(L, flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK);
  return 1;
}

const luaL_Reg store_functions[] = {
    {"lock_file", lock_file}, {"store", describe}, {"clear_cache", clear_cache}, {0}};
