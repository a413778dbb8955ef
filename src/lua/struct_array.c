// Arrays of structs, and arrays in shared virtual memory.
#include "struct.h"

#include <limits.h>
#include <string.h>

static swcl_struct_array *self_of(lua_State *L) { return check_object(L, 1, STRUCT_ARRAY, "self"); }

static lua_Integer length_of(lua_State *L) {
  return swcl_array_layout(swcl_struct_array_bytes(self_of(L)))->shape[0];
}

// ---- Methods of a device

static int create(lua_State *L, bool svm) {
  lua_settop(L, 3);
  check_object(L, 1, DEVICE, "self");
  check_object(L, 3, STRUCT_TYPE, "the type");
  bool listed = lua_istable(L, 2);
  lua_Integer count = listed ? (lua_Integer)lua_rawlen(L, 2) : check_integer(L, 2, "the length");
  for (lua_pushnil(L); listed && lua_next(L, 2); lua_pop(L, 1))
    if (!lua_isinteger(L, -2) || lua_tointeger(L, -2) < 1 || lua_tointeger(L, -2) > count)
      raise_misuse(L,
                   "values: the key %s is not in the list, which starts at index 1 and has no gap",
                   luaL_tolstring(L, -2, NULL));
  lua_settop(L, 3);
  weigh_device_memory(L);
  swcl_struct_array **array = push_object(L, STRUCT_ARRAY, 1);
  CHECK(L, swcl_struct_array_create(check_object(L, 1, DEVICE, "self"),
                                    check_object(L, 3, STRUCT_TYPE, "the type"), count, svm, array,
                                    &error));
  if (!listed) return 1;
  swcl_struct_value *value = push_scratch(L, 4, count, 1);
  for (lua_Integer i = 0; i < count; i++) {
    lua_rawgeti(L, 2, i + 1);
    pack_struct(L, 5, (size_t)i, NULL);
  }
  CHECK(L, swcl_struct_array_write(*array, 0, value, &error));
  close_scratch(L, 5);
  lua_pushvalue(L, 4);
  return 1;
}

static int new_structs(lua_State *L) { return create(L, false); }

static int new_svm(lua_State *L) {
  if (luaL_testudata(L, 3, STRUCT_TYPE)) return create(L, true);
  check_object(L, 1, DEVICE, "self");
  int64_t shape[SWCL_MAX_RANK];
  swcl_dtype dtype = check_dtype(L, 3);
  size_t rank = check_integers(L, 2, "the shape", shape, SWCL_MAX_RANK);
  swcl_array **array = push_array(L, 1);
  CHECK(L, swcl_array_create_svm(check_object(L, 1, DEVICE, "self"), dtype, rank, shape, array,
                                 &error));
  return 1;
}

// ---- Methods of arrays

static int push_address(lua_State *L, const swcl_array *array) {
  uint64_t address = swcl_array_address(array);
  if (!address) return lua_pushnil(L), 1;
  push_scalar(L, (swcl_scalar){.kind = SWCL_UNSIGNED, .integer = (int64_t)address});
  return 1;
}

static int array_address(lua_State *L) {
  return push_address(L, check_object(L, 1, ARRAY, "self"));
}

static int address(lua_State *L) { return push_address(L, swcl_struct_array_bytes(self_of(L))); }

// The index that is a method's first argument, from 0.
static lua_Integer chosen_index(lua_State *L) {
  return check_index(L, check_integer(L, 2, "the index"), 0, length_of(L));
}

// Pushes the owner, and then a value with those structs.
static void download(lua_State *L, lua_Integer first, lua_Integer count) {
  push_owner(L, 1);
  swcl_struct_value *value = push_scratch(L, 1, count, -1);
  CHECK(L, swcl_struct_array_read(self_of(L), first, value, &error));
}

static int get(lua_State *L) {
  if (lua_gettop(L) > 2) raise_misuse(L, "get takes one index, and gives the whole struct");
  download(L, chosen_index(L), 1);
  push_struct(L, -1, 0);
  close_scratch(L, -2);
  return 1;
}

static int to_table(lua_State *L) {
  lua_Integer length = length_of(L);
  if (length > INT_MAX) raise_kind(L, SWCL_MEMORY, "the array is too long for a table");
  download(L, 0, length);
  lua_createtable(L, (int)length, 0);
  for (lua_Integer i = 0; i < length; i++) {
    push_struct(L, -2, (size_t)i);
    lua_rawseti(L, -2, i + 1);
  }
  close_scratch(L, -2);
  return 1;
}

static int set(lua_State *L) {
  if (lua_gettop(L) > 3) raise_misuse(L, "set takes one index and one whole struct");
  lua_settop(L, 3);
  lua_Integer index = chosen_index(L);
  push_owner(L, 1);
  swcl_struct_value *value = push_scratch(L, 1, 1, 4);
  lua_pushvalue(L, 3);
  pack_struct(L, 5, 0, swcl_struct_describe(swcl_struct_value_type(value))->name);
  CHECK(L, swcl_struct_array_write(self_of(L), index, value, &error));
  close_scratch(L, 5);
  lua_pushvalue(L, 1);
  return 1;
}

static void *push_view(lua_State *L, const char *type) {
  self_of(L);
  push_owner(L, 1);
  return push_object(L, type, -1);
}

static int slice(lua_State *L) {
  if (lua_gettop(L) != 2) raise_misuse(L, "slice takes an index, or { first, last }");
  swcl_slice chosen = check_slice(L, 2, 0, length_of(L));
  if (chosen.count > 1 && chosen.step != 1)
    raise_misuse(L, "a slice of structs takes no step; slice a view of one field");
  swcl_struct_array **view = push_view(L, STRUCT_ARRAY);
  CHECK(L, swcl_struct_array_slice(self_of(L), chosen.first, chosen.count, view, &error));
  return 1;
}

static int field_view(lua_State *L) {
  const char *path = check_text(L, 2, "the name of a field");
  swcl_array **view = push_view(L, ARRAY);
  CHECK(L, swcl_struct_array_field(self_of(L), path, view, &error));
  return 1;
}

static int bytes_view(lua_State *L) {
  swcl_array **view = push_view(L, ARRAY);
  CHECK(L, swcl_array_view(swcl_struct_array_bytes(self_of(L)),
                           swcl_array_layout(swcl_struct_array_bytes(self_of(L))), view, &error));
  return 1;
}

static int length(lua_State *L) { return lua_pushinteger(L, length_of(L)), 1; }

static bool is_closed(lua_State *L) {
  const swcl_struct_array *array = *(swcl_struct_array **)luaL_checkudata(L, 1, STRUCT_ARRAY);
  return !array || swcl_device_is_closed(swcl_array_device(swcl_struct_array_bytes(array)));
}

static bool field(lua_State *L, const char *key) {
  if (strcmp(key, "closed") == 0)
    lua_pushboolean(L, is_closed(L));
  else if (strcmp(key, "type") == 0)
    push_type_of(L, 1);
  else
    return false;
  return true;
}

static int to_string(lua_State *L) {
  if (is_closed(L)) return lua_pushliteral(L, "array of structs (closed)"), 1;
  const swcl_struct_array *array = self_of(L);
  lua_pushfstring(L, "array of %I struct %s on %s", length_of(L),
                  swcl_struct_describe(swcl_struct_array_type(array))->name,
                  swcl_device_describe(swcl_array_device(swcl_struct_array_bytes(array)))->label);
  return 1;
}

static void release(void *array) { swcl_struct_array_release(array); }

static const luaL_Reg methods[] = {
    {"get", get},          {"set", set},          {"to_table", to_table}, {"slice", slice},
    {"field", field_view}, {"bytes", bytes_view}, {"address", address},   {0}};
static const luaL_Reg metamethods[] = {{"__len", length}, {"__tostring", to_string}, {0}};
static const object_type struct_array_type = {STRUCT_ARRAY, methods, metamethods, release, field};

void add_struct_arrays(lua_State *L) {
  register_type(L, &struct_array_type);
  add_methods(L, DEVICE, (const luaL_Reg[]){{"structs", new_structs}, {"svm", new_svm}, {0}});
  add_methods(L, ARRAY, (const luaL_Reg[]){{"address", array_address}, {0}});
}
