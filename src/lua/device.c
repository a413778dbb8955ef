// A device's userdata keeps its pointer when it is closed, so that it can still say what it was.
#include "binding.h"

#include <string.h>
#include <switchcl/remote.h>
#include <switchcl/struct.h>

static swcl_device *self_of(lua_State *L) { return check_object(L, 1, DEVICE, "self"); }

static int open_device(lua_State *L) {
  lua_settop(L, 1);
  const char *wanted, *remote = NULL;
  if (lua_type(L, 1) == LUA_TSTRING) {
    wanted = check_text(L, 1, "the runtime");
  } else {
    check_options(
        L, 1, "the options of open",
        (const char *[]){"runtime", "remote", "device", "isolate", "timeout", "env", NULL});
    wanted = string_option(L, 1, "runtime");
    remote = string_option(L, 1, "remote");
  }
  lua_Integer number = 0;
  if (push_option(L, 1, "device", LUA_TNUMBER) && (number = check_integer(L, -1, "device")) < 1)
    raise_misuse(L, "device counts from 1, got %I", number);
  swcl_runtime_options options;
  read_runtime_options(L, 1, &options);
  if (remote && !options.isolate) raise_misuse(L, "a remote device is always isolated");
  swcl_remote_options far = {sizeof far, remote, wanted, options.timeout, options.env};
  // A device that was dropped holds processes, which the collector cannot see the weight of.
  if (is_collecting(L)) lua_gc(L, LUA_GCCOLLECT, 0);
  swcl_device **device = push_object(L, DEVICE, 0);
  swcl_error error;
  if (CALL(L, remote
                  ? swcl_device_open_remote(&far, (size_t)number, device, &error)
                  : swcl_device_open(wanted, (size_t)number, &options, device, &error)) == SWCL_OK)
    return 1;
  return return_failure(L, &error);
}

static int finish(lua_State *L) {
  CHECK(L, swcl_device_finish(self_of(L), &error));
  return 0;
}

static int close_device(lua_State *L) {
  begin_closing(L);
  swcl_device_close(self_of(L));
  end_call(SWCL_OK);
  return 0;
}

static int output(lua_State *L) {
  char text[4096];
  swcl_device_output(self_of(L), text, sizeof text);
  lua_pushstring(L, text);
  return 1;
}

static int verdict(lua_State *L) {
  swcl_verdict found = swcl_device_verdict(self_of(L), check_text(L, 2, "the probe"));
  if (found == SWCL_NOT_PROBED)
    lua_pushnil(L);
  else
    lua_pushboolean(L, found == SWCL_PASSED);
  return 1;
}

static int set_verdict(lua_State *L) {
  const char *detail = lua_isnoneornil(L, 4) ? "" : check_text(L, 4, "the detail");
  CHECK(L, swcl_device_set_verdict(self_of(L), check_text(L, 2, "the probe"), lua_toboolean(L, 3),
                                   detail, &error));
  return 0;
}

static void push_env(lua_State *L, const char *const *env) {
  lua_newtable(L);
  for (; env && *env; env++) {
    size_t length = strcspn(*env, "=");
    lua_pushlstring(L, *env, length);
    lua_pushstring(L, *env + length + 1);
    lua_rawset(L, -3);
  }
}

static void push_properties(lua_State *L, const swcl_device_description *about) {
  push_device_info(L, &about->info);
  SET(L, string, "runtime", about->runtime);
  SET(L, string, "path", about->path);
  SET(L, integer, "number", (lua_Integer)about->number);
  SET(L, boolean, "isolated", about->options.isolate);
  if (about->options.timeout > 0) SET(L, number, "timeout", about->options.timeout);
  push_env(L, about->options.env);
  lua_setfield(L, -2, "env");
}

// The properties that never change are made once, and kept as the user value.
static bool field(lua_State *L, const char *key) {
  swcl_device *device = self_of(L);
  if (strcmp(key, "closed") == 0) {
    lua_pushboolean(L, swcl_device_is_closed(device));
    return true;
  }
  if (strcmp(key, "has_svm") == 0) {
    begin_call(L);
    lua_pushboolean(L, swcl_device_has_svm(self_of(L)));
    end_call(SWCL_OK);
    raise_if_interrupted(L, NULL);
    return true;
  }
  if (strcmp(key, "worker") == 0) {
    long process = swcl_device_process(device);
    lua_pushinteger(L, process);
    return process != 0;
  }
  if (lua_getiuservalue(L, 1, 1) == LUA_TNIL) {
    push_properties(L, swcl_device_describe(device));
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, 1);
  }
  lua_getfield(L, -1, key);
  return true;
}

static int to_string(lua_State *L) {
  const swcl_device *device = self_of(L);
  lua_pushfstring(L, "%s%s", swcl_device_describe(device)->label,
                  swcl_device_is_closed(device) ? ", closed" : "");
  return 1;
}

static void release(void *device) { swcl_device_release(device); }

static const luaL_Reg methods[] = {{"finish", finish},           {"close", close_device},
                                   {"build", build_program},     {"time", time_function},
                                   {"output", output},           {"verdict", verdict},
                                   {"set_verdict", set_verdict}, {"handles", device_handles},
                                   {"wrap", wrap_buffer},        {0}};
static const luaL_Reg metamethods[] = {{"__close", close_device}, {"__tostring", to_string}, {0}};
const object_type device_type = {DEVICE, methods, metamethods, release, field};
const luaL_Reg device_functions[] = {{"open", open_device}, {0}};
