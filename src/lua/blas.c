// cl.blas: one closure for each routine that the library lists.
#include "binding.h"

#include <switchcl/blas.h>

typedef struct {
  swcl_blas_settings settings;
  swcl_scalar alpha, beta;
  swcl_array *operands[SWCL_BLAS_MAX_OPERANDS];
} request;

static void read_options(lua_State *L, int index, const char *name, request *self) {
  static const char *const known[] = {"alpha",     "beta",    "triangle", "side", "diagonal",
                                      "conjugate", "backend", "math",     NULL};
  check_options(L, index, lua_pushfstring(L, "the options of %s", name), known);
  self->settings.size = sizeof self->settings;
  self->settings.backend = string_option(L, index, "backend");
  self->settings.math = string_option(L, index, "math");
  swcl_blas_options *options = &self->settings.options;
  options->alpha = scalar_option(L, index, "alpha", &self->alpha);
  options->beta = scalar_option(L, index, "beta", &self->beta);
  options->triangle = string_option(L, index, "triangle");
  options->side = string_option(L, index, "side");
  options->diagonal = string_option(L, index, "diagonal");
  options->conjugate = flag_option(L, index, "conjugate");
}

static swcl_array *const *fetch(lua_State *L, const swcl_blas_routine *routine, size_t count,
                                request *self) {
  for (size_t i = 0; i < count; i++)
    self->operands[i] = check_object(L, (int)i + 1, ARRAY, routine->operands[i]);
  return self->operands;
}

// Its upvalue is the swcl_blas_routine. It takes the operands, then the options.
static int call_routine(lua_State *L) {
  TRACEABLE(L, "blas");
  const swcl_blas_routine *routine = lua_touserdata(L, lua_upvalueindex(1));
  int result = (int)routine->count;
  if (routine->makes_result && lua_gettop(L) == result && lua_istable(L, result)) {
    lua_pushnil(L);
    lua_insert(L, result);
  }
  request self;
  fetch(L, routine, routine->count - routine->makes_result, &self);
  if (lua_gettop(L) > result + 1)
    raise_misuse(L, "%s takes %d arrays and a table of options, but got %d arguments",
                 routine->name, result, lua_gettop(L));
  lua_settop(L, result + 1);
  read_options(L, result + 1, routine->name, &self);
  if (lua_isnil(L, result)) {
    size_t given = routine->count - 1;
    push_owner(L, 1);
    swcl_array **made = push_array(L, -1);
    CHECK(L, swcl_blas_result(routine->name, fetch(L, routine, given, &self), given,
                              &self.settings.options, made, &error));
    lua_replace(L, result);
  }
  CHECK(L, swcl_blas_with(routine->name, fetch(L, routine, routine->count, &self), routine->count,
                          &self.settings, &error));
  lua_settop(L, result);
  return 1;
}

void add_blas(lua_State *L) {
  const swcl_blas_routine *routine;
  lua_newtable(L);
  for (size_t i = 0; (routine = swcl_blas_describe(i)); i++) {
    lua_pushlightuserdata(L, (void *)routine);
    lua_pushcclosure(L, call_routine, 1);
    lua_setfield(L, -2, routine->name);
  }
  lua_setfield(L, -2, "blas");
}
