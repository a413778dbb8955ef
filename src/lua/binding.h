// What the files of the Lua module share. The module uses only the library's public headers.
//
// Any call into Lua that allocates may jump. So a userdata is made first, closed, and only then
// given its object; and C memory that must outlive such a call is itself a userdata.
#pragma once

#include "compat.h"

#include <switchcl/array.h>

#define DEVICE "switchcl.device"
#define ARRAY "switchcl.array"
#define PROGRAM "switchcl.program"
#define KERNEL "switchcl.kernel"
#define EVENT "switchcl.event"
#define QUEUE "switchcl.queue"
#define TRANSFER "switchcl.transfer"
#define EXPRESSION "switchcl.expression"
#define IMAGE "switchcl.image"
#define SAMPLER "switchcl.sampler"
#define MEMORY "switchcl.memory"

// ---- error.c and failure.c

// These raise "switchcl: KIND: message". The format is lua_pushfstring's.
_Noreturn void raise_error(lua_State *L, const swcl_error *error);
_Noreturn void raise_kind(lua_State *L, swcl_status kind, const char *format, ...);
#define raise_misuse(L, ...) raise_kind(L, SWCL_ARGUMENT, __VA_ARGS__)
// Raises if the caller was at fault; else returns nil, message, kind.
int return_failure(lua_State *L, const swcl_error *error);

// ---- interrupt.c

// Raises a pending Ctrl-C, also in a coroutine. `error` is that of the call that it ended, or NULL.
void raise_if_interrupted(lua_State *L, const swcl_error *error);

// Both let Ctrl-C end the waits of a library call that this state makes. One that is pending is
// raised instead, but in a coroutine not by the second, whose call must still be made.
void begin_call(lua_State *L), begin_closing(lua_State *L);
swcl_status end_call(swcl_status status);
#define CALL(L, call) (begin_call(L), end_call(call))

// For a call that takes `&error`. Out of memory, it collects garbage and tries once more, so the
// call must fetch its objects anew: a finalizer may have closed them.
#define CHECK(L, call)                                                                             \
  do {                                                                                             \
    swcl_error error;                                                                              \
    for (int attempt = 0; CALL(L, call) != SWCL_OK; attempt++) {                                   \
      if (error.kind != SWCL_MEMORY || attempt) raise_error(L, &error);                            \
      lua_gc(L, LUA_GCCOLLECT, 0);                                                                 \
    }                                                                                              \
  } while (0)

// ---- object.c

typedef struct {
  const char *name; // of its metatable
  // `close` is added to the methods. An __index gets only the keys that are not strings.
  const luaL_Reg *methods, *metamethods;
  void (*release)(void *object);
  bool (*field)(lua_State *L, const char *key); // pushes a property of the object at index 1
} object_type;

// These two expect the module's table on top of the stack, and leave it there.
void register_type(lua_State *L, const object_type *type);
void add_methods(lua_State *L, const char *type, const luaL_Reg *methods);
// Pushes a closed object that belongs to the device at index `device` (0 for none), and returns
// the place for its pointer.
void *push_object(lua_State *L, const char *type, int device);
// Pushes the device that an object belongs to.
void push_owner(lua_State *L, int index);
// Raises unless the value is an open object of that type. `what` names it.
void *check_object(lua_State *L, int index, const char *type, const char *what);

// ---- value.c

// Raises unless the value is nil, or a table whose keys are all among `known`, which ends in NULL.
void check_options(lua_State *L, int index, const char *what, const char *const *known);
// Pushes an option, which must be nil or of that Lua type. Returns whether it is there.
bool push_option(lua_State *L, int index, const char *name, int type);
// These leave the value on the stack. An absent string is NULL, a timeout 0, and a flag false.
const char *string_option(lua_State *L, int index, const char *name);
double timeout_option(lua_State *L, int index);
bool flag_option(lua_State *L, int index, const char *name);
// Fills and returns `scalar`, or returns NULL if the option is absent.
const swcl_scalar *scalar_option(lua_State *L, int index, const char *name, swcl_scalar *scalar);

const char *check_text(lua_State *L, int index, const char *what);
lua_Integer check_integer(lua_State *L, int index, const char *what);
// Reads one integer, or a list of at most `limit`. Returns how many.
size_t check_integers(lua_State *L, int index, const char *what, int64_t *values, size_t limit);
void push_integers(lua_State *L, const int64_t *values, size_t count);
swcl_dtype check_dtype(lua_State *L, int index);

// A number, { re =, im = } or { unsigned = }.
bool to_scalar(lua_State *L, int index, swcl_scalar *scalar);
// Any of those, or a boolean.
bool to_element(lua_State *L, int index, swcl_scalar *scalar);
swcl_scalar check_scalar(lua_State *L, int index, const char *what);
// An array, or what to_element takes, which is put in `scalar`.
swcl_operand check_operand(lua_State *L, int index, const char *what, swcl_scalar *scalar);
// Without an integer subtype, -0 is a float beside an array of floats, and else the integer 0.
void settle_zeros(const swcl_operand *operands, swcl_scalar *scalars, size_t count);
// Raises for an integer that this Lua could only round.
void push_scalar(lua_State *L, swcl_scalar scalar);
// Pushes the digits of an integer, which is exact on every Lua.
const char *push_decimal(lua_State *L, swcl_scalar integer);

// ---- memory.c

typedef struct {
  void *data;
  size_t size;
  bool writable;
  void *const *owner; // NULL, or the place of an object whose finalizer frees the bytes
} host_memory;

// These take a string, a cl.memory, an FFI array or struct, or one of LÖVE's Data objects. The
// memory is there for as long as that value is.
bool to_memory(lua_State *L, int index, const char *what, host_memory *memory);
host_memory check_memory(lua_State *L, int index, const char *what, bool to_write);
// Pushes a cl.memory, which keeps the value at index `keeper` alive.
host_memory *push_memory(lua_State *L, host_memory memory, int keeper);

// ---- nested.c

// Pushes a userdata with the elements of a nested table, and fills in its shape.
void *pack_nested(lua_State *L, int index, swcl_layout *layout, size_t *bytes);
void push_nested(lua_State *L, const swcl_layout *layout, const char *elements);

// ---- result.c

// Collects garbage if device memory has piled up.
void weigh_device_memory(lua_State *L);
// Pushes a closed array for the device at that index, first collecting garbage if arrays have piled
// up.
swcl_array **push_array(lua_State *L, int device);
// The same, for the device of the array at that index.
swcl_array **push_sibling(lua_State *L, int index);

// ---- elements.c

// These take absolute indices. The first sets an array from any value that `assign` takes; the
// second reads an array of one element.
void assign_value(lua_State *L, int to, int from);
void push_element(lua_State *L, int index);
// Pushes an array with the elements of a nested table, and the device and type of another.
void push_array_like(lua_State *L, int array, int table);

// ---- index.c

// An index into a dimension of that size, counted from 1 or back from -1, as the library counts it.
int64_t check_index(lua_State *L, int64_t index, size_t dimension, int64_t size);
// An index, or { first, last, step } with any of them left out, from the stack.
swcl_slice check_slice(lua_State *L, int index, size_t dimension, int64_t size);
// Those from index `first` to the top, for the array at index 1. Returns how many there are.
size_t check_slices(lua_State *L, int first, swcl_slice *slices);
int index_array(lua_State *L), assign_indexed(lua_State *L);

// ---- event.c

// Raises unless the value can be called. `who` would call it.
void check_callable(lua_State *L, int index, const char *who);
// Makes the device's current queue wait for the event, or the list of events, at that index.
void follow_events(lua_State *L, swcl_device *device, int index);
int mark_queue(lua_State *L), order_after(lua_State *L);

// ---- trace.c

// Starts a function that cl.fuse can record. During a trace, the tracer gets the name, the function
// and its arguments instead. lua/switchcl/fuse/trace.lua knows which names may write to an array.
#define TRACEABLE(L, name)                                                                         \
  if (is_tracing(L)) return call_tracer(L, name)
bool is_tracing(lua_State *L);
int call_tracer(lua_State *L, const char *name);
// Set by begin_call. A trace that has missed a call cannot be repeated.
extern _Thread_local bool library_was_called;
void add_tracing(lua_State *L);

// ---- label.c

// Tells a profile, if one is recording, which line makes the next call of the library.
void label_call(lua_State *L);
// For a file of the module's own to call, so that lines in its folder are passed over.
int note_own_files(lua_State *L);

// ---- The types, a file each, and the functions that they add to the module or to devices.

extern const object_type device_type, array_type, program_type, kernel_type, event_type;
extern const luaL_Reg runtime_functions[], gemm_functions[], store_functions[];
extern const luaL_Reg record_functions[], compare_functions[], crew_functions[];
extern const luaL_Reg array_constructors[], embed_functions[], device_functions[];
extern const luaL_Reg index_methods[], operation_list_functions[];

// Each adds its types, methods and functions to the module, whose table is on top of the stack.
void add_operations(lua_State *L), add_expressions(lua_State *L);
void add_images(lua_State *L), add_properties(lua_State *L), add_linking(lua_State *L);
void add_archives(lua_State *L);
void add_structs(lua_State *L), add_struct_arrays(lua_State *L);
void add_blas(lua_State *L), add_npy(lua_State *L), add_memory(lua_State *L);
void add_pinned(lua_State *L), add_profiles(lua_State *L);
void add_queues(lua_State *L), add_transfers(lua_State *L), add_pending_builds(lua_State *L);

int device_handles(lua_State *L);
int array_handle(lua_State *L);
int wrap_buffer(lua_State *L);
int build_program(lua_State *L);
// Reads the source at index 2, which it returns, and the options at index 3.
const char *read_build(lua_State *L, size_t *length, swcl_build_options *options);
int time_function(lua_State *L);
void read_runtime_options(lua_State *L, int index, swcl_runtime_options *options);
void push_device_info(lua_State *L, const swcl_device_info *info);
int new_from_table(lua_State *L);

// Set a field of the table on top of the stack.
#define SET(L, type, key, value) (lua_push##type(L, value), lua_setfield(L, -2, key))
