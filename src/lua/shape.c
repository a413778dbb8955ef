// Indices, slices and other shapes. Lua counts from 1, or back from -1, and includes both ends.
#include "binding.h"

static swcl_array *self_of(lua_State *L) { return check_object(L, 1, ARRAY, "self"); }

size_t check_axis(lua_State *L, int64_t axis, size_t rank) {
  if (axis == 0 || axis > (int64_t)rank || axis < -(int64_t)rank)
    raise_misuse(L, "there is no axis %I in %d dimensions", (lua_Integer)axis, (int)rank);
  return (size_t)(axis < 0 ? axis + (int64_t)rank : axis - 1);
}

static int64_t from_zero(int64_t index, int64_t size) {
  return index < 0 ? index + size : index - 1;
}

int64_t check_index(lua_State *L, int64_t index, size_t dimension, int64_t size) {
  int64_t at = from_zero(index, size);
  if (at < 0 || at >= size)
    raise_misuse(L, "the index %I is outside dimension %d, which has the size %I",
                 (lua_Integer)index, (int)dimension + 1, (lua_Integer)size);
  return at;
}

swcl_slice check_slice(lua_State *L, int index, size_t dimension, int64_t size) {
  if (!lua_istable(L, index))
    return (swcl_slice){check_index(L, check_integer(L, index, "an index"), dimension, size), 1, 0};
  int64_t given[3] = {0, 0, 1};
  bool has[3] = {false};
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
    if (key < 1 || key > 3)
      raise_misuse(L, "a slice is { first, last, step }, and has no other key");
    given[key - 1] = check_integer(L, -1, "a slice");
    has[key - 1] = true;
  }
  int64_t step = given[2], first = has[0] ? given[0] : step > 0 ? 1 : size;
  int64_t last = has[1] ? given[1] : step > 0 ? size : 1;
  if (step == 0) raise_misuse(L, "the step of a slice cannot be 0");
  if (step > 0 ? from_zero(first, size) > from_zero(last, size)
               : from_zero(first, size) < from_zero(last, size))
    return (swcl_slice){0, 0, 1};
  first = check_index(L, first, dimension, size);
  return (swcl_slice){first, (check_index(L, last, dimension, size) - first) / step + 1, step};
}

// Pushes the view that the values from index `first` to the top choose, and returns its rank.
static size_t push_slice(lua_State *L, int first) {
  swcl_layout layout = *swcl_array_layout(self_of(L));
  swcl_slice slices[SWCL_MAX_RANK];
  int count = lua_gettop(L) - first + 1;
  if (count > (int)layout.rank)
    raise_misuse(L, "%d indices are too many for %d dimensions", count, (int)layout.rank);
  for (int i = 0; i < count; i++) slices[i] = check_slice(L, first + i, (size_t)i, layout.shape[i]);
  swcl_array **view = push_sibling(L, 1);
  CHECK(L, swcl_array_slice(self_of(L), slices, (size_t)count, view, &error));
  return swcl_array_layout(*view)->rank;
}

// Pushes the indices that the key at index 2 stands for: itself, or its items.
static void push_key(lua_State *L) {
  if (lua_type(L, 2) == LUA_TSTRING)
    raise_misuse(L, "the field %s cannot be set", lua_tostring(L, 2));
  if (!lua_istable(L, 2)) {
    lua_pushvalue(L, 2);
    return;
  }
  lua_Integer count = 0;
  for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1))
    if (++count > SWCL_MAX_RANK)
      raise_misuse(L, "an array takes at most %d indices", SWCL_MAX_RANK);
  luaL_checkstack(L, SWCL_MAX_RANK + LUA_MINSTACK, NULL);
  for (lua_Integer i = 1; i <= count; i++) lua_rawgeti(L, 2, i);
}

static int slice(lua_State *L) { return push_slice(L, 2), 1; }

static int get(lua_State *L) {
  if (push_slice(L, 2) == 0) push_element(L, lua_gettop(L));
  return 1;
}

int index_array(lua_State *L) {
  lua_settop(L, 2);
  push_key(L);
  lua_remove(L, 2);
  return get(L);
}

static int set(lua_State *L) {
  self_of(L);
  if (lua_gettop(L) < 2) raise_misuse(L, "set takes the indices, and then the value");
  lua_insert(L, 2);
  push_slice(L, 3);
  assign_value(L, lua_gettop(L), 2);
  lua_settop(L, 1);
  return 1;
}

int assign_indexed(lua_State *L) {
  lua_settop(L, 3);
  push_key(L);
  lua_remove(L, 2);
  lua_rotate(L, 2, -1);
  return set(L);
}

static int swap_last(lua_State *L) {
  if (lua_gettop(L) > 1) raise_misuse(L, "t takes no axes; transpose takes a list of them");
  swcl_array **view = push_sibling(L, 1);
  CHECK(L, swcl_array_transpose(self_of(L), view, &error));
  return 1;
}

static int transpose(lua_State *L) {
  if (lua_gettop(L) > 2) raise_misuse(L, "transpose takes one list of axes");
  size_t rank = swcl_array_layout(self_of(L))->rank, count = rank, order[SWCL_MAX_RANK];
  int64_t axes[SWCL_MAX_RANK] = {-1, -2, -3, -4, -5, -6, -7, -8};
  if (!lua_isnoneornil(L, 2)) count = check_integers(L, 2, "the order", axes, SWCL_MAX_RANK);
  for (size_t i = 0; i < count; i++) order[i] = check_axis(L, axes[i], rank);
  swcl_array **view = push_sibling(L, 1);
  CHECK(L, swcl_array_permute(self_of(L), order, count, view, &error));
  return 1;
}

static int reshape(lua_State *L) {
  if (lua_gettop(L) > 2) raise_misuse(L, "reshape takes one list of sizes");
  int64_t shape[SWCL_MAX_RANK];
  size_t rank = check_integers(L, 2, "the shape", shape, SWCL_MAX_RANK);
  swcl_array **result = push_sibling(L, 1);
  CHECK(L, swcl_array_reshape(self_of(L), rank, shape, result, &error));
  return 1;
}

static int view(lua_State *L) {
  lua_settop(L, 2);
  check_options(L, 2, "the layout of a view", (const char *[]){"shape", "strides", "offset", NULL});
  swcl_layout layout = *swcl_array_layout(self_of(L));
  if (!push_option(L, 2, "shape", LUA_TNONE) || !push_option(L, 2, "strides", LUA_TNONE))
    raise_misuse(L, "a view needs a shape and strides");
  layout.rank = check_integers(L, 3, "shape", layout.shape, SWCL_MAX_RANK);
  if (check_integers(L, 4, "strides", layout.strides, SWCL_MAX_RANK) != layout.rank)
    raise_misuse(L, "a view needs one stride for each dimension of its shape");
  if (push_option(L, 2, "offset", LUA_TNUMBER) &&
      __builtin_add_overflow(layout.offset, check_integer(L, -1, "offset"), &layout.offset))
    raise_misuse(L, "the offset of the view overflows");
  swcl_array **result = push_sibling(L, 1);
  CHECK(L, swcl_array_view(self_of(L), &layout, result, &error));
  return 1;
}

// Fills `arrays` from the list at index 1, which keeps them alive.
static const swcl_array **listed(lua_State *L, const swcl_array **arrays, size_t count) {
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    arrays[i] = check_object(L, -1, ARRAY, "an item to concatenate");
    lua_pop(L, 1);
  }
  return arrays;
}

static int concatenate(lua_State *L) {
  size_t count = lua_istable(L, 1) ? lua_rawlen(L, 1) : 0;
  if (count == 0) raise_misuse(L, "concatenate takes a list of one or more arrays");
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
    if (lua_isinteger(L, -2) && (size_t)lua_tointeger(L, -2) - 1 >= count)
      raise_misuse(L, "the list of arrays must start at index 1, and have no gap");
  int64_t given = lua_isnoneornil(L, 2) ? 1 : check_integer(L, 2, "the axis");
  const swcl_array **arrays = lua_newuserdatauv(L, count * sizeof(void *), 0);
  size_t axis = check_axis(L, given, swcl_array_layout(listed(L, arrays, count)[0])->rank);
  lua_rawgeti(L, 1, 1);
  swcl_array **result = push_sibling(L, -1);
  CHECK(L, swcl_array_concatenate(listed(L, arrays, count), count, axis, result, &error));
  return 1;
}

void add_shapes(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"slice", slice},         {"get", get},         {"set", set},   {"t", swap_last},
      {"transpose", transpose}, {"reshape", reshape}, {"view", view}, {0}};
  add_methods(L, ARRAY, methods);
  SET(L, cfunction, "concatenate", concatenate);
}
