// Files of named arrays, as tables from names to arrays.
#include "binding.h"

#include <switchcl/archive.h>

#define ARCHIVE "switchcl.archive"

// Scripts never see an archive. This closes one that an error has left open.
static int close_archive(lua_State *L) {
  swcl_archive **place = lua_touserdata(L, 1);
  swcl_archive_close(*place);
  *place = NULL;
  return 0;
}

static swcl_archive **push_archive(lua_State *L, const char *path) {
  swcl_archive **place = push_object(L, ARCHIVE, 0);
  lua_toclose(L, -1);
  CHECK(L, swcl_archive_open(path, place, &error));
  return place;
}

// Returns the table on top of the stack, and the metadata.
static int finish(lua_State *L, swcl_archive **place) {
  const swcl_archive_note *note;
  lua_newtable(L);
  for (size_t i = 0; (note = swcl_archive_note_at(*place, i)); i++)
    SET(L, string, note->key, note->value);
  swcl_archive_close(*place);
  *place = NULL;
  return 2;
}

static int list_arrays(lua_State *L) {
  swcl_archive **place = push_archive(L, check_text(L, 1, "the path"));
  const swcl_archive_entry *entry;
  lua_newtable(L);
  for (size_t i = 0; (entry = swcl_archive_entry_at(*place, i)); i++) {
    lua_newtable(L);
    if (entry->problem) {
      SET(L, string, "problem", entry->problem);
    } else {
      SET(L, string, "dtype", swcl_dtype_name(entry->dtype));
      push_integers(L, entry->shape, entry->rank);
      lua_setfield(L, -2, "shape");
    }
    lua_setfield(L, -2, entry->name);
  }
  return finish(L, place);
}

// Adds an array to the table at index `arrays`.
static void load_one(lua_State *L, swcl_archive *archive, const char *name, int arrays) {
  swcl_array **array = push_array(L, 1);
  CHECK(L, swcl_archive_load(archive, name, check_object(L, 1, DEVICE, "self"), array, &error));
  lua_setfield(L, arrays, name);
}

static int load_arrays(lua_State *L) {
  enum { NAMES = 3, ARRAYS = 5 };
  check_object(L, 1, DEVICE, "self");
  lua_settop(L, NAMES);
  const char *path = check_text(L, 2, "the path");
  bool all = lua_isnil(L, NAMES);
  if (!all && !lua_istable(L, NAMES))
    raise_misuse(L, "the names must be a list, got %s", luaL_typename(L, NAMES));
  swcl_archive **place = push_archive(L, path);
  const swcl_archive_entry *entry;
  lua_newtable(L);
  for (size_t i = 0; all && (entry = swcl_archive_entry_at(*place, i)); i++)
    load_one(L, *place, entry->name, ARRAYS);
  for (lua_pushnil(L); !all && lua_next(L, NAMES); lua_pop(L, 1))
    load_one(L, *place, check_text(L, -1, "a name"), ARRAYS);
  lua_settop(L, ARRAYS);
  return finish(L, place);
}

// Pushes a list of a table's keys and values, which no finalizer can change, and then room for an
// item of `size` bytes for each pair.
static void *push_pairs(lua_State *L, int table, size_t size, size_t *count) {
  lua_newtable(L);
  *count = 0;
  for (lua_pushnil(L); lua_istable(L, table) && lua_next(L, table); ++*count) {
    lua_rawseti(L, -3, 2 * (lua_Integer)*count + 2);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, 2 * (lua_Integer)*count + 1);
  }
  if (!lua_istable(L, table)) lua_pop(L, 1);
  return lua_newuserdatauv(L, *count * size, 0);
}

static void push_pair(lua_State *L, int list, size_t index) {
  lua_rawgeti(L, list, 2 * (lua_Integer)index + 1);
  lua_rawgeti(L, list, 2 * (lua_Integer)index + 2);
}

// The arrays are fetched anew, since a finalizer may have closed one.
static swcl_status attempt_save(lua_State *L, int list, swcl_named_array *arrays, size_t count,
                                const swcl_archive_options *options, swcl_error *error) {
  for (size_t i = 0; i < count; i++, lua_pop(L, 2)) {
    push_pair(L, list, i);
    arrays[i].name = check_text(L, -2, "an array's name");
    arrays[i].array = check_object(L, -1, ARRAY, arrays[i].name);
  }
  return swcl_archive_save(lua_tostring(L, 1), arrays, count, options, error);
}

static int save_arrays(lua_State *L) {
  static const char *const known[] = {"format", "compress", "metadata", NULL};
  lua_settop(L, 3);
  check_text(L, 1, "the path");
  if (!lua_istable(L, 2))
    raise_misuse(L, "the arrays must be a table from names to arrays, got %s", luaL_typename(L, 2));
  check_options(L, 3, "the options of save_arrays", known);
  swcl_archive_options options = {.size = sizeof options, .format = string_option(L, 3, "format")};
  options.compress = flag_option(L, 3, "compress");
  push_option(L, 3, "metadata", LUA_TTABLE);
  swcl_archive_note *notes = push_pairs(L, lua_gettop(L), sizeof *notes, &options.note_count);
  for (size_t i = 0; i < options.note_count; i++, lua_pop(L, 2)) {
    push_pair(L, lua_gettop(L) - 1, i);
    notes[i].key = check_text(L, -2, "a key of the metadata");
    notes[i].value = check_text(L, -1, "a value of the metadata");
  }
  options.notes = notes;
  size_t count = 0;
  swcl_named_array *arrays = push_pairs(L, 2, sizeof *arrays, &count);
  int list = lua_gettop(L) - 1;
  CHECK(L, attempt_save(L, list, arrays, count, &options, &error));
  return 0;
}

void add_archives(lua_State *L) {
  luaL_newmetatable(L, ARCHIVE);
  luaL_setfuncs(L, (const luaL_Reg[]){{"__gc", close_archive}, {"__close", close_archive}, {0}}, 0);
  lua_pop(L, 1);
  add_methods(L, DEVICE, (const luaL_Reg[]){{"load_arrays", load_arrays}, {0}});
  luaL_setfuncs(
      L, (const luaL_Reg[]){{"list_arrays", list_arrays}, {"save_arrays", save_arrays}, {0}}, 0);
}
