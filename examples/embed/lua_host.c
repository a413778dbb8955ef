// An application with OpenCL code of its own chooses the runtime, and lends its script a buffer.
//   cc lua_host.c $(pkg-config --cflags --libs switchcl lua5.4)
#define CL_TARGET_OPENCL_VERSION 120

#include "check.h"

#include <lauxlib.h>
#include <lualib.h>
#include <switchcl/cl.h>

static const char script[] = "local queue, buffer = ...\n"
                             "local device <close> = assert(require 'switchcl'.wrap_queue(queue))\n"
                             "local matrix = device:wrap(buffer, { 2, 2 }, 'f32')\n"
                             "matrix:assign(matrix * matrix)\n";

int main(int count, char **words) {
  swcl_runtime *runtime = NULL;
  if (count > 1) CHECK(swcl_runtime_open(words[1], NULL, &runtime, &error));
  swcl_choose_for_process(runtime);

  float values[] = {1, 2, 3, 4};
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  CHECK_CODE(clGetPlatformIDs(1, &platform, NULL));
  CHECK_CODE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);

  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  CHECK_CODE(luaL_loadstring(L, script));
  lua_pushlightuserdata(L, queue);
  lua_pushlightuserdata(L, buffer);
  if (lua_pcall(L, 2, 0, 0) != LUA_OK) stop_if(true, lua_tostring(L, -1));
  lua_close(L);

  // The script has given back its references, and ours are as they were.
  CHECK_CODE(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  printf("squared by Lua: %g %g %g %g\n", values[0], values[1], values[2], values[3]);
  CHECK_CODE(clReleaseMemObject(buffer));
  CHECK_CODE(clReleaseCommandQueue(queue));
  CHECK_CODE(clReleaseContext(context));
}
