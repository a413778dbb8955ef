-- Other people's source, built against an installation as a user would build it.
local shell = require "spec.support.shell"

describe("with switchcl installed,", function()
  local prefix

  lazy_setup(function()
    prefix = shell.folder()
    local output, status = shell.run("env -u MAKEFLAGS make install PREFIX=" .. shell.quote(prefix))
    assert.equal(0, status, output)
  end)

  -- Whatever is built must reach OpenCL by no other way than ours.
  local function build(compiler, source, packages)
    local program = shell.quote(shell.folder() .. "/program")
    local command = ("%s -o %s %s $(pkg-config --cflags --libs %s) -lm -ldl")
      :format(compiler, program, source, packages)
    assert.same({ "", 0 }, { shell.run(command, { PKG_CONFIG_PATH = prefix .. "/lib/pkgconfig" }) })
    assert.is_nil(shell.run("nm -D -u " .. program):match " cl%u%w+")
    return program
  end

  for _, case in ipairs {
    { "switchcl", "switchcl/cl.h" },
    { "switchcl", "switchcl/cl.h", "CL/opencl.h" },
    { "switchcl-opencl", "CL/opencl.h", "switchcl/cl.h" },
    { "switchcl-opencl", "CL/cl.h" },
    { "switchcl-opencl", "CL/opencl.h" },
    { "switchcl-opencl", "switchcl/cl.h", "CL/cl.h" },
  } do
    local includes = "#include <" .. table.concat(case, ">\n#include <", 2) .. ">\n"
    it(("%s works in C and C++ with %s"):format(table.concat(case, ", ", 2), case[1]), function()
      local source = shell.write(shell.folder() .. "/name.c", includes .. [[
        #include <stdio.h>
        int main(void) {
          char name[64] = "";
          clGetPlatformInfo(NULL, CL_PLATFORM_NAME, sizeof name, name, NULL);
          return puts(name) < 0;
        }]])
      for _, compiler in ipairs { "cc -std=c99", "c++ -x c++" } do
        local flags = " -Wall -Wextra -DCL_TARGET_OPENCL_VERSION=120"
        assert.same({ "Mock\n", 0 }, { shell.run(build(compiler .. flags, source, case[1]),
          { SWITCHCL_RUNTIME = shell.build .. "/spec/libmock.so" }) })
      end
    end)
  end

  it("switchcl/cl.h refuses to come too late", function()
    assert.matches("must come before", (shell.run(
      "printf '#include <%s/cl.h>\\n' CL switchcl | cc -Iinclude -fsyntax-only -x c -")))
  end)

  for _, case in ipairs {
    { "vkfft.c", "switchcl-opencl", "pocl", "VkFFT on pocl: 8 0" },
    { "bindings.cpp", "switchcl-opencl", "oclgrind-rt", "C++ on Oclgrind: 4 9 16" },
    { "clfft.c", "switchcl", "oclgrind-rt", "clFFT on oclgrind-rt: 8 0" },
    { "lua_host.c", "switchcl lua5.4", "oclgrind-rt", "squared by Lua: 7 10 15 22" },
  } do
    local file, packages, runtime, printed = table.unpack(case)
    it("the example " .. file .. " runs", function()
      local program = build(file:find "cpp$" and "c++" or "cc", "examples/embed/" .. file, packages)
      local output, status = shell.run("timeout 300 " .. program .. " " .. runtime)
      assert.same({ printed, 0 }, { output:match "([^\n]*)\n$", status }, output)
    end)
  end
end)
