// switchcl.core. Scripts use it through lua/switchcl/init.lua; lua/meta/core.lua declares its
// types.
#include "binding.h"

SWCL_API int luaopen_switchcl_core(lua_State *L);

int luaopen_switchcl_core(lua_State *L) {
  const object_type *const types[] = {&device_type, &array_type, &program_type, &kernel_type,
                                      &event_type};
  const luaL_Reg *const functions[] = {
      runtime_functions, gemm_functions,    store_functions,
      record_functions,  compare_functions, crew_functions,
      embed_functions,   device_functions,  operation_list_functions};
  luaL_checkversion(L);
  note_main_thread(L);
  lua_newtable(L);
  for (size_t i = 0; i < sizeof functions / sizeof(void *); i++) luaL_setfuncs(L, functions[i], 0);
  SET(L, string, "version", SWCL_VERSION);
  for (size_t i = 0; i < sizeof types / sizeof(void *); i++) register_type(L, types[i]);
  add_methods(L, DEVICE, array_constructors);
  add_methods(L, ARRAY, index_methods);
  add_operations(L);
  add_expressions(L);
  add_tracing(L);
  add_images(L);
  add_properties(L);
  add_linking(L);
  add_structs(L);
  add_struct_arrays(L);
  add_blas(L);
  add_npy(L);
  add_archives(L);
  add_memory(L);
  add_pinned(L);
  add_queues(L);
  add_transfers(L);
  add_pending_builds(L);
  add_profiles(L);
  return 1;
}
