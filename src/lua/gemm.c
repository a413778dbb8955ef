#include "binding.h"

#define OPERANDS(L) check_object(L, 1, ARRAY, "a"), check_object(L, 2, ARRAY, "b")
enum { OPTIONS = 3, RESULT };

typedef struct {
  swcl_gemm_options options;
  swcl_scalar alpha, beta;
} request;

// Reads (a, b, options), and leaves c, given or new, at RESULT.
static void read_request(lua_State *L, request *self) {
  static const char *const known[] = {"c",     "alpha",  "beta",        "backend",     "math",
                                      "dtype", "kernel", "conjugate_a", "conjugate_b", NULL};
  lua_settop(L, OPTIONS);
  swcl_dtype dtype = swcl_array_layout(check_object(L, 1, ARRAY, "a"))->dtype;
  check_options(L, OPTIONS, "the options of gemm", known);
  bool has_c = push_option(L, OPTIONS, "c", LUA_TNONE);
  bool has_dtype = push_option(L, OPTIONS, "dtype", LUA_TSTRING);
  if (has_dtype) dtype = check_dtype(L, -1);
  self->options.alpha = scalar_option(L, OPTIONS, "alpha", &self->alpha);
  self->options.beta = scalar_option(L, OPTIONS, "beta", &self->beta);
  self->options.backend = string_option(L, OPTIONS, "backend");
  self->options.math = string_option(L, OPTIONS, "math");
  self->options.kernel = string_option(L, OPTIONS, "kernel");
  self->options.conjugate_a = flag_option(L, OPTIONS, "conjugate_a");
  self->options.conjugate_b = flag_option(L, OPTIONS, "conjugate_b");
  if (has_c) {
    if (has_dtype && dtype != swcl_array_layout(check_object(L, RESULT, ARRAY, "c"))->dtype)
      raise_misuse(L, "dtype is %s, but c is of another type", swcl_dtype_name(dtype));
    return;
  }
  if (self->options.beta && (self->beta.re != 0 || self->beta.im != 0 || self->beta.integer != 0))
    raise_misuse(L, "beta is not 0, but there is no c for it to scale");
  push_owner(L, 1);
  swcl_array **c = push_array(L, -1);
  CHECK(L, swcl_gemm_result(OPERANDS(L), dtype, c, &error));
  lua_replace(L, RESULT);
}

static int gemm(lua_State *L) {
  TRACEABLE(L, "gemm");
  request self;
  read_request(L, &self);
  CHECK(L, swcl_gemm(OPERANDS(L), check_object(L, RESULT, ARRAY, "c"), &self.options, &error));
  lua_settop(L, RESULT);
  return 1;
}

static int explain(lua_State *L) {
  request self;
  swcl_gemm_choice choice;
  read_request(L, &self);
  CHECK(L, swcl_gemm_explain(OPERANDS(L), check_object(L, RESULT, ARRAY, "c"), &self.options,
                             &choice, &error));
  lua_newtable(L);
  SET(L, string, "kernel", choice.kernel);
  if (choice.record[0]) SET(L, string, "record", choice.record);
  if (choice.skipped[0]) SET(L, string, "skipped", choice.skipped);
  SET(L, string, "type", choice.type);
  SET(L, string, "shape_class", choice.shape);
  return 1;
}

static int families(lua_State *L) {
  const swcl_gemm_parameter *parameter;
  const char *name;
  lua_newtable(L);
  for (size_t i = 0; (name = swcl_gemm_family(i, &parameter)); i++) {
    lua_newtable(L);
    SET(L, string, "name", name);
    for (lua_newtable(L); parameter->name; parameter++) {
      int64_t values[sizeof parameter->values / sizeof(int)];
      for (int j = 0; j < parameter->count; j++) values[j] = parameter->values[j];
      push_integers(L, values, (size_t)parameter->count);
      lua_setfield(L, -2, parameter->name);
    }
    lua_setfield(L, -2, "params");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

const luaL_Reg gemm_functions[] = {
    {"gemm", gemm}, {"explain_gemm", explain}, {"gemm_families", families}, {0}};
