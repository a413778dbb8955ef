#include "binding.h"

#include <string.h>
#include <switchcl/remote.h>

#define SURVEY "switchcl.survey"

// Leaves the strings on the stack, in a table.
static const char *const *read_env(lua_State *L, int index) {
  if (!push_option(L, index, "env", LUA_TTABLE)) return NULL;
  int env = lua_gettop(L), count = 0;
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, env); lua_pop(L, 1)) {
    const char *name = check_text(L, -2, "a name in env");
    if (strchr(name, '=')) raise_misuse(L, "env: '%s' cannot be the name of a variable", name);
    if (lua_isinteger(L, -1))
      lua_pushfstring(L, "%s=%I", name, lua_tointeger(L, -1));
    else
      lua_pushfstring(L, "%s=%s", name, check_text(L, -1, "a value in env"));
    lua_rawseti(L, env + 1, ++count);
  }
  const char **settings = lua_newuserdatauv(L, ((size_t)count + 1) * sizeof *settings, 0);
  for (int i = 0; i <= count; i++) {
    lua_rawgeti(L, env + 1, i + 1);
    settings[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  return settings;
}

void read_runtime_options(lua_State *L, int index, swcl_runtime_options *options) {
  options->isolate = !push_option(L, index, "isolate", LUA_TBOOLEAN) || lua_toboolean(L, -1);
  options->timeout = timeout_option(L, index);
  options->env = read_env(L, index);
}

void push_device_info(lua_State *L, const swcl_device_info *info) {
  lua_newtable(L);
#define TEXT(field) SET(L, string, #field, info->field)
#define NUMBER(field) SET(L, integer, #field, (lua_Integer)info->field)
#define FLAG(field) SET(L, boolean, #field, info->field)
  TEXT(name), TEXT(vendor), TEXT(version), TEXT(driver), TEXT(platform), TEXT(type);
  NUMBER(global_memory), NUMBER(local_memory), NUMBER(max_allocation), NUMBER(max_group_size);
  NUMBER(compute_units), NUMBER(clock_mhz), NUMBER(vector_width), NUMBER(compute_capability);
  FLAG(fp64), FLAG(fp16), FLAG(unified_memory), FLAG(has_timer);
  const size_t *shape = info->max_group_shape;
  push_integers(L, (int64_t[]){(int64_t)shape[0], (int64_t)shape[1], (int64_t)shape[2]}, 3);
  lua_setfield(L, -2, "max_group_shape");
  lua_newtable(L);
  for (const char *name = info->extensions; *(name += strspn(name, " "));
       name += strcspn(name, " ")) {
    lua_pushlstring(L, name, strcspn(name, " "));
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
  }
  lua_setfield(L, -2, "extensions");
}

static void push_runtime(lua_State *L, const swcl_runtime_info *runtime) {
  lua_newtable(L);
  SET(L, string, "name", runtime->name);
  SET(L, string, "path", runtime->path);
  SET(L, string, "origin", runtime->origin);
  SET(L, string, "reason", runtime->reason);
  SET(L, boolean, "ok", !runtime->reason);
  lua_newtable(L);
  for (size_t i = 0; i < runtime->device_count; i++) {
    push_device_info(L, &runtime->devices[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "devices");
}

static int free_survey(lua_State *L) {
  swcl_survey_free(*(swcl_survey **)lua_touserdata(L, 1));
  return 0;
}

static int list_runtimes(lua_State *L) {
  lua_settop(L, 1);
  check_options(L, 1, "the options of runtimes",
                (const char *[]){"remote", "timeout", "env", NULL});
  const char *remote = string_option(L, 1, "remote");
  swcl_runtime_options options;
  read_runtime_options(L, 1, &options);
  luaL_newmetatable(L, SURVEY);
  SET(L, cfunction, "__gc", free_survey);
  swcl_survey **survey = push_object(L, SURVEY, 0);
  swcl_remote_options far = {sizeof far, remote, NULL, options.timeout, options.env};
  CHECK(L, remote ? swcl_survey_take_remote(&far, survey, &error)
                  : swcl_survey_take(&options, survey, &error));
  lua_newtable(L);
  for (size_t i = 0; i < (*survey)->count; i++) {
    push_runtime(L, &(*survey)->runtimes[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int now(lua_State *L) {
  lua_pushnumber(L, swcl_now());
  return 1;
}

const luaL_Reg runtime_functions[] = {{"runtimes", list_runtimes}, {"now", now}, {0}};
