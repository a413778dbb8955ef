// Images and samplers.
#include "binding.h"

#include <string.h>
#include <switchcl/image.h>

static swcl_device *device_of(lua_State *L) { return check_object(L, 1, DEVICE, "self"); }
static swcl_image *self_of(lua_State *L) { return check_object(L, 1, IMAGE, "self"); }
static swcl_array *array_at(lua_State *L) { return check_object(L, 2, ARRAY, "the array"); }

// The array or the shape at index 2, with the option dtype.
static swcl_layout read_layout(lua_State *L) {
  bool has_dtype = push_option(L, 3, "dtype", LUA_TNONE);
  swcl_layout layout = {.dtype = check_dtype(L, -1)};
  if (!lua_isuserdata(L, 2)) {
    layout.rank = check_integers(L, 2, "the array or the shape", layout.shape, SWCL_MAX_RANK);
    return layout;
  }
  const swcl_layout *given = swcl_array_layout(array_at(L));
  if (has_dtype && layout.dtype != given->dtype)
    raise_misuse(L, "dtype is %s, but the array holds %s; cast it first",
                 swcl_dtype_name(layout.dtype), swcl_dtype_name(given->dtype));
  return *given;
}

// dev:image(array or shape, options)
static int new_image(lua_State *L) {
  device_of(L);
  lua_settop(L, 3);
  check_options(L, 3, "the options of image",
                (const char *[]){"kind", "order", "normalized", "access", "dtype", NULL});
  swcl_image_options options = {.size = sizeof options, .kind = string_option(L, 3, "kind")};
  options.order = string_option(L, 3, "order");
  options.access = string_option(L, 3, "access");
  options.normalized = flag_option(L, 3, "normalized");
  swcl_layout layout = read_layout(L);
  weigh_device_memory(L);
  swcl_image **image = push_object(L, IMAGE, 1);
  CHECK(L, swcl_image_create(device_of(L), layout.dtype, layout.rank, layout.shape, &options, image,
                             &error));
  if (lua_isuserdata(L, 2)) CHECK(L, swcl_image_from_array(*image, array_at(L), &error));
  return 1;
}

static int assign(lua_State *L) {
  self_of(L);
  CHECK(L, swcl_image_from_array(self_of(L), array_at(L), &error));
  lua_settop(L, 1);
  return 1;
}

// image:to_array(into), where `into` is optional
static int to_array(lua_State *L) {
  swcl_layout layout = swcl_image_describe(self_of(L))->layout;
  lua_settop(L, 2);
  if (lua_isnil(L, 2)) {
    push_owner(L, 1);
    swcl_array **array = push_array(L, -1);
    CHECK(L, swcl_array_create(swcl_image_describe(self_of(L))->device, layout.dtype, layout.rank,
                               layout.shape, array, &error));
    lua_replace(L, 2);
  }
  CHECK(L, swcl_image_to_array(self_of(L), array_at(L), &error));
  lua_settop(L, 2);
  return 1;
}

static bool image_field(lua_State *L, const char *key) {
  if (strcmp(key, "closed") == 0) {
    const swcl_image *image = *(swcl_image **)lua_touserdata(L, 1);
    lua_pushboolean(L, !image || swcl_device_is_closed(swcl_image_describe(image)->device));
    return true;
  }
  const swcl_image_info info = *swcl_image_describe(self_of(L));
  lua_newtable(L);
#define TEXT(field) SET(L, string, #field, info.field)
#define NUMBER(field) SET(L, integer, #field, (lua_Integer)info.field)
  TEXT(kind), TEXT(order), TEXT(access);
  NUMBER(width), NUMBER(height), NUMBER(depth), NUMBER(layers), NUMBER(channels);
  SET(L, boolean, "normalized", info.normalized);
  SET(L, string, "dtype", swcl_dtype_name(info.layout.dtype));
  push_integers(L, info.layout.shape, info.layout.rank);
  lua_setfield(L, -2, "shape");
  lua_getfield(L, -1, key);
  return true;
}

static int image_to_string(lua_State *L) {
  const swcl_image *image = *(swcl_image **)luaL_checkudata(L, 1, IMAGE);
  if (!image) return lua_pushliteral(L, "image (closed)"), 1;
  const swcl_image_info info = *swcl_image_describe(image);
  lua_pushfstring(L, "%s image (", info.kind);
  for (size_t i = 0; i < info.layout.rank; i++)
    lua_pushfstring(L, "%s%I", i ? "x" : "", (lua_Integer)info.layout.shape[i]);
  lua_pushfstring(L, ", %s %s%s)", info.order, info.normalized ? "normalized " : "",
                  swcl_dtype_name(info.layout.dtype));
  lua_concat(L, (int)info.layout.rank + 2);
  return 1;
}

// dev:sampler(options)
static int new_sampler(lua_State *L) {
  device_of(L);
  lua_settop(L, 2);
  check_options(L, 2, "the options of sampler",
                (const char *[]){"filter", "address", "normalized", NULL});
  swcl_sampler_options options = {.size = sizeof options, .filter = string_option(L, 2, "filter")};
  options.address = string_option(L, 2, "address");
  options.normalized = flag_option(L, 2, "normalized");
  swcl_sampler **sampler = push_object(L, SAMPLER, 1);
  CHECK(L, swcl_sampler_create(device_of(L), &options, sampler, &error));
  return 1;
}

static bool sampler_field(lua_State *L, const char *key) {
  const swcl_sampler_options info = *swcl_sampler_describe(check_object(L, 1, SAMPLER, "self"));
  lua_newtable(L);
  TEXT(filter), TEXT(address);
  SET(L, boolean, "normalized", info.normalized);
  lua_getfield(L, -1, key);
  return true;
}

static int sampler_to_string(lua_State *L) {
  const swcl_sampler *sampler = *(swcl_sampler **)luaL_checkudata(L, 1, SAMPLER);
  if (!sampler) return lua_pushliteral(L, "sampler (closed)"), 1;
  const swcl_sampler_options info = *swcl_sampler_describe(sampler);
  lua_pushfstring(L, "sampler (%s, %s%s)", info.filter, info.address,
                  info.normalized ? ", normalized" : "");
  return 1;
}

static void release_image(void *image) { swcl_image_release(image); }
static void release_sampler(void *sampler) { swcl_sampler_release(sampler); }

void add_images(lua_State *L) {
  static const luaL_Reg methods[] = {{"assign", assign}, {"to_array", to_array}, {0}},
                        none[] = {{0}};
  static const luaL_Reg of_image[] = {{"__tostring", image_to_string}, {0}};
  static const luaL_Reg of_sampler[] = {{"__tostring", sampler_to_string}, {0}};
  static const object_type image = {IMAGE, methods, of_image, release_image, image_field};
  static const object_type sampler = {SAMPLER, none, of_sampler, release_sampler, sampler_field};
  register_type(L, &image);
  register_type(L, &sampler);
  add_methods(L, DEVICE, (const luaL_Reg[]){{"image", new_image}, {"sampler", new_sampler}, {0}});
}
