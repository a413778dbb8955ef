// What cl.gemm and cl.blas share.
#pragma once

#include "binding.h"

// Fills and returns `factor`, or returns NULL if the option is absent.
static inline const swcl_scalar *factor_option(lua_State *L, int index, const char *name,
                                               swcl_scalar *factor) {
  if (!push_option(L, index, name, LUA_TNONE)) return NULL;
  *factor = check_scalar(L, -1, name);
  return factor;
}

static inline bool flag_option(lua_State *L, int index, const char *name) {
  return push_option(L, index, name, LUA_TBOOLEAN) && lua_toboolean(L, -1);
}
