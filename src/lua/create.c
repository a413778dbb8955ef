// The methods of a device that make arrays. The device is at index 1.
#include "binding.h"

#include <math.h>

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

static int new_empty(lua_State *L) {
  TRACEABLE(L, "empty");
  return create_shaped(L, 2), 1;
}

static int filled(lua_State *L, swcl_scalar value) {
  swcl_array *array = create_shaped(L, 2);
  CHECK(L, swcl_array_fill(array, &value, &error));
  return 1;
}

static int new_zeros(lua_State *L) {
  TRACEABLE(L, "zeros");
  return filled(L, (swcl_scalar){.re = 0});
}
static int new_ones(lua_State *L) {
  TRACEABLE(L, "ones");
  return filled(L, (swcl_scalar){.re = 1});
}

static int new_full(lua_State *L) {
  TRACEABLE(L, "full");
  swcl_scalar value;
  if (!to_element(L, 3, &value)) value = check_scalar(L, 3, "the value");
  lua_remove(L, 3);
  return filled(L, value);
}

static int new_eye(lua_State *L) {
  TRACEABLE(L, "eye");
  check_object(L, 1, DEVICE, "self");
  swcl_layout layout = {.dtype = check_dtype(L, 3)};
  layout.rank = check_integers(L, 2, "the shape", layout.shape, SWCL_MAX_RANK);
  if (!lua_istable(L, 2)) layout.shape[layout.rank++] = layout.shape[0];
  swcl_array *array = create(L, &layout);
  CHECK(L, swcl_array_fill_identity(array, &error));
  return 1;
}

// How many times Lua's `for` would run with the three numbers from index 2 on; but a last value
// that only rounding puts past the end still counts.
static int64_t count_steps(lua_State *L) {
  double steps = (lua_tonumber(L, 3) - lua_tonumber(L, 2)) / lua_tonumber(L, 4);
  double reach = (fabs(lua_tonumber(L, 2)) + fabs(lua_tonumber(L, 3))) / fabs(lua_tonumber(L, 4));
  if (lua_tonumber(L, 4) == 0) raise_misuse(L, "the step of a range cannot be 0");
  if (!isfinite(lua_tonumber(L, 4)) || !(steps < 0x1p62))
    raise_misuse(L, "a range needs finite numbers, and a length that does not overflow");
  for (int i = 2, is_whole = 0; i <= 4; i++) {
    lua_tointegerx(L, i, &is_whole);
    if (!is_whole) return steps < 0 ? 0 : (int64_t)(steps + fmin(0x1p-51 * reach, 0.25)) + 1;
  }
  __int128 span = (__int128)lua_tointeger(L, 3) - lua_tointeger(L, 2), step = lua_tointeger(L, 4);
  return span != 0 && (span < 0) != (step < 0) ? 0 : (int64_t)(span / step) + 1;
}

static int new_range(lua_State *L) {
  TRACEABLE(L, "range");
  static const char *const names[] = {"first", "last", "step"};
  check_object(L, 1, DEVICE, "self");
  lua_settop(L, 5);
  if (lua_type(L, 4) == LUA_TSTRING && lua_isnil(L, 5)) lua_rotate(L, 4, 1);
  if (lua_isnil(L, 4)) lua_pushinteger(L, 1), lua_replace(L, 4);
  for (int i = 2; i <= 4; i++)
    if (lua_type(L, i) != LUA_TNUMBER)
      raise_misuse(L, "%s must be a number, got %s", names[i - 2], luaL_typename(L, i));
  swcl_scalar first = check_scalar(L, 2, names[0]), step = check_scalar(L, 4, names[2]);
  swcl_array *array = create(L, &(swcl_layout){check_dtype(L, 5), 1, .shape = {count_steps(L)}});
  CHECK(L, swcl_array_fill_range(array, &first, &step, &error));
  return 1;
}

static int new_linspace(lua_State *L) {
  TRACEABLE(L, "linspace");
  check_object(L, 1, DEVICE, "self");
  swcl_scalar first = check_scalar(L, 2, "first"), last = check_scalar(L, 3, "last");
  int64_t count = check_integer(L, 4, "the count");
  swcl_array *array = create(L, &(swcl_layout){check_dtype(L, 5), 1, .shape = {count}});
  CHECK(L, swcl_array_fill_linspace(array, &first, &last, &error));
  return 1;
}

static uint64_t check_seed(lua_State *L, int index) {
  int64_t seed;
  bool is_unsigned;
  if (!to_boxed_integer(L, index, &seed, &is_unsigned)) seed = check_integer(L, index, "the seed");
  return (uint64_t)seed;
}

static int new_random(lua_State *L) {
  uint64_t seed = check_seed(L, 4);
  swcl_array *array = create_shaped(L, 2);
  CHECK(L, swcl_array_randomize(array, seed, &error));
  return 1;
}

static int new_normal(lua_State *L) {
  lua_settop(L, 5);
  uint64_t seed = check_seed(L, 4);
  check_options(L, 5, "the options of normal", (const char *const[]){"fast", NULL});
  swcl_normal_options options = {sizeof options, flag_option(L, 5, "fast")};
  swcl_array *array = create_shaped(L, 2);
  CHECK(L, swcl_array_fill_normal_with(array, seed, &options, &error));
  return 1;
}

static swcl_dtype check_integer_dtype(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? SWCL_I64 : check_dtype(L, index);
}

static int new_integers(lua_State *L) {
  check_object(L, 1, DEVICE, "self");
  swcl_layout layout = {.dtype = check_integer_dtype(L, 5)};
  layout.rank = check_integers(L, 2, "the shape", layout.shape, SWCL_MAX_RANK);
  swcl_scalar low = check_scalar(L, 3, "low"), high = check_scalar(L, 4, "high");
  uint64_t seed = check_seed(L, 6);
  swcl_array *array = create(L, &layout);
  CHECK(L, swcl_array_fill_integers(array, &low, &high, seed, &error));
  return 1;
}

static int new_permutation(lua_State *L) {
  check_object(L, 1, DEVICE, "self");
  int64_t count = check_integer(L, 2, "the count");
  uint64_t seed = check_seed(L, 4);
  swcl_array *array = create(L, &(swcl_layout){check_integer_dtype(L, 3), 1, .shape = {count}});
  CHECK(L, swcl_array_fill_permutation(array, 1, seed, &error));
  return 1;
}

static int set_host_fill_limit(lua_State *L) {
  check_object(L, 1, DEVICE, "self");
  int64_t limit = check_integer(L, 2, "the limit"), previous = 0;
  CHECK(L, swcl_device_set_host_fill_limit(check_object(L, 1, DEVICE, "self"), limit, &previous,
                                           &error));
  lua_pushinteger(L, previous);
  return 1;
}

static int new_from_bytes(lua_State *L) {
  host_memory bytes = check_memory(L, 2, "the bytes", false);
  swcl_array *array = create_shaped(L, 3);
  CHECK(L, swcl_array_write(array, bytes.data, bytes.size, &error));
  return 1;
}

int new_from_table(lua_State *L) {
  TRACEABLE(L, "array");
  check_object(L, 1, DEVICE, "self");
  lua_settop(L, 3);
  swcl_layout layout = {.dtype = check_dtype(L, 3)};
  size_t length = 0;
  const void *bytes = pack_nested(L, 2, &layout, &length);
  swcl_array *array = create(L, &layout);
  CHECK(L, swcl_array_write(array, bytes, length, &error));
  return 1;
}

const luaL_Reg array_constructors[] = {{"empty", new_empty},
                                       {"zeros", new_zeros},
                                       {"random", new_random},
                                       {"from_bytes", new_from_bytes},
                                       {"array", new_from_table},
                                       {"ones", new_ones},
                                       {"full", new_full},
                                       {"eye", new_eye},
                                       {"range", new_range},
                                       {"normal", new_normal},
                                       {"linspace", new_linspace},
                                       {"integers", new_integers},
                                       {"permutation", new_permutation},
                                       {"set_host_fill_limit", set_host_fill_limit},
                                       {0}};
