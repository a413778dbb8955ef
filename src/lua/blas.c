#include "binding.h"

void add_blas(lua_State *L) { (void)L; }
