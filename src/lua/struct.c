#include "binding.h"

void add_structs(lua_State *L) { (void)L; }
