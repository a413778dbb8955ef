// The tuner's loops over many bytes. Results are compared on the host, where a kernel that has gone
// astray cannot reach.
#include "binding.h"

#include <float.h>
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

// Written so that NaN fails every test, and an infinity equals only itself.
static inline bool is_close(swcl_scalar got, swcl_scalar wanted, double relative, double absolute) {
  if (got.kind != SWCL_REAL && got.kind != SWCL_COMPLEX) {
    uint64_t up = (uint64_t)got.integer - (uint64_t)wanted.integer;
    bool above = got.kind == SWCL_SIGNED ? got.integer > wanted.integer
                                         : (uint64_t)got.integer > (uint64_t)wanted.integer;
    return (double)(above ? up : -up) <= absolute;
  }
  if (got.re == wanted.re && got.im == wanted.im) return true;
  double off = magnitude(got.re - wanted.re, got.im - wanted.im);
  return off <= DBL_MAX && off <= relative * magnitude(wanted.re, wanted.im) + absolute;
}

// (dtype, got, wanted, relative, absolute): how many elements differ, and for the first of them its
// number from 1, its value and the value wanted.
static int compare(lua_State *L) {
  swcl_dtype dtype = check_dtype(L, 1);
  elements got = check_elements(L, 2, dtype), wanted = check_elements(L, 3, dtype);
  double relative = luaL_checknumber(L, 4), absolute = luaL_checknumber(L, 5);
  luaL_argcheck(L, got.count == wanted.count, 3, "the lengths differ");
  size_t count = 0, first = 0;
  for (size_t i = 0; i < got.count; i++)
    if (!is_close(element(&got, i), element(&wanted, i), relative, absolute) && !count++) first = i;
  lua_pushinteger(L, (lua_Integer)count);
  if (!count) return 1;
  lua_pushinteger(L, (lua_Integer)first + 1);
  push_scalar(L, element(&got, first));
  push_scalar(L, element(&wanted, first));
  return 4;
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
  lua_pushinteger(L, (lua_Integer)XXH3_64bits(bytes, length));
  return 1;
}

const luaL_Reg compare_functions[] = {
    {"compare", compare}, {"typical_magnitude", typical_magnitude}, {"checksum", checksum}, {0}};
