#include "binding.h"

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

const luaL_Reg store_functions[] = {{"store", describe}, {"clear_cache", clear_cache}, {0}};
