// Tells a profile the script's line.
#include "binding.h"

#include <string.h>
#include <switchcl/profile.h>

// In the registry: how the names of the module's own Lua files begin.
static const char own_files_key = 0;

int note_own_files(lua_State *L) {
  lua_Debug caller;
  if (!lua_getstack(L, 1, &caller) || !lua_getinfo(L, "S", &caller)) return 0;
  const char *own = strstr(caller.source, "switchcl"), *later;
  if (!own || caller.source[0] != '@') return 0;
  while ((later = strstr(own + 1, "switchcl"))) own = later;
  lua_pushlstring(L, caller.source, (size_t)(own - caller.source) + strlen("switchcl/"));
  lua_rawsetp(L, LUA_REGISTRYINDEX, &own_files_key);
  return 0;
}

// compat.lua loads a chunk under that name.
static bool is_own(const char *source, const char *folder, size_t length) {
  return strcmp(source, "=switchcl") == 0 || (folder && strncmp(source, folder, length) == 0);
}

// Lua also has names such as "?" and "integer index". Those listed only call what they are given.
static bool names_an_operation(const char *name) {
  static const char *const others[] = {"pcall", "xpcall", "profile", "run", "time"};
  for (size_t i = 0; name && i < sizeof others / sizeof *others; i++)
    if (strcmp(name, others[i]) == 0) return false;
  return name && !strpbrk(name, " ?");
}

// The line is that of the innermost function that is the script's own, and the name is what that
// calls the function beneath it. Nothing here allocates, so no finalizer can close an object.
void label_call(lua_State *L) {
  if (!swcl_profile_is_recording() || !lua_checkstack(L, 1)) return;
  size_t length = 0;
  lua_rawgetp(L, LUA_REGISTRYINDEX, &own_files_key);
  const char *own = lua_tolstring(L, -1, &length), *name = NULL, *file = NULL;
  lua_pop(L, 1);
  lua_Debug frame;
  for (int level = 0; !file && lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sln", &frame);
    if (frame.currentline > 0 && !is_own(frame.source, own, length))
      file = frame.source[0] == '@' ? frame.source + 1 : frame.short_src;
    else
      name = names_an_operation(frame.name) ? frame.name : NULL;
  }
  if (name && strncmp(name, "__", 2) == 0) name += 2; // as Lua 5.4 names a metamethod
  swcl_profile_label(name, false, file, file ? frame.currentline : 0);
}
