rockspec_format = "3.0"
package = "switchcl"
version = "0.2.0-1"

-- `make rock` makes this absolute. A git URL works too; see docs/install.md.
source = { url = "switchcl-0.2.0.tar.gz" }

description = {
  summary = "OpenCL for Lua, on a runtime that the script chooses",
  detailed = [[
    Arrays, linear algebra, FFTs, kernels and a tuner. It links against no OpenCL library. If a
    driver crashes or hangs, the script gets an error and carries on.]],
  license = "MIT",
}

supported_platforms = { "linux" }
-- LuaJIT, Lua 5.1 and Lua 5.2 also need compat53, which a rockspec cannot ask for on some versions
-- only. See docs/install.md.
dependencies = { "lua >= 5.1, < 5.6", "argparse >= 0.7", "dkjson >= 2.5" }
external_dependencies = {
  OPENCL = { header = "CL/cl_icd.h" },
  XXHASH = { header = "xxhash.h" },
  JANSSON = { header = "jansson.h" },
  LIBZIP = { header = "zip.h" },
  VKFFT = { header = "vkFFT.h" },
}

build = {
  type = "make",
  variables = {
    BUILD = "build/rock",
    MODULE_TO_LIBRARY = "..",
    CFLAGS = "$(CFLAGS)",
    CPPFLAGS = "-idirafter '$(OPENCL_INCDIR)' -idirafter '$(XXHASH_INCDIR)' "
      .. "-idirafter '$(JANSSON_INCDIR)' -idirafter '$(LIBZIP_INCDIR)' "
      .. "-idirafter '$(VKFFT_INCDIR)'",
    LUA = "$(LUA)",
    LUA_CFLAGS = "-I'$(LUA_INCDIR)'",
  },
  install_target = "install-rock",
  install_variables = {
    ROCK_BINDIR = "$(BINDIR)",
    ROCK_LIBDIR = "$(LIBDIR)",
    ROCK_LUADIR = "$(LUADIR)",
  },
  copy_directories = { "docs" },
}
