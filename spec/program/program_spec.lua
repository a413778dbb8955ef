local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local portable = require "spec.support.portable"
local shell = require "spec.support.shell"

local function body(expression)
  return ("kernel void k(global float *x) { *x = %s; }\n"):format(expression)
end

local function value(dev, source, options)
  local x = dev:zeros {}
  assert(dev:build(source, options)):kernel "k"({ global = 1 }, x)
  return x:to_table()
end

local function failure(dev, source, options, ...)
  local program, message, kind = dev:build(source, options)
  assert.same({ nil, "build" }, { program, kind }, message)
  expect.text(message, "switchcl: build: ", ...)
  return message
end

local function files(texts)
  local folder = shell.folder() .. "/my \"kernels\" & more"
  for name, text in pairs(texts) do shell.write(folder .. "/" .. name, text) end
  return folder
end

devices.each(function(label, device)
  describe("a program " .. label, function()
    it("that fails gives the file, the line and its text, not a number", function()
      local message = failure(device(), "kernel void k(global int *x) {\n  *x = A + nope;\n}",
        { name = "my file.cl", defines = { A = 1, B = 2 } }, "my file.cl:2:12:", "'nope'")
      assert.equal(1, select(2, message:gsub("%*x = A %+ nope;\n +%^", "")))
      assert.matches("^[^\n]* does not compile on [^\n]*:\n[^\n]*my file.cl:2", message)
      assert.is_nil(message:match "CL_BUILD" or message:match "input.cl")
    end)

    it("counts lines in and after included files, taken or not", function()
      local folder = files { ["a.h"] = "// a\nconstant int a = in_header;\n", ["b.h"] = "\n\n\n" }
      failure(device(), '#include "a.h"\n#if 0\n#include "b.h"\n#endif\n' .. body "in_main",
        { include = folder }, folder .. "/a.h:2:18:", "int a = in_header;", "source:5:",
          "= in_main;")
    end)

    it("fails on a missing header or function, or an option that the driver lacks", function()
      failure(device(), '\n#include "absent.h"', nil, "source:2:", "absent.h")
      failure(device(), "float f(void);\n" .. body "f()")
      failure(device(), body "1", { options = "-cl-no-such-thing" }, "-cl-no-such-thing")
    end)

    it("takes defines, options, and include folders with spaces", function()
      local folder = files { ["sub dir/a.h"] = '#include "b.h"', ["sub dir/b.h"] = "#define B 32" }
      local other = shell.folder() .. "/two words"
      shell.write(other .. "/c.h", "#define C 64")
      local source = '#include "sub dir/a.h"\n#include <c.h>\n'
      assert.equal(127.5,
        value(device(), source .. body "REAL - NEG + YES + NO + TWICE(4) + D + B + C", {
        defines = { REAL = 2.5, NEG = -4, YES = true, NO = false, ["TWICE(v)"] = "(2 * (v))" },
        include = { folder },
        options = ('-cl-mad-enable -D "D=(8 + 8)" -I "%s"'):format(other),
      }))
    end)

    it("finds a header that a macro names, in such a folder or beside the source", function()
      local folder, source = files { ["n.h"] = "#define N 3" }, "#include H\n" .. body "N"
      local defines = { H = '"n.h"' }
      assert.equal(3, value(device(), source, { defines = defines, include = folder }))
      assert.equal(3, value(device(), source, { defines = defines, name = folder .. "/main.cl" }))
    end)

    it("takes lists in -D, obeys -U, and passes over folders that do not exist", function()
      local folder = files { ["n.h"] = "#ifdef GONE\n#error\n#endif\n#define N 100" }
      local options = { include = { "/nowhere", folder },
        options = "-DP=3,4 -D GONE -U GONE -I no-such-folder -isystem/nowhere" }
      for _, include in ipairs { '#include "n.h"\n', '#define H "n.h"\n#include H\n' } do
        assert.equal(104, value(device(), include .. body "N + ((int2)(P)).y", options))
      end
    end)

    it("lists its kernels", function()
      local program = assert(device():build "kernel void one() {}\nkernel void two(int n) {}")
      local names = program.kernels
      table.sort(names)
      assert.same({ "one", "two" }, names)
      expect.error("argument", function() program:kernel "three" end, "'three'", "one", "two")
      assert.same({}, assert(device():build "").kernels)
    end)
  end)
end)

describe("a program", function()
  local dev = devices.shared("oclgrind", true)

  it("keeps its warnings, also when it comes from the cache", function()
    for _, runtime in ipairs { "pocl", "pocl", "oclgrind", "oclgrind" } do
      local program = assert(devices.shared(runtime, true):build("\n#warning look\n" .. body "1"))
      expect.text(program.log, "source:2:2:", "#warning look")
    end
  end)

  it("of switchcl's own prints no warnings in the user's process", function()
    assert.same({ "", 0 }, { shell.lua([[
      local a = assert(cl.open { runtime = "oclgrind", isolate = false }):ones { 2, 2 }
      cl.gemm(a, a, { kernel = "cpu" })]], { XDG_CACHE_HOME = shell.folder() }) })
  end)

  it("has its numbers written exactly", function()
    assert.equal(1, value(dev, body [[THIRD == 1.0 / 3 && WHOLE / 4 == 0.5 && LEAST < -MOST
      && isinf(BIG) && BIG < 0 && isnan(NONE) && ALL == ULONG_MAX]], { defines = {
      THIRD = 1 / 3, WHOLE = portable.HAS_INTEGERS and 2.0 or "2.0",
      LEAST = math.mininteger, MOST = math.maxinteger,
      BIG = -math.huge, NONE = 0 / 0, ALL = { unsigned = -1 } } }))
  end)

  it("and its results read the same under a locale with a decimal comma", function()
    local folder = shell.folder()
    assert.same({ "", 0 },
      { shell.run("localedef -i de_DE -f UTF-8 " .. shell.quote(folder .. "/de")) })
    local output = shell.lua(([[
      assert(os.setlocale "de")
      local number = jit and "2,5" or tostring(2.5) -- LuaJIT ignores the locale
      print(number)
      for _, isolate in ipairs { true, false } do
        local dev = assert(cl.open { runtime = "pocl", isolate = isolate })
        local x = dev:zeros(1)
        dev:build(%q, { defines = { X = 2.5 } }):kernel "k"({ global = 1 }, x)
        print(x)
        print(pcall(dev.build, dev, "", { options = "-DX=" .. number }))
      end]]):format(body "X"), { LOCPATH = folder })
    assert.matches("^2,5\n" .. ("[^\n]*\n%[2%.5%]\nfalse[^\n]*decimal comma[^\n]*\n"):rep(2),
      output)
  end)

  it("includes a guarded header once, even in a cycle", function()
    local folder = files {
      ["a.h"] = '// a\n#ifndef A_H\n#define A_H\n#include "b.h"\nconstant int a = 1;\n#endif\n',
      ["b.h"] = '#pragma once\n#include "a.h"\n#include "b.h"\nconstant int b = 2;\n',
    }
    local source = '#if 0\n#include "b.h"\n#endif\n#include "a.h"\n#include "b.h"\n#include "a.h"\n'
    assert.equal(3, value(dev, source .. body "a + b", { name = folder .. "/main.cl" }))
  end)

  it("includes a header again after one that named it was shut out by its guard", function()
    local folder = files {
      ["a.h"] = "#ifndef UTIL_H\n#define UTIL_H\n#endif",
      ["b.h"] = '#ifndef UTIL_H\n#define UTIL_H\n#include "n.h"\n#endif',
      ["n.h"] = "#ifndef N_H\n#define N_H\n#define N 4\n#endif",
    }
    local source = '#include "b.h"\n#include "n.h"\n' .. body "N"
    assert.equal(4, value(dev, '#include "a.h"\n' .. source, { include = folder }))
    assert.equal(4, value(dev, source, { include = folder, defines = { UTIL_H = 1 } }))
  end)

  it("finds a header that a macro names beside the header that uses the macro", function()
    local folder = files { ["d/a.h"] = '#define H "n.h"\n#include H', ["d/n.h"] = "#define N 2" }
    assert.equal(2, value(dev, '#include "d/a.h"\n' .. body "N", { include = folder }))
  end)

  it("stays small when twenty guarded headers all include one another", function()
    local texts, all = {}, ""
    for i = 1, 20 do all = all .. ('#include "%d.h"\n'):format(i) end
    for i = 1, 20 do
      texts[i .. ".h"] = ("#if !defined(H%d)\n#define H%d 1\n%s#endif"):format(i, i, all)
    end
    assert.equal(2, value(dev, all .. body "H1 + H20", { include = files(texts) }))
  end)

  it("includes an unguarded header each time, and none from a comment", function()
    local folder = files { ["one.h"] = "+ 1", ["bad.h"] = "*/ bad" }
    assert.equal(2,
      value(dev, body '0\n#include "one.h"\n/*\n#include "bad.h"\n*/\n # include <one.h>\n',
      { include = folder }))
  end)

  it("includes a header that a condition keeps from including itself for ever", function()
    local folder = files { ["r.h"] = '#ifndef AGAIN\n#define AGAIN\n#include "r.h"\n#endif\n+ 1\n' }
    assert.equal(2, value(dev, body '0\n#include "r.h"\n', { include = folder }))
  end)

  it("refuses an endless cycle of includes", function()
    local folder = files { ["a.h"] = '#include "b.h"\n#include "b.h"', ["b.h"] = '#include "a.h"' }
    failure(dev, '#include "a.h"', { include = folder }, "add an include guard", "/b.h:1:")
  end)

  it("sees a header change, even one that a macro names", function()
    local folder = shell.folder()
    for number = 1, 2 do
      shell.write(folder .. "/n.h", "#define N " .. number)
      for _, include in ipairs { '#include "n.h"\n', '#define H "n.h"\n#include H\n' } do
        assert.equal(number, value(dev, include .. body "N", { include = folder }))
      end
    end
  end)

  it("reads files as editors save them", function()
    for _, newline in ipairs { "\r\n", "\r" } do
      local function saved(text) return "\239\187\191" .. text:gsub("\n", newline) end
      local options = { include = files { ["a.h"] = saved "// caf\233\n#define A \\\n 5\n" } }
      assert.equal(5, value(dev, saved('// a\n#include "a.h"\n' .. body "A"), options))
      failure(dev, saved('// a\n#include "a.h"\n' .. body "nope"), options, "source:3:")
    end
    expect.error("argument", function() dev:build "\255\254k\0e\0" end, "UTF-16")
  end)

  it("refuses malformed options before the driver sees them", function()
    local in_process = devices.shared("pocl", false) -- which several of them would crash
    for _, case in ipairs {
      { "-D needs a name", options = "-D" },
      { "-I needs a folder", options = "-w -I" },
      { "-D needs a name", options = "-D -w" },
      { "'' cannot be the name", options = "-D=1" },
      { "quote is left open", options = '-D "A=1' },
      { "'fast' is not an OpenCL build option", options = "fast" },
      { "'-cl-std=' is not", options = "-cl-std=" },
      { "-include needs a file", options = "-include" },
      { "-isystem needs a folder", options = "-isystem -w" },
      { "'A=1' cannot be the name", options = "-UA=1" },
      { "longer than 64 KiB", options = ("-w "):rep(30000) },
      { "options must be a string", options = { "-w" } },
      { "'A B' cannot be the name", defines = { ["A B"] = 1 } },
      { "the define A must be", defines = { A = "1\n#error" } },
      { "the define A must be", defines = { A = "1 /*" } },
      { "the define A must be", defines = { A = "1 \\ \f" } },
      { "the define A must be", defines = { A = [['"' /*]] } },
      { "the define A must be", defines = { A = {} } },
      { "the name of a define must be a string", defines = { "A" } },
      { "unknown key 'define'", define = {} },
    } do
      local message = table.remove(case)
      expect.error("argument", function() in_process:build(body "1", case) end, message)
    end
  end)
end)
