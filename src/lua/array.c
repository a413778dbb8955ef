#include "binding.h"

#include <string.h>

static swcl_array *self_of(lua_State *L) { return check_object(L, 1, ARRAY, "self"); }

// Lua sees an array as a few bytes, and its generational mode would not collect an old one for any
// number of steps. So a full collection runs whenever device memory has grown by what was alive
// after the last one (up to 1 GiB), plus Lua's own heap, which is what a collection costs.
static void weigh_device_memory(lua_State *L) {
  static const char key = 0;
  const lua_Integer least = 32 << 20, most = 1 << 30;
  lua_Integer in_use = (lua_Integer)swcl_memory_in_use();
  lua_rawgetp(L, LUA_REGISTRYINDEX, &key);
  lua_Integer alive = lua_tointeger(L, -1);
  lua_pop(L, 1);
  if (in_use >= alive) {
    if (in_use - alive <= least || lua_gc(L, LUA_GCISRUNNING) != 1) return;
    lua_Integer heap = (lua_Integer)lua_gc(L, LUA_GCCOUNT) * 1024;
    if (in_use - alive <= least + (alive < most ? alive : most) + heap) return;
    lua_gc(L, LUA_GCCOLLECT);
  }
  lua_pushinteger(L, (lua_Integer)swcl_memory_in_use());
  lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
}

swcl_array **push_array(lua_State *L, int device) {
  weigh_device_memory(L);
  return push_object(L, ARRAY, device);
}

static size_t size_in_bytes(lua_State *L, const swcl_layout *layout) {
  size_t bytes = 0;
  CHECK(L, swcl_shape_bytes(layout->dtype, layout->rank, layout->shape, &bytes, &error));
  return bytes;
}

// ---- Methods of a device, which is at index 1

static swcl_array *create(lua_State *L, const swcl_layout *layout) {
  swcl_array **array = push_array(L, 1);
  CHECK(L, swcl_array_create(check_object(L, 1, DEVICE, "self"), layout->dtype, layout->rank,
                             layout->shape, array, &error));
  return *array;
}

// From a shape at `index` and a type after it.
static swcl_array *create_shaped(lua_State *L, int index) {
  check_object(L, 1, DEVICE, "self");
  swcl_layout layout = {.dtype = check_dtype(L, index + 1)};
  layout.rank = check_integers(L, index, "the shape", layout.shape, SWCL_MAX_RANK);
  return create(L, &layout);
}

static int new_empty(lua_State *L) { return create_shaped(L, 2), 1; }

static int new_zeros(lua_State *L) {
  swcl_array *array = create_shaped(L, 2);
  CHECK(L, swcl_array_fill(array, &(swcl_scalar){0}, &error));
  return 1;
}

static int new_random(lua_State *L) {
  uint64_t seed = (uint64_t)check_integer(L, 4, "the seed");
  swcl_array *array = create_shaped(L, 2);
  CHECK(L, swcl_array_randomize(array, seed, &error));
  return 1;
}

static const char *check_bytes(lua_State *L, int index, size_t *length) {
  if (lua_type(L, index) != LUA_TSTRING)
    raise_misuse(L, "the bytes must be a string, got %s", luaL_typename(L, index));
  return lua_tolstring(L, index, length);
}

static int new_from_bytes(lua_State *L) {
  size_t length;
  const char *bytes = check_bytes(L, 2, &length);
  swcl_array *array = create_shaped(L, 3);
  CHECK(L, swcl_array_write(array, bytes, length, &error));
  return 1;
}

static int new_from_table(lua_State *L) {
  check_object(L, 1, DEVICE, "self");
  lua_settop(L, 3);
  swcl_layout layout = {.dtype = check_dtype(L, 3)};
  size_t length = 0;
  const void *bytes = pack_nested(L, 2, &layout, &length);
  swcl_array *array = create(L, &layout);
  CHECK(L, swcl_array_write(array, bytes, length, &error));
  return 1;
}

const luaL_Reg array_constructors[] = {{"empty", new_empty},      {"zeros", new_zeros},
                                       {"random", new_random},    {"from_bytes", new_from_bytes},
                                       {"array", new_from_table}, {0}};

// ---- Methods of an array

static swcl_array **push_sibling(lua_State *L) {
  self_of(L);
  push_owner(L, 1);
  return push_array(L, -1);
}

static int transpose(lua_State *L) {
  swcl_array **view = push_sibling(L);
  CHECK(L, swcl_array_transpose(self_of(L), view, &error));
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
  swcl_array **result = push_sibling(L);
  CHECK(L, swcl_array_view(self_of(L), &layout, result, &error));
  return 1;
}

static int copy_to(lua_State *L) {
  check_object(L, 2, DEVICE, "the destination");
  swcl_array **copy = push_array(L, 2);
  CHECK(L,
        swcl_array_copy(self_of(L), check_object(L, 2, DEVICE, "the destination"), copy, &error));
  return 1;
}

static int copy(lua_State *L) {
  self_of(L);
  lua_settop(L, 1);
  push_owner(L, 1);
  return copy_to(L);
}

static int assign(lua_State *L) {
  lua_settop(L, 2);
  swcl_scalar value;
  size_t length;
  const char *bytes = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : NULL;
  if (bytes)
    CHECK(L, swcl_array_write(self_of(L), bytes, length, &error));
  else if (to_scalar(L, 2, &value))
    CHECK(L, swcl_array_fill(self_of(L), &value, &error));
  else
    CHECK(L, swcl_array_assign(self_of(L), check_object(L, 2, ARRAY, "the source"), &error));
  lua_settop(L, 1);
  return 1;
}

// Pushes a userdata with the elements.
static const char *download(lua_State *L, size_t *length) {
  *length = size_in_bytes(L, swcl_array_layout(self_of(L)));
  char *bytes = lua_newuserdatauv(L, *length, 0);
  CHECK(L, swcl_array_read(self_of(L), bytes, *length, &error));
  return bytes;
}

static int to_bytes(lua_State *L) {
  size_t length;
  const char *bytes = download(L, &length);
  lua_pushlstring(L, bytes, length);
  return 1;
}

static int to_table(lua_State *L) {
  size_t length;
  swcl_layout layout = *swcl_array_layout(self_of(L));
  push_nested(L, &layout, download(L, &length));
  return 1;
}

static bool field(lua_State *L, const char *key) {
  if (strcmp(key, "closed") == 0) {
    const swcl_array *array = *(swcl_array **)lua_touserdata(L, 1);
    lua_pushboolean(L, !array || swcl_device_is_closed(swcl_array_device(array)));
    return true;
  }
  swcl_layout layout = *swcl_array_layout(self_of(L));
  if (strcmp(key, "shape") == 0)
    push_integers(L, layout.shape, layout.rank);
  else if (strcmp(key, "strides") == 0)
    push_integers(L, layout.strides, layout.rank);
  else if (strcmp(key, "dtype") == 0)
    lua_pushstring(L, swcl_dtype_name(layout.dtype));
  else if (strcmp(key, "size") == 0)
    lua_pushinteger(L, (lua_Integer)(size_in_bytes(L, &layout) / swcl_dtype_size(layout.dtype)));
  else
    return false;
  return true;
}

static void release(void *array) { swcl_array_release(array); }

static const luaL_Reg methods[] = {
    {"t", transpose},       {"view", view},           {"to", copy_to},
    {"copy", copy},         {"assign", assign},       {"to_bytes", to_bytes},
    {"to_table", to_table}, {"handle", array_handle}, {0}};
static const luaL_Reg metamethods[] = {{0}}; // the Lua layer adds them
const object_type array_type = {ARRAY, methods, metamethods, release, field};
