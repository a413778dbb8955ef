// Reads Lua's values strictly: a string is never taken for a number, nor a number for a string.
#include "binding.h"

#include <inttypes.h>
#include <string.h>

void check_options(lua_State *L, int index, const char *what, const char *const *known) {
  if (lua_isnoneornil(L, index)) return;
  if (!lua_istable(L, index))
    raise_misuse(L, "%s must be a table, got %s", what, luaL_typename(L, index));
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    const char *const *name = known,
                      *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
    while (*name && strcmp(*name, key) != 0) name++;
    if (*name) continue;
    key = luaL_tolstring(L, -2, NULL);
    luaL_Buffer list;
    luaL_buffinit(L, &list);
    for (name = known; *name; name++) {
      if (name != known) luaL_addstring(&list, ", ");
      luaL_addstring(&list, *name);
    }
    luaL_pushresult(&list);
    raise_misuse(L, "unknown key '%s' in %s; known keys: %s", key, what, lua_tostring(L, -1));
  }
}

bool push_option(lua_State *L, int index, const char *name, int type) {
  int found = lua_istable(L, index) ? lua_getfield(L, index, name) : (lua_pushnil(L), LUA_TNIL);
  if (found != LUA_TNIL && type != LUA_TNONE && found != type)
    raise_misuse(L, "%s must be a %s, got %s", name, lua_typename(L, type), lua_typename(L, found));
  return found != LUA_TNIL;
}

const char *check_text(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING)
    raise_misuse(L, "%s must be a string, got %s", what, luaL_typename(L, index));
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  if (strlen(text) != length) raise_misuse(L, "%s holds a NUL byte", what);
  return text;
}

const char *string_option(lua_State *L, int index, const char *name) {
  return push_option(L, index, name, LUA_TNONE) ? check_text(L, -1, name) : NULL;
}

double timeout_option(lua_State *L, int index) {
  if (!push_option(L, index, "timeout", LUA_TNUMBER)) return 0;
  if (!(lua_tonumber(L, -1) > 0)) raise_misuse(L, "timeout must be a positive number of seconds");
  return lua_tonumber(L, -1);
}

bool flag_option(lua_State *L, int index, const char *name) {
  return push_option(L, index, name, LUA_TBOOLEAN) && lua_toboolean(L, -1);
}

const swcl_scalar *scalar_option(lua_State *L, int index, const char *name, swcl_scalar *scalar) {
  if (!push_option(L, index, name, LUA_TNONE)) return NULL;
  *scalar = check_scalar(L, -1, name);
  return scalar;
}

lua_Integer check_integer(lua_State *L, int index, const char *what) {
  int is_whole = 0;
  int64_t bits;
  bool is_unsigned;
  if (to_boxed_integer(L, index, &bits, &is_unsigned) && (bits >= 0 || !is_unsigned)) return bits;
  if (lua_type(L, index) != LUA_TNUMBER)
    raise_misuse(L, "%s: expected an integer, got %s", what, luaL_typename(L, index));
  lua_Integer value = lua_tointegerx(L, index, &is_whole);
  if (!is_whole)
    raise_misuse(L, "%s: %f is fractional or too large for an integer", what,
                 lua_tonumber(L, index));
  return value;
}

size_t check_integers(lua_State *L, int index, const char *what, int64_t *values, size_t limit) {
  if (!lua_istable(L, index)) {
    values[0] = check_integer(L, index, what);
    return 1;
  }
  index = lua_absindex(L, index);
  size_t count = lua_rawlen(L, index);
  if (count > limit)
    raise_misuse(L, "%s has at most %d dimensions, not %I", what, (int)limit, (lua_Integer)count);
  size_t keys = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
    if (++keys > count) raise_misuse(L, "%s must be a list of integers", what);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    values[i] = check_integer(L, -1, what);
    lua_pop(L, 1);
  }
  return count;
}

void push_integers(lua_State *L, const int64_t *values, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushinteger(L, values[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

swcl_dtype check_dtype(lua_State *L, int index) {
  swcl_dtype dtype = SWCL_F32;
  if (lua_type(L, index) == LUA_TNUMBER)
    raise_misuse(L, "the element type must be a string, got number; write a shape as { 2, 3 }");
  if (!lua_isnoneornil(L, index))
    CHECK(L, swcl_dtype_parse(check_text(L, index, "the element type"), &dtype, &error));
  return dtype;
}

static int raw_field(lua_State *L, int index, const char *name) {
  lua_pushstring(L, name);
  return lua_rawget(L, index);
}

bool to_scalar(lua_State *L, int index, swcl_scalar *scalar) {
  if (lua_type(L, index) == LUA_TNUMBER) {
    double real = HAS_INTEGERS ? 0 : lua_tonumber(L, index);
    if (real >= 0x1p63 && real < 0x1p64) { // as a u64 may have been read
      *scalar = (swcl_scalar){.kind = SWCL_UNSIGNED, .integer = (int64_t)(uint64_t)real};
      return true;
    }
    *scalar = lua_isinteger(L, index)
                  ? (swcl_scalar){.kind = SWCL_SIGNED, .integer = lua_tointeger(L, index)}
                  : (swcl_scalar){.kind = SWCL_REAL, .re = lua_tonumber(L, index)};
    return true;
  }
  int64_t bits;
  bool is_unsigned;
  if (to_boxed_integer(L, index, &bits, &is_unsigned)) {
    *scalar = (swcl_scalar){.kind = is_unsigned ? SWCL_UNSIGNED : SWCL_SIGNED, .integer = bits};
    return true;
  }
  if (!lua_istable(L, index) || lua_rawlen(L, index) > 0) return false;
  index = lua_absindex(L, index);
  bool has_re = raw_field(L, index, "re") == LUA_TNUMBER;
  bool complex = raw_field(L, index, "im") == LUA_TNUMBER && has_re;
  bool has_bits = raw_field(L, index, "unsigned") == LUA_TNUMBER && lua_isinteger(L, -1);
  bits = lua_tointeger(L, -1);
  has_bits = has_bits || to_boxed_integer(L, -1, &bits, &is_unsigned);
  *scalar = (swcl_scalar){complex ? SWCL_COMPLEX : SWCL_UNSIGNED, lua_tonumber(L, -3),
                          lua_tonumber(L, -2), bits};
  lua_pop(L, 3);
  return complex || has_bits;
}

bool to_element(lua_State *L, int index, swcl_scalar *scalar) {
  if (!lua_isboolean(L, index)) return to_scalar(L, index, scalar);
  *scalar = (swcl_scalar){.kind = SWCL_TRUTH, .integer = lua_toboolean(L, index)};
  return true;
}

swcl_scalar check_scalar(lua_State *L, int index, const char *what) {
  swcl_scalar scalar;
  if (to_scalar(L, index, &scalar)) return scalar;
  raise_misuse(L, "%s must be a number or { re =, im = }, got %s", what, luaL_typename(L, index));
}

swcl_operand check_operand(lua_State *L, int index, const char *what, swcl_scalar *scalar) {
  if (lua_isuserdata(L, index)) return (swcl_operand){check_object(L, index, ARRAY, what), NULL};
  if (to_element(L, index, scalar)) return (swcl_operand){NULL, scalar};
  raise_misuse(L, "%s must be an array or a number, got %s", what, luaL_typename(L, index));
}

static bool is_integral(swcl_dtype dtype) {
  return dtype == SWCL_BOOL || strchr("iu", swcl_dtype_name(dtype)[0]);
}

void settle_zeros(const swcl_operand *operands, swcl_scalar *scalars, size_t count) {
  if (HAS_INTEGERS) return;
  for (size_t i = 0; i < count; i++)
    if (operands[i].array && !is_integral(swcl_array_layout(operands[i].array)->dtype)) return;
  for (size_t i = 0; i < count; i++)
    if (operands[i].scalar && scalars[i].kind == SWCL_REAL && scalars[i].re == 0)
      scalars[i] = (swcl_scalar){.kind = SWCL_SIGNED};
}

const char *push_decimal(lua_State *L, swcl_scalar integer) {
  char text[24];
  if (integer.kind != SWCL_UNSIGNED) return lua_pushfstring(L, "%I", (lua_Integer)integer.integer);
  snprintf(text, sizeof text, "%" PRIu64, (uint64_t)integer.integer);
  return lua_pushstring(L, text);
}

void push_scalar(lua_State *L, swcl_scalar scalar) {
  if (scalar.kind == SWCL_REAL) {
    lua_pushnumber(L, scalar.re);
  } else if (scalar.kind == SWCL_COMPLEX) {
    lua_createtable(L, 0, 2);
    SET(L, number, "re", scalar.re);
    SET(L, number, "im", scalar.im);
  } else if (scalar.kind == SWCL_TRUTH) {
    lua_pushboolean(L, scalar.integer != 0);
  } else if (!push_exact_integer(L, scalar.integer, scalar.kind == SWCL_UNSIGNED)) {
    raise_kind(L, SWCL_UNSUPPORTED,
               "the numbers of " LUA_VERSION " cannot hold the 64-bit integer %s; read it with "
               "to_bytes(), round it with cast 'f64', or use LuaJIT or Lua 5.3 or later",
               push_decimal(L, scalar));
  }
}
