// Tuning records as tables, for lua/switchcl/tune/records.lua.
#include "binding.h"

#include <string.h>
#include <switchcl/store.h>

#define FIELD(name) #name, offsetof(swcl_record, name), sizeof(((swcl_record *)0)->name)
static const struct field {
  const char *name;
  size_t offset, size;
} fields[] = {{FIELD(device)},
              {FIELD(platform)},
              {FIELD(version)},
              {FIELD(driver)},
              {FIELD(type)},
              {FIELD(shape)},
              {FIELD(backend)},
              {FIELD(kernel)},
              {FIELD(size)},
              {FIELD(seconds)},
              {FIELD(path)},
              {FIELD(problem)},
              {0}};

static void check_record(lua_State *L, swcl_record *record) {
  if (!lua_istable(L, 1)) raise_misuse(L, "a record is a table, got %s", luaL_typename(L, 1));
  *record = (swcl_record){0};
  for (const struct field *field = fields; field->name; field++) {
    const char *value = string_option(L, 1, field->name);
    if (value && strlen(value) >= field->size)
      raise_misuse(L, "a record's %s has at most %d bytes", field->name, (int)field->size - 1);
    if (value) memcpy((char *)record + field->offset, value, strlen(value) + 1);
    lua_settop(L, 1);
  }
}

static int push_records(lua_State *L) {
  const swcl_record *records = lua_touserdata(L, 1);
  lua_newtable(L);
  for (lua_Integer i = 0; i < lua_tointeger(L, 2); i++) {
    lua_newtable(L);
    for (const struct field *field = fields; field->name; field++) {
      const char *value = (const char *)&records[i] + field->offset;
      if (value[0]) SET(L, string, field->name, value);
    }
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int read_records(lua_State *L) {
  const char *path = lua_isnoneornil(L, 1) ? NULL : check_text(L, 1, "the path");
  swcl_record *records = NULL;
  size_t count = 0;
  CHECK(L, swcl_records_read(path, &records, &count, &error));
  lua_pushcfunction(L, push_records);
  lua_pushlightuserdata(L, records);
  lua_pushinteger(L, (lua_Integer)count);
  int status = lua_pcall(L, 2, 1, 0);
  swcl_records_free(records);
  return status == LUA_OK ? 1 : lua_error(L);
}

static int format_record(lua_State *L) {
  swcl_record record;
  char text[SWCL_RECORD_TEXT];
  check_record(L, &record);
  swcl_record_format(&record, text);
  lua_pushstring(L, text);
  return 1;
}

static int save_record(lua_State *L) {
  swcl_record record;
  check_record(L, &record);
  CHECK(L, swcl_record_save(&record, &error));
  lua_pushstring(L, record.path);
  return 1;
}

static int forget_record(lua_State *L) {
  CHECK(L, swcl_record_forget(check_text(L, 1, "the path"), &error));
  return 0;
}

const luaL_Reg record_functions[] = {{"read_records", read_records},
                                     {"format_record", format_record},
                                     {"save_record", save_record},
                                     {"forget_record", forget_record},
                                     {0}};
