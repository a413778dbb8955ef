#include "binding.h"

void add_npy(lua_State *L) { (void)L; }
