#include "binding.h"

static swcl_event *self_of(lua_State *L) { return check_object(L, 1, EVENT, "self"); }

// dev:time(f, ...)
int time_function(lua_State *L) {
  swcl_device *device = check_object(L, 1, DEVICE, "self");
  if (!lua_isfunction(L, 2)) {
    if (lua_isnone(L, 2) || luaL_getmetafield(L, 2, "__call") == LUA_TNIL)
      raise_misuse(L, "time needs a function to call, got %s", luaL_typename(L, 2));
    lua_pop(L, 1);
  }
  swcl_event **event = push_object(L, EVENT, 1);
  lua_insert(L, 2);
  CHECK(L, swcl_event_begin(device, event, &error));
  if (lua_pcall(L, lua_gettop(L) - 3, 0, 0) != LUA_OK) {
    swcl_event_release(*event);
    *event = NULL;
    return lua_error(L);
  }
  CHECK(L, swcl_event_end(*event, &error));
  return 1;
}

static int seconds(lua_State *L) {
  double result = 0;
  CHECK(L, swcl_event_seconds(self_of(L), &result, &error));
  lua_pushnumber(L, result);
  return 1;
}

static int to_string(lua_State *L) {
  const swcl_event *event = *(swcl_event **)luaL_checkudata(L, 1, EVENT);
  lua_pushfstring(L, event ? "event (%p)" : "event (closed)", (const void *)event);
  return 1;
}

static void release(void *event) { swcl_event_release(event); }

static const luaL_Reg methods[] = {{"seconds", seconds}, {0}};
static const luaL_Reg metamethods[] = {{"__tostring", to_string}, {0}};
const object_type event_type = {EVENT, methods, metamethods, release, NULL};
