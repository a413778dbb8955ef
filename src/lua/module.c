// switchcl.core. Scripts use it through lua/switchcl/init.lua; lua/meta/core.lua declares its
// types.
#include "binding.h"

#include <string.h>

SWCL_API int luaopen_switchcl_core(lua_State *L);

int luaopen_switchcl_core(lua_State *L) {
  const object_type *const types[] = {&device_type, &array_type, &program_type, &kernel_type,
                                      &event_type};
  const luaL_Reg *const functions[] = {runtime_functions, gemm_functions,    store_functions,
                                       record_functions,  compare_functions, crew_functions,
                                       embed_functions};
  luaL_checkversion(L);
  lua_newtable(L);
  for (size_t i = 0; i < sizeof functions / sizeof(void *); i++) luaL_setfuncs(L, functions[i], 0);
  SET(L, string, "version", SWCL_VERSION);
  for (size_t i = 0; i < sizeof types / sizeof(void *); i++) {
    register_type(L, types[i]);
    if (types[i] == &device_type) {
      lua_getfield(L, -1, "methods");
      luaL_setfuncs(L, array_constructors, 0);
      lua_pop(L, 1);
    }
    lua_setfield(L, -2, strchr(types[i]->name, '.') + 1);
  }
  return 1;
}
