local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

describe("the host's signal handlers", function()
  -- Only there does a division by zero trap, so that PoCL needs a handler.
  local on_x86 = shell.run((os.getenv "PORT_CC" or "cc") .. " -dumpmachine"):find "^x86"
  local POCL_NEEDS = on_x86 and " SIGFPE" or ""

  devices.each(function(label, _, runtime, isolate)
    it("are kept " .. label, function()
      -- The number keeps caches from sparing the compiler, which is what replaces some of them.
      local source = ("kernel void k(global int *x) { *x = %d; }"):format(os.time())
      local needed = runtime == "pocl" and not isolate and POCL_NEEDS or ""
      assert.same({ "replaced:" .. needed, 0 },
        { shell.host("keep_signals", runtime, isolate, source) })
    end)
  end)

  it("leave PoCL able to survive a division by zero", function()
    local source = "kernel void k(volatile global int *x) { *x = (*x + 7) / *x; }"
    assert.same({ "replaced:" .. POCL_NEEDS, 0 },
      { shell.host("keep_signals", "pocl", false, source) })
  end)
end)

describe("twelve threads", function()
  for _, isolate in ipairs { true, false } do
    it("open four runtimes at once and share a device, isolate = " .. tostring(isolate), function()
      assert.same({ "72 of 72 right\n", 0 },
        { shell.host("many_threads", isolate, table.unpack(devices.RUNTIMES)) })
    end)
  end
end)

describe("CLBlast", function()
  local PRODUCT = [[
    local a = assert(cl.open { runtime = %q, isolate = %s }):array { { 1, 2 }, { 3, 4 } }
    local function product(backend)
      print(backend, cl.gemm(a, a, { backend = backend }):to_table()[2][2] == 22)
    end
  ]]

  devices.each(function(label, _, runtime, isolate)
    it("works in a host with variables named as OpenCL's functions, " .. label, function()
      assert.same({ "7 10 15 22\n", 0 }, { shell.host("own_loader", runtime, isolate) })
      assert.same({ "7 10 15 22\n", 0 },
        { shell.host("own_loader", runtime, isolate, "libclblast.so.1") })
    end)

    it("works with no system ICD loader, " .. label, function()
      local output, status = shell.lua(PRODUCT:format(runtime, isolate) .. [[
        product "clblast"
        for line in io.lines "/proc/self/maps" do
          if line:find " r%-xp .*/libOpenCL" then print(line:match "/.*") end
        end]], { LD_AUDIT = shell.build .. "/spec/libno_loader.so" })
      assert.equal(0, status, output)
      assert.matches("^clblast\ttrue\n[^\n]*/lib/switchcl/libOpenCL.so.1\n$", output)
    end)

    it("may be absent, " .. label, function()
      local output, status = shell.lua(PRODUCT:format(runtime, isolate) ..
        'product "auto" product "native" print(pcall(product, "clblast"))',
        { SWITCHCL_CLBLAST = "/nowhere/libclblast.so" })
      assert.equal(0, status, output)
      expect.text(output, "auto\ttrue\nnative\ttrue\nfalse\tswitchcl: unsupported: CLBlast cannot",
        "libclblast1", "/nowhere/libclblast.so")
    end)
  end, { "pocl", "oclgrind" })
end)
