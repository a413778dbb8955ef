#include "binding.h"

#include <switchcl/npy.h>

static int load(lua_State *L) {
  check_object(L, 1, DEVICE, "self");
  const char *path = check_text(L, 2, "the path");
  if (lua_gettop(L) > 2)
    raise_misuse(L, "load takes only a path; for another type, cast the array");
  swcl_array **array = push_array(L, 1);
  CHECK(L, swcl_npy_load(check_object(L, 1, DEVICE, "self"), path, array, &error));
  return 1;
}

static int save(lua_State *L) {
  check_object(L, 1, ARRAY, "self");
  const char *path = check_text(L, 2, "the path");
  if (lua_gettop(L) > 2) raise_misuse(L, "save takes only a path");
  CHECK(L, swcl_npy_save(check_object(L, 1, ARRAY, "self"), path, &error));
  return 0;
}

void add_npy(lua_State *L) {
  add_methods(L, DEVICE, (const luaL_Reg[]){{"load", load}, {0}});
  add_methods(L, ARRAY, (const luaL_Reg[]){{"save", save}, {0}});
}
