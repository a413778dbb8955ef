// cl.profile and its reports.
#include "binding.h"

#include <string.h>
#include <switchcl/profile.h>

#define PROFILE "switchcl.profile"

static swcl_profile *self_of(lua_State *L) { return check_object(L, 1, PROFILE, "self"); }

// cl.profile(f, ...)
static int profile(lua_State *L) {
  check_callable(L, 1, "profile");
  swcl_profile **report = push_object(L, PROFILE, 0);
  lua_insert(L, 1);
  CHECK(L, swcl_profile_begin(report, &error));
  if (lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0) != LUA_OK) {
    swcl_profile_release(*report);
    *report = NULL;
    return lua_error(L);
  }
  // Not CHECK, which may raise first: the recording would then go on until a collection.
  swcl_error error;
  int results = lua_gettop(L);
  if (lua_checkstack(L, LUA_MINSTACK)) begin_closing(L);
  if (end_call(swcl_profile_end(*report, &error)) != SWCL_OK) raise_error(L, &error);
  return results;
}

static int save(lua_State *L) {
  const char *path = check_text(L, 2, "the path");
  CHECK(L, swcl_profile_save(self_of(L), path, &error));
  return 0;
}

static int profile_children(lua_State *L) {
  const char *path = check_text(L, 1, "the path");
  CHECK(L, swcl_profile_children(path, &error));
  return 0;
}

// The profile is fetched anew for each string, since a finalizer may have closed it.
static void push_row(lua_State *L, size_t index) {
  lua_createtable(L, 0, 10);
#define ROW swcl_profile_row_at(self_of(L), index)
  SET(L, string, "kind", ROW->kind);
  SET(L, string, "name", ROW->name);
  if (*ROW->operation) SET(L, string, "operation", ROW->operation);
  if (*ROW->file) SET(L, string, "file", ROW->file);
  if (ROW->line) SET(L, integer, "line", ROW->line);
  SET(L, integer, "calls", (lua_Integer)ROW->calls);
  SET(L, integer, "bytes", (lua_Integer)ROW->bytes);
  SET(L, number, "seconds", ROW->seconds);
  SET(L, number, "device_seconds", ROW->device_seconds);
  SET(L, number, "host_seconds", ROW->host_seconds);
#undef ROW
}

static void push_totals(lua_State *L) {
  swcl_profile_totals totals = *swcl_profile_describe(self_of(L));
  lua_createtable(L, 0, 8);
  SET(L, number, "seconds", totals.seconds);
  SET(L, number, "device_seconds", totals.device_seconds);
  SET(L, number, "compile_seconds", totals.compile_seconds);
  SET(L, number, "wait_seconds", totals.wait_seconds);
  SET(L, integer, "uploaded", (lua_Integer)totals.uploaded);
  SET(L, integer, "downloaded", (lua_Integer)totals.downloaded);
  SET(L, integer, "untimed", (lua_Integer)totals.untimed);
  SET(L, integer, "dropped", (lua_Integer)totals.dropped);
}

static bool field(lua_State *L, const char *key) {
  if (strcmp(key, "totals") == 0) return push_totals(L), true;
  if (strcmp(key, "rows") != 0) return false;
  lua_newtable(L);
  for (size_t i = 0; swcl_profile_row_at(self_of(L), i); i++) {
    push_row(L, i);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return true;
}

static int to_string(lua_State *L) {
  const swcl_profile *report = *(swcl_profile **)luaL_checkudata(L, 1, PROFILE);
  lua_pushstring(L, report ? swcl_profile_table(report) : "profile (closed)");
  return 1;
}

static void release(void *report) { swcl_profile_release(report); }

void add_profiles(lua_State *L) {
  static const luaL_Reg methods[] = {{"save", save}, {0}};
  static const luaL_Reg metamethods[] = {{"__tostring", to_string}, {0}};
  static const object_type type = {PROFILE, methods, metamethods, release, field};
  register_type(L, &type);
  SET(L, cfunction, "run_profiled", profile);
  SET(L, cfunction, "profile_children", profile_children);
  SET(L, cfunction, "note_own_files", note_own_files);
}
