#pragma once

#include <lua.h>

// plain_calls(context, device) returns the bytes that its calls have made, or raises the first
// failure.
int inject_plain_calls(lua_State *L);
