// Makes a function of each row in the library's table of operations. Its arguments are
//
//   the operands, the options that must be given, and then those that may be given by position.
//
// If it has options that are given only by name, a table of options may stand in the place of that
// last group: a:sum(1), or a:sum { axis = 1, keep = true }.
#include "binding.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <switchcl/operations.h>

enum { MAX_PARAMETERS = 8, MAX_RESULTS = SWCL_MAX_RANK };

// What a function knows of its row. It is its upvalue.
typedef struct {
  const swcl_operation *operation;
  const swcl_operation_parameter *parameters[MAX_PARAMETERS];
  int operands, required, positional, count; // each counts the parameters of the one before too
  const char *keys[MAX_PARAMETERS + 1];      // of its table of options
  bool takes_list, broadcasts;               // the first if its last operand is a list
  bool reduces;                              // without `axis` or `keep`, it gives a Lua value
  bool is_linalg;                            // no method; its scalar results are Lua values
  char item[64];                             // what messages call an item of that list
  int most_arguments;
  const char *surplus; // what to say of more than that; NULL for the usual words
} signature;

typedef struct {
  const signature *signature;
  swcl_operand *operands, few[MAX_PARAMETERS];
  swcl_scalar scalars[MAX_PARAMETERS];
  size_t count, rank;
  int out; // its index on the stack, or 0
  swcl_operation_options options;
  union { // what each option points to
    size_t axes[SWCL_MAX_RANK];
    int64_t sizes[2 * SWCL_MAX_RANK];
    swcl_scalar number;
    swcl_slice slices[SWCL_MAX_RANK];
    swcl_dtype dtype;
    swcl_norm norm;
  } values[MAX_PARAMETERS];
} call;

// ---- Operands

// Pushes room for the operands, with the items of the list among them.
static void measure_list(lua_State *L, call *self) {
  int list = self->signature->operands;
  size_t count = lua_istable(L, list) ? lua_rawlen(L, list) : 0;
  if (count == 0)
    raise_misuse(L, "%s takes a list of one or more arrays", self->signature->operation->name);
  for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1))
    if (lua_isinteger(L, -2) && (size_t)lua_tointeger(L, -2) - 1 >= count)
      raise_misuse(L, "the list of arrays must start at index 1, and have no gap");
  self->count += count - 1;
  lua_settop(L, self->signature->count); // so that the room is not taken for an option
  self->operands = lua_newuserdatauv(L, self->count * sizeof *self->operands, 0);
}

static void read_list(lua_State *L, call *self) {
  int list = self->signature->operands;
  for (size_t i = (size_t)list - 1; i < self->count; i++) {
    lua_rawgeti(L, list, (lua_Integer)i - list + 2);
    self->operands[i] = (swcl_operand){check_object(L, -1, ARRAY, self->signature->item), NULL};
    lua_pop(L, 1);
  }
}

static void read_operands(lua_State *L, call *self) {
  for (int i = 0; i < self->signature->operands; i++) {
    const swcl_operation_parameter *parameter = self->signature->parameters[i];
    if (parameter->takes == SWCL_TAKES_ARRAY_OR_NUMBER)
      self->operands[i] = check_operand(L, i + 1, parameter->label, &self->scalars[i]);
    else if (parameter->takes == SWCL_TAKES_ARRAY)
      self->operands[i] =
          (swcl_operand){check_object(L, i + 1, ARRAY,
                                      i || self->signature->is_linalg ? parameter->label : "self"),
                         NULL};
    else
      read_list(L, self);
  }
  settle_zeros(self->operands, self->scalars, (size_t)self->signature->operands);
}

// The rank that axes count in: the first operand's, or in a reduction that of all when broadcast.
static size_t rank_of(const call *self) {
  size_t most = 0;
  for (int i = 0; i < (self->signature->broadcasts ? self->signature->operands : 1); i++) {
    size_t rank = self->operands[i].array ? swcl_array_layout(self->operands[i].array)->rank : 0;
    if (rank > most) most = rank;
  }
  return most;
}

// Pushes the device of the operands, and returns its index.
static int push_device(lua_State *L, const call *self) {
  int first = 1;
  while (!self->operands[first - 1].array)
    if (++first > self->signature->operands)
      raise_misuse(L, "at least one operand must be an array");
  bool is_list = self->signature->takes_list && first == self->signature->operands;
  if (is_list) {
    lua_rawgeti(L, first, 1);
    check_object(L, -1, ARRAY, self->signature->item); // a finalizer could have changed the list
  }
  push_owner(L, is_list ? -1 : first);
  return lua_gettop(L);
}

// ---- Options

// An axis counts from 1, or back from -1.
static swcl_axis_list to_axes(lua_State *L, size_t dimensions, const int64_t *given, size_t count,
                              size_t *axes) {
  int64_t rank = (int64_t)dimensions;
  for (size_t i = 0; i < count; i++) {
    if (given[i] == 0 || given[i] > rank || given[i] < -rank)
      raise_misuse(L, "there is no axis %I in %d dimensions%s", (lua_Integer)given[i], (int)rank,
                   given[i] ? "" : "; axes count from 1");
    axes[i] = (size_t)(given[i] < 0 ? given[i] + rank : given[i] - 1);
  }
  return (swcl_axis_list){axes, count};
}

static void check_type(lua_State *L, int index, int type, const char *label) {
  if (lua_type(L, index) != type)
    raise_misuse(L, "%s must be a %s, got %s", label, lua_typename(L, type),
                 luaL_typename(L, index));
}

// Reads a pair, or one integer for both of its halves.
static void check_pair(lua_State *L, int index, const char *label, int64_t pair[2]) {
  int64_t given[SWCL_MAX_RANK];
  size_t count = check_integers(L, index, label, given, SWCL_MAX_RANK);
  if (count != 1 && count != 2)
    raise_misuse(L, "%s must be a number, { before, after }, or a list of such pairs", label);
  pair[0] = given[0];
  pair[1] = given[count - 1];
}

// Reads one of those, or a list of pairs. Returns the number of integers.
static size_t check_pairs(lua_State *L, int index, const char *label, int64_t *values) {
  size_t count = lua_istable(L, index) ? lua_rawlen(L, index) : 0;
  bool nested = count > 0 && lua_rawgeti(L, index, 1) == LUA_TTABLE;
  if (count > 0) lua_pop(L, 1);
  if (!nested) return check_pair(L, index, label, values), 2;
  if (count > SWCL_MAX_RANK) raise_misuse(L, "%s has at most %d pairs", label, SWCL_MAX_RANK);
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    check_pair(L, -1, label, values + 2 * i);
  }
  return 2 * count;
}

static swcl_norm check_norm(lua_State *L, int index, const char *label) {
  if (lua_type(L, index) == LUA_TNUMBER) return (swcl_norm){NULL, lua_tonumber(L, index)};
  if (lua_type(L, index) != LUA_TSTRING)
    raise_misuse(L, "%s must be a number or a string, got %s", label, luaL_typename(L, index));
  return (swcl_norm){check_text(L, index, label), 0};
}

// Sets the field of parameter number `at` from the value at `index`.
static void read_option(lua_State *L, call *self, int at, int index) {
  const swcl_operation_parameter *parameter = self->signature->parameters[at];
  const char *label = parameter->label;
  void *field = (char *)&self->options + parameter->offset;
  int64_t integers[SWCL_MAX_RANK];
  size_t count;
  switch (parameter->takes) {
  case SWCL_TAKES_AXIS:
  case SWCL_TAKES_NEW_AXIS:
    integers[0] = check_integer(L, index, label);
    *(swcl_axis_list *)field = to_axes(L, self->rank + (parameter->takes == SWCL_TAKES_NEW_AXIS),
                                       integers, 1, self->values[at].axes);
    break;
  case SWCL_TAKES_AXES:
    count = check_integers(L, index, label, integers, SWCL_MAX_RANK);
    *(swcl_axis_list *)field = to_axes(L, self->rank, integers, count, self->values[at].axes);
    break;
  case SWCL_TAKES_SIZES:
    count = check_integers(L, index, label, self->values[at].sizes, SWCL_MAX_RANK);
    *(swcl_size_list *)field = (swcl_size_list){self->values[at].sizes, count};
    break;
  case SWCL_TAKES_PAIRS:
    count = check_pairs(L, index, label, self->values[at].sizes);
    *(swcl_size_list *)field = (swcl_size_list){self->values[at].sizes, count};
    break;
  case SWCL_TAKES_NUMBER:
    if (!to_element(L, index, &self->values[at].number))
      self->values[at].number = check_scalar(L, index, label);
    *(const swcl_scalar **)field = &self->values[at].number;
    break;
  case SWCL_TAKES_SLICES:
    count = check_slices(L, index, self->values[at].slices);
    *(swcl_slice_list *)field = (swcl_slice_list){self->values[at].slices, count};
    break;
  case SWCL_TAKES_WORD: *(const char **)field = check_text(L, index, label); break;
  case SWCL_TAKES_FLAG:
    check_type(L, index, LUA_TBOOLEAN, label);
    *(bool *)field = lua_toboolean(L, index);
    break;
  case SWCL_TAKES_DTYPE:
    check_type(L, index, LUA_TSTRING, label);
    self->values[at].dtype = check_dtype(L, index);
    *(const swcl_dtype **)field = &self->values[at].dtype;
    break;
  case SWCL_TAKES_INTEGER:
    self->values[at].sizes[0] = check_integer(L, index, label);
    *(const int64_t **)field = self->values[at].sizes;
    break;
  case SWCL_TAKES_NORM:
    self->values[at].norm = check_norm(L, index, label);
    *(const swcl_norm **)field = &self->values[at].norm;
    break;
  case SWCL_TAKES_OUTPUT: self->out = index; break;
  case SWCL_TAKES_ARRAY:
  case SWCL_TAKES_ARRAY_OR_NUMBER:
  case SWCL_TAKES_ARRAYS: break; // operands
  }
}

static void read_options(lua_State *L, call *self) {
  const signature *row = self->signature;
  int rest = row->required + 1;
  self->rank = rank_of(self); // before anything can close an operand
  for (int i = row->operands; i < row->required; i++) read_option(L, self, i, i + 1);
  if (lua_gettop(L) < rest) return;
  bool by_name =
      row->count > row->positional &&
      (row->positional == row->required || (lua_istable(L, rest) && lua_rawlen(L, rest) == 0));
  if (by_name) {
    check_options(L, rest, "the options", row->keys);
    for (int i = row->required; i < row->count; i++)
      if (push_option(L, rest, row->parameters[i]->name, LUA_TNONE))
        read_option(L, self, i, lua_gettop(L));
    return;
  }
  for (int i = row->required; i < row->positional; i++)
    if (!lua_isnoneornil(L, i + 1) || row->parameters[i]->takes == SWCL_TAKES_SLICES)
      read_option(L, self, i, i + 1);
}

// ---- Calls

// The arrays are fetched anew, since a finalizer may have closed one.
static swcl_status attempt_call(lua_State *L, call *self, swcl_array **made, swcl_error *error) {
  read_operands(L, self);
  if (self->out) self->options.out = check_object(L, self->out, ARRAY, "out");
  return swcl_operation_call(self->signature->operation, self->operands, self->count,
                             &self->options, made, error);
}

// Of the arrays on top of the stack, replaces those that have no dimensions by their elements.
static void read_scalars(lua_State *L, int count) {
  for (int last = lua_gettop(L), at = last - count + 1; at <= last; at++) {
    if (swcl_array_layout(check_object(L, at, ARRAY, "a result"))->rank) continue;
    push_element(L, at);
    luaL_callmeta(L, at, "__close"); // so that the next one takes its buffer from the pool
    lua_pop(L, 1);
    lua_replace(L, at);
    lua_settop(L, last);
  }
}

static int run(lua_State *L) {
  const signature *row = lua_touserdata(L, lua_upvalueindex(1));
  TRACEABLE(L, row->operation->name);
  if (lua_gettop(L) > row->most_arguments) {
    if (row->surplus) raise_misuse(L, "%s", row->surplus);
    raise_misuse(L, "%s got too many arguments", row->operation->name);
  }
  call self;
  self.signature = row;
  self.operands = memset(self.few, 0, sizeof self.few);
  self.count = (size_t)row->operands;
  self.out = 0;
  self.options = (swcl_operation_options){.size = sizeof self.options, .origin = 1};
  if (row->takes_list) measure_list(L, &self);
  read_operands(L, &self);
  if (lua_gettop(L) > row->operands || row->required > row->operands) read_options(L, &self);

  int results = (int)row->operation->result_count;
  swcl_array **places[MAX_RESULTS], *made[MAX_RESULTS];
  int fresh = self.out ? 0 : results, device = fresh ? push_device(L, &self) : 0;
  for (int i = 0; i < fresh; i++) places[i] = push_array(L, device);
  CHECK(L, attempt_call(L, &self, made, &error));
  for (int i = 0; i < fresh; i++) *places[i] = made[i];
  if (!fresh) return lua_pushvalue(L, self.out ? self.out : 1), 1;
  for (; results > 1 && !made[results - 1]; results--) lua_pop(L, 1);
  if (row->is_linalg || (row->reduces && !self.options.axes.items && !self.options.keep))
    read_scalars(L, results);
  return results;
}

// Lua gives a unary operator its operand twice.
static int run_operator(lua_State *L) {
  lua_settop(L, ((const signature *)lua_touserdata(L, lua_upvalueindex(1)))->operands);
  return run(L);
}

// ---- The module's functions

static bool is_of(const swcl_operation *operation, const char *family) {
  return strcmp(operation->family, family) == 0;
}

// A surplus argument is an error, but for those functions of release 0.1.0 that ignore it.
static void limit_arguments(signature *row) {
  static const struct {
    const char *name, *hint; // no hint if any number of arguments will do
  } special[] = {{"t", "t takes no axes; transpose takes a list of them"},
                 {"transpose", "transpose takes one list of axes"},
                 {"reshape", "reshape takes one list of sizes"},
                 {"slice", NULL},
                 {"copy", NULL},
                 {"cast", NULL},
                 {"concatenate", NULL}};
  bool named = row->count > row->positional, bare = row->positional > row->required;
  row->most_arguments = row->positional + (named && !bare);
  if (named && bare && row->parameters[row->required]->takes == SWCL_TAKES_AXES)
    row->surplus = "give the axes and the options in one table: { axis = { 1, 2 }, ... }";
  if (is_of(row->operation, "elementwise")) row->most_arguments = INT_MAX;
  for (size_t i = 0; i < sizeof special / sizeof special[0]; i++) {
    if (strcmp(special[i].name, row->operation->name) != 0) continue;
    row->surplus = special[i].hint;
    if (!row->surplus) row->most_arguments = INT_MAX;
  }
}

static const signature *push_signature(lua_State *L, const swcl_operation *operation) {
  if (operation->result_count > MAX_RESULTS ||
      swcl_operation_parameter_at(operation, MAX_PARAMETERS))
    raise_kind(L, SWCL_UNSUPPORTED, "%s has too many parameters or results", operation->name);
  signature *row = lua_newuserdatauv(L, sizeof *row, 0);
  *row = (signature){operation, .operands = (int)operation->operand_count,
                     .broadcasts = is_of(operation, "reduction"),
                     .is_linalg = is_of(operation, "linalg")};
  const swcl_operation_parameter *next;
  while ((next = swcl_operation_parameter_at(operation, (size_t)row->count))) {
    if (next->given != SWCL_GIVEN_ALWAYS) row->keys[row->count - row->required] = next->name;
    row->parameters[row->count++] = next;
    row->required += next->given == SWCL_GIVEN_ALWAYS;
    row->positional += next->given != SWCL_GIVEN_BY_NAME;
    row->reduces |= strcmp(next->name, "keep") == 0;
    if (next->takes != SWCL_TAKES_ARRAYS) continue;
    row->takes_list = true;
    snprintf(row->item, sizeof row->item, "%s to %s", next->label, operation->name);
  }
  limit_arguments(row);
  return row;
}

// The metamethod for a function, or NULL. The Lua layer decides what * is.
static const char *operator_of(const char *name) {
  static const char *const operators[][2] = {
      {"__add", "add"}, {"__sub", "sub"},   {"__div", "div"},  {"__idiv", "idiv"}, {"__mod", "mod"},
      {"__pow", "pow"}, {"__band", "band"}, {"__bor", "bor"},  {"__bxor", "bxor"}, {"__shl", "shl"},
      {"__shr", "shr"}, {"__unm", "neg"},   {"__bnot", "bnot"}};
  for (size_t i = 0; i < sizeof operators / sizeof operators[0]; i++)
    if (strcmp(operators[i][1], name) == 0) return operators[i][0];
  return NULL;
}

// An operation whose first operand can be an array is a method. Each is also among the module's
// `functions`, but for the methods that make views and copies. Linear algebra has a table to
// itself.
void add_operations(lua_State *L) {
  int module = lua_gettop(L), functions = module + 1, linalg = module + 2;
  int methods = module + 4, metatable = module + 5;
  lua_newtable(L);
  lua_newtable(L);
  lua_getfield(L, module, "array");
  lua_getfield(L, -1, "methods");
  luaL_getmetatable(L, ARRAY);
  const swcl_operation *operation;
  for (size_t i = 0; (operation = swcl_operation_at(i)); i++, lua_settop(L, metatable)) {
    bool is_method = push_signature(L, operation)->parameters[0]->takes != SWCL_TAKES_ARRAYS;
    const char *metamethod = operator_of(operation->name);
    if (metamethod) {
      lua_pushvalue(L, -1);
      lua_pushcclosure(L, run_operator, 1);
      lua_setfield(L, metatable, metamethod);
    }
    lua_pushcclosure(L, run, 1);
    if (is_of(operation, "linalg")) {
      lua_setfield(L, linalg, strchr(operation->name, '.') + 1);
      continue;
    }
    lua_pushvalue(L, -1);
    if (is_method) lua_setfield(L, methods, operation->name);
    if (is_of(operation, "fourier")) continue; // the Lua layer puts them in cl.fft
    if (!is_method || !is_of(operation, "shape")) lua_setfield(L, functions, operation->name);
  }
  lua_settop(L, linalg);
  lua_setfield(L, module, "linalg");
  lua_setfield(L, module, "functions");
}
