-- Needs no driver and no Lua module, so that `make test-ports` can run it on builds for other
-- systems: PORT_CC is their compiler.
local expect = require "spec.support.expect"
local mock = require "spec.support.mock"
local shell = require "spec.support.shell"

local CC = os.getenv "PORT_CC" or "cc"
local PRIVATE = shell.build .. "/lib/switchcl"

local function host(name, arguments, env)
  local words = { "timeout -k 5 300", shell.quote(shell.build .. "/spec/" .. name) }
  for _, word in ipairs(arguments) do words[#words + 1] = shell.quote(word) end
  return shell.run(table.concat(words, " "), env)
end

local function opaque(name)
  local path = ("%s/opaque-%s.so"):format(shell.folder(), name)
  return shell.write(path, shell.read(shell.build .. "/spec/libopaque.so"))
end

local function build_client(flags)
  local client = shell.folder() .. "/libclient.so"
  assert.same({ "", 0 }, { shell.run(("%s -O2 -Isrc -fPIC -shared %s -o %s %s -L%s -lOpenCL")
    :format(CC, flags, shell.quote(client), "spec/support/libraries/client.c",
      shell.quote(PRIVATE))) })
  return client
end

describe("a call", function()
  it("reaches its owner among libraries with no dispatch table, while a thread switches", function()
    assert.same({ "opaque-a.so\nMock\nopaque-b.so\n", 0 },
      { host("routing", { opaque "a", mock "icd1", opaque "b" }) })
  end)

  for _, kind in ipairs { "icd1", "icd2" } do
    it("reaches each entry of a driver of kind " .. kind .. ", found by its .icd file", function()
      local folder = shell.folder()
      shell.write(folder .. "/mine.icd", mock(kind) .. "\n")
      local names = { "clGetDeviceIDs", "clFinish", "clEnqueueReadBufferRect", "clSVMFree" }
      local arguments = { "mine", 0 }
      for _, name in ipairs(names) do arguments[#arguments + 1] = "swcl_" .. name end
      assert.same({ table.concat(names, "\n") .. "\n", 0 },
        { host("call_entries", arguments, { OCL_ICD_VENDORS = folder }) })
    end)
  end

  it("reaches its owner among more drivers than there are shortcuts", function()
    local arguments, folder = { PRIVATE .. "/libOpenCL.so.1" }, shell.folder()
    for i = 1, 129 do arguments[i + 1] = mock(i, folder) end
    assert.same({ ("CL_INVALID_COMMAND_QUEUE "):rep(4) .. "258\n", 0 },
      { host("many_drivers", arguments) })
  end)

  it("does not run past the end of an old driver's table", function()
    assert.same({ "clCreateImage\nnothing\n", 0 },
      { host("call_entries", { mock "old", 0, "swcl_clCreateImage", "swcl_clSVMAlloc" }) })
  end)
end)

for _, flags in ipairs { "-Wl,-z,lazy", "-Wl,-z,now,-z,relro", "-fno-plt -Wl,-z,now,-z,relro" } do
  describe(("a library built with %s, in a host with cl* variables,"):format(flags), function()
    local client, runtime, env

    lazy_setup(function()
      client, runtime = build_client(flags), opaque "chosen"
      env = { LD_LIBRARY_PATH = PRIVATE } -- for a system with no libOpenCL.so.1
    end)

    it("crashes when it is merely loaded", function()
      assert.equal(128 + 11, select(2, host("adopter", { runtime, client, "dlopen" }, env)))
    end)

    it("works when it is adopted", function()
      -- musl does not know a loaded library by its SONAME, so it must be able to find one.
      assert.same({ "opaque-chosen.so\n", 0 },
        { host("adopter", { runtime, client, "adopt" }, CC:find "^musl" and env) })
    end)

    it("works when it is adopted after the host has loaded it", function()
      assert.same({ "opaque-chosen.so\n", 0 },
        { host("adopter", { runtime, client, "dlopen", "adopt", "adopt" }, env) })
    end)
  end)
end

describe("a library whose imports cannot be made writable", function()
  it("is an error that names the fallback, and is left working", function()
    local client = build_client "-Wl,-z,now,-z,relro"
    local output, status = host("sealed_imports", { client },
      { LD_LIBRARY_PATH = PRIVATE, SWITCHCL_RUNTIME = opaque "chosen" })
    assert.equal(0, status, output)
    expect.text(output, "unsupported: the imports of " .. client .. " cannot be made writable",
      "(Permission denied); start the program with `switchcl run` instead\nopaque-chosen.so\n")
  end)
end)

describe("adopting a library that is not there", function()
  it("is an error that names it", function()
    local output, status = host("adopter", { opaque "a", "/nowhere/libx.so", "adopt" })
    assert.equal(1, status)
    assert.matches("^runtime: .*/nowhere/libx.so", output)
  end)
end)
