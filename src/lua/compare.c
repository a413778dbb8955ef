// Arithmetic that is too slow in Lua, or too wide for some versions of it: mostly the tuner's,
// which compares results on the host, where a kernel that has gone astray cannot reach.
#include "binding.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
  const char *bytes;
  size_t count, size;
  swcl_dtype dtype;
} elements;

static elements check_elements(lua_State *L, int index, swcl_dtype dtype) {
  size_t length, size = swcl_dtype_size(dtype);
  const char *bytes = luaL_checklstring(L, index, &length);
  return (elements){bytes, length / size, size, dtype};
}

static inline swcl_scalar element(const elements *from, size_t index) {
  const char *at = from->bytes + index * from->size;
  float narrow;
  double wide;
  switch (from->dtype) {
  case SWCL_F32: return memcpy(&narrow, at, sizeof narrow), (swcl_scalar){.re = narrow};
  case SWCL_F64: return memcpy(&wide, at, sizeof wide), (swcl_scalar){.re = wide};
  default: return swcl_scalar_load(from->dtype, at);
  }
}

static inline double magnitude(double re, double im) {
  return __builtin_fabs(re) + __builtin_fabs(im);
}

static inline bool is_float(swcl_scalar scalar) {
  return scalar.kind == SWCL_REAL || scalar.kind == SWCL_COMPLEX;
}

static inline double difference(swcl_scalar a, swcl_scalar b) {
  if (is_float(a)) return magnitude(a.re - b.re, a.im - b.im);
  uint64_t up = (uint64_t)a.integer - (uint64_t)b.integer;
  bool above =
      a.kind == SWCL_SIGNED ? a.integer > b.integer : (uint64_t)a.integer > (uint64_t)b.integer;
  return (double)(above ? up : -up);
}

// Written so that NaN fails every test, and an infinity equals only itself.
static inline bool is_close(swcl_scalar got, swcl_scalar wanted, double relative, double absolute) {
  double off = difference(got, wanted);
  if (!is_float(got)) return off <= absolute;
  if (got.re == wanted.re && got.im == wanted.im) return true;
  return off <= DBL_MAX && off <= relative * magnitude(wanted.re, wanted.im) + absolute;
}

static inline bool is_nan(swcl_scalar scalar) {
  return is_float(scalar) && (__builtin_isnan(scalar.re) || __builtin_isnan(scalar.im));
}

static void push_for_message(lua_State *L, swcl_scalar scalar) {
  if (scalar.kind == SWCL_SIGNED || scalar.kind == SWCL_UNSIGNED)
    push_decimal(L, scalar);
  else
    push_scalar(L, scalar);
}

// (dtype, bytes): the elements as a list, with each integer as its digits.
static int printable(lua_State *L) {
  elements all = check_elements(L, 2, check_dtype(L, 1));
  lua_newtable(L);
  for (size_t i = 0; i < all.count; i++) {
    push_for_message(L, element(&all, i));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

// (dtype, got, wanted, relative, absolute, nan_matches): how many elements differ, and for the
// first of them its number from 1, its value and the value wanted, both as `printable` gives them.
static int compare(lua_State *L) {
  swcl_dtype dtype = check_dtype(L, 1);
  elements got = check_elements(L, 2, dtype), wanted = check_elements(L, 3, dtype);
  double relative = luaL_checknumber(L, 4), absolute = luaL_checknumber(L, 5);
  luaL_argcheck(L, got.count == wanted.count, 3, "the lengths differ");
  bool nan_matches = lua_toboolean(L, 6);
  size_t count = 0, first = 0;
  for (size_t i = 0; i < got.count; i++) {
    swcl_scalar a = element(&got, i), b = element(&wanted, i);
    if (is_close(a, b, relative, absolute) || (nan_matches && is_nan(a) && is_nan(b))) continue;
    if (!count++) first = i;
  }
  lua_pushinteger(L, (lua_Integer)count);
  if (!count) return 1;
  lua_pushinteger(L, (lua_Integer)first + 1);
  push_for_message(L, element(&got, first));
  push_for_message(L, element(&wanted, first));
  return 4;
}

// (dtype, a, b): the sum of the differences between elements, leaving out those that are NaN.
static int total_difference(lua_State *L) {
  swcl_dtype dtype = check_dtype(L, 1);
  elements a = check_elements(L, 2, dtype), b = check_elements(L, 3, dtype);
  luaL_argcheck(L, a.count == b.count, 3, "the lengths differ");
  double sum = 0;
  for (size_t i = 0; i < a.count; i++) {
    double off = difference(element(&a, i), element(&b, i));
    if (!__builtin_isnan(off)) sum += off;
  }
  lua_pushnumber(L, sum);
  return 1;
}

// (dtype, bytes): near the geometric mean of the finite, nonzero magnitudes, which a few huge ones
// cannot sway; 0 if there are none. A double's bits grow as its logarithm does.
static int typical_magnitude(lua_State *L) {
  elements all = check_elements(L, 2, check_dtype(L, 1));
  double sum = 0, count = 0, value;
  uint64_t bits;
  for (size_t i = 0; i < all.count; i++) {
    swcl_scalar scalar = element(&all, i);
    value = magnitude(scalar.re, scalar.im);
    if (!(value > 0 && value <= DBL_MAX)) continue;
    memcpy(&bits, &value, sizeof bits);
    sum += (double)(bits >> 32);
    count++;
  }
  bits = count > 0 ? (uint64_t)(sum / count) << 32 : 0;
  memcpy(&value, &bits, sizeof value);
  lua_pushnumber(L, value);
  return 1;
}

static int checksum(lua_State *L) {
  size_t length;
  const char *bytes = luaL_checklstring(L, 1, &length);
  char digits[17];
  snprintf(digits, sizeof digits, "%016" PRIx64, (uint64_t)XXH3_64bits(bytes, length));
  lua_pushstring(L, digits);
  return 1;
}

// (seed, step): 53 bits of SplitMix64's output at that step.
static int split_mix(lua_State *L) {
  uint64_t bits = (uint64_t)check_integer(L, 1, "the seed") +
                  (uint64_t)check_integer(L, 2, "the step") * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  lua_pushinteger(L, (lua_Integer)((bits ^ bits >> 31) >> 11));
  return 1;
}

const luaL_Reg compare_functions[] = {{"compare", compare},
                                      {"typical_magnitude", typical_magnitude},
                                      {"checksum", checksum},
                                      {"printable", printable},
                                      {"split_mix", split_mix},
                                      {"total_difference", total_difference},
                                      {0}};
