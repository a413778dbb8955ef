// Reductions and running reductions. Each is a closure over its name.
#include "binding.h"

#include <string.h>

typedef struct {
  swcl_reduce_options options;
  size_t axes[SWCL_MAX_RANK];
  swcl_dtype dtype;
} request;

static size_t rank_of(lua_State *L, int index, const char *what) {
  return swcl_array_layout(check_object(L, index, ARRAY, what))->rank;
}

// The value at `index` is nil, an axis, a list of axes, or a table of options.
static void read_request(lua_State *L, int index, size_t rank, const char *const *known,
                         request *self) {
  self->options = (swcl_reduce_options){.origin = 1};
  if (lua_gettop(L) > index)
    raise_misuse(L, "give the axes and the options in one table: { axis = { 1, 2 }, ... }");
  lua_settop(L, index);
  if (lua_istable(L, index) && lua_rawlen(L, index) == 0) {
    check_options(L, index, "the options", known);
    self->options.keep = push_option(L, index, "keep", LUA_TBOOLEAN) && lua_toboolean(L, -1);
    if (push_option(L, index, "dtype", LUA_TSTRING)) {
      self->dtype = check_dtype(L, -1);
      self->options.dtype = &self->dtype;
    }
    push_option(L, index, "axis", LUA_TNONE);
  }
  if (lua_isnil(L, -1)) return;
  int64_t axes[SWCL_MAX_RANK];
  self->options.axes = self->axes;
  self->options.axis_count = check_integers(L, -1, "the axis", axes, SWCL_MAX_RANK);
  for (size_t i = 0; i < self->options.axis_count; i++)
    self->axes[i] = check_axis(L, axes[i], rank);
}

static int reduce(lua_State *L) {
  const char *name = lua_tostring(L, lua_upvalueindex(1));
  bool paired = strcmp(name, "dot") == 0;
  size_t rank = rank_of(L, 1, "self"), other = paired ? rank_of(L, 2, "the second array") : 0;
  request self;
  read_request(L, paired ? 3 : 2, rank > other ? rank : other,
               (const char *[]){"axis", "keep", "dtype", NULL}, &self);
  swcl_array **result = push_sibling(L, 1);
  CHECK(L, swcl_reduce(name, check_object(L, 1, ARRAY, "self"),
                       paired ? check_object(L, 2, ARRAY, "the second array") : NULL, &self.options,
                       result, &error));
  if (!self.options.axes && !self.options.keep) push_element(L, lua_gettop(L));
  return 1;
}

static int scan(lua_State *L) {
  const char *name = lua_tostring(L, lua_upvalueindex(1)) + strlen("cum");
  request self;
  read_request(L, 2, rank_of(L, 1, "self"), (const char *[]){"axis", "dtype", NULL}, &self);
  swcl_array **result = push_sibling(L, 1);
  CHECK(L, swcl_scan(name, check_object(L, 1, ARRAY, "self"), &self.options, result, &error));
  return 1;
}

// They join the module's `functions`.
void add_reductions(lua_State *L) {
  static const char *const names[] = {"sum",    "prod",    "mean",   "min",       "max",
                                      "argmin", "argmax",  "any",    "all",       "norm",
                                      "dot",    "nanmin",  "nanmax", "nanargmin", "nanargmax",
                                      "cumsum", "cumprod", "cummin", "cummax"};
  lua_getfield(L, -1, "functions");
  for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
    lua_pushstring(L, names[i]);
    lua_pushcclosure(L, strncmp(names[i], "cum", 3) == 0 ? scan : reduce, 1);
    lua_setfield(L, -2, names[i]);
  }
  lua_pop(L, 1);
}
