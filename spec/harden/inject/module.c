// The Lua module `inject`: it arms the ledger, fails Lua's allocator, and takes stock.
#include "ledger.h"
#include "plain.h"

#include <dirent.h>
#include <lauxlib.h>
#include <lua.h>
#include <sanitizer/lsan_interface.h>
#include <signal.h>
#include <string.h>
#include <switchcl/compute.h>
#include <sys/wait.h>

static call_kind planned;
static lua_Alloc real_allocator;

static void *allocate(void *context, void *block, size_t before, size_t size) {
  bool grows = size > (block ? before : 0);
  if (grows && inject_should_fail(LUA_ALLOCATIONS, "Lua's allocator")) return NULL;
  return real_allocator(context, block, before, size);
}

static int integer_field(lua_State *L, const char *name) {
  lua_getfield(L, 1, name);
  return (int)luaL_checkinteger(L, -1);
}

// plan { calls =, code =, burst =, depth =, repeats = } begins a sweep; see ledger.h.
static int plan(lua_State *L) {
  lua_getfield(L, 1, "calls");
  planned = luaL_checkoption(L, -1, NULL, (const char *[]){"none", "libc", "driver", "lua", NULL});
  inject_ledger->code = integer_field(L, "code");
  inject_ledger->burst = integer_field(L, "burst");
  inject_ledger->depth = integer_field(L, "depth");
  inject_ledger->repeats = integer_field(L, "repeats");
  luaL_argcheck(L, inject_ledger->depth <= MAX_DEPTH, 1, "too deep");
  memset(inject_ledger->sites, 0, sizeof inject_ledger->sites);
  return 0;
}

// run(f, ...): the function that was failed meanwhile, or nil; then what pcall would return.
static int run(lua_State *L) {
  void *context = NULL;
  real_allocator = lua_getallocf(L, &context);
  lua_setallocf(L, allocate, context);
  inject_ledger->run++;
  inject_ledger->failures = 0;
  inject_ledger->armed = planned;
  bool succeeded = lua_pcall(L, lua_gettop(L) - 1, 1, 0) == LUA_OK;
  inject_ledger->armed = NO_CALLS;
  lua_setallocf(L, real_allocator, context);
  // A worker may be about to fail a call. After this it no longer can.
  bool failed = atomic_exchange(&inject_ledger->failures, inject_ledger->burst);
  lua_pushstring(L, failed ? inject_ledger->victim : NULL);
  lua_pushboolean(L, succeeded);
  lua_rotate(L, 1, 2);
  return 3;
}

static void set_count(lua_State *L, const char *name, lua_Integer count) {
  lua_pushinteger(L, count);
  lua_setfield(L, -2, name);
}

static int count_objects(object_kind kind) {
  int count = 0;
  for (int i = 0; i < inject_ledger->process_count && i < PROCESSES; i++) {
    int held = inject_ledger->processes[i].objects[kind];
    if (held && kill(inject_ledger->processes[i].id, 0) != 0)
      inject_ledger->processes[i].objects[kind] = 0; // they went with their process
    else
      count += held;
  }
  return count;
}

static int count_entries(const char *folder) {
  DIR *listing = opendir(folder);
  int count = 0;
  while (listing && readdir(listing)) count++;
  if (listing) closedir(listing);
  return count;
}

// How much is held of everything but the heap, by name.
static int stock(lua_State *L) {
  static const char *const names[] = {"contexts", "queues",  "buffers",
                                      "programs", "kernels", "events"};
  lua_newtable(L);
  for (object_kind kind = 0; kind < OBJECT_KINDS; kind++)
    set_count(L, names[kind], count_objects(kind));
  set_count(L, "array_bytes", (lua_Integer)swcl_memory_in_use());
  set_count(L, "descriptors", count_entries("/proc/self/fd"));
  set_count(L, "children", waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0);
  return 1;
}

// Whether this process's heap has leaked. Each worker looks at its own during its next call.
static int leaks(lua_State *L) {
  inject_ledger->leak_checks++;
  lua_pushboolean(L, __lsan_do_recoverable_leak_check());
  return 1;
}

int luaopen_inject(lua_State *L) {
  static const luaL_Reg functions[] = {{"plan", plan},
                                       {"run", run},
                                       {"stock", stock},
                                       {"leaks", leaks},
                                       {"plain_calls", inject_plain_calls},
                                       {0}};
  if (!inject_ledger) return luaL_error(L, "INJECT_LEDGER is not set");
  luaL_newlib(L, functions);
  return 1;
}
