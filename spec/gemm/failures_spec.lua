-- What a product that cannot run says, and what it leaves in c.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local keep = require("spec.support.portable").keep
local profiles = require "spec.support.profiles"

describe("a product that cannot run", function()
  it("says that a GPU lacks local memory, whatever the type and the back end", function()
    local device = keep(profiles.open("rdna", { local_memory = 0 }))
    for _, case in ipairs { { "f32" }, { "bf16" }, { "c64" }, { "f32", backend = "native" },
      { "f32", backend = "clblast" }, { "f32", kernel = "gpu" } } do
      local a = device:empty({ 8, 8 }, case[1])
      expect.error("unsupported",
        function() cl.gemm(a, a, { backend = case.backend, kernel = case.kernel }) end,
        "needs more local memory")
    end
  end)

  it("has not scaled c by a complex beta when it refuses a kernel", function()
    local device = devices.shared("oclgrind", true)
    local a, c = device:empty({ 5, 5 }, "c64"), device:ones({ 5, 5 }, "c64")
    local before = c:to_bytes()
    for kernel, kind in pairs { tpu = "argument", vector = "unsupported" } do
      expect.error(kind,
        function() cl.gemm(a, a, { c = c, beta = { re = 0, im = 1 }, kernel = kernel }) end, kernel)
      assert.equal(before, c:to_bytes())
    end
  end)

  -- CLBlast takes 5,418 such matrices at a time. The one that is left over needs a kernel for
  -- single products, which the build options spoil.
  it("is not begun again by another family once a piece of c has changed", function()
    local env = faults.home()
    env.CLBLAST_BUILD_OPTIONS = "-DXgemmDirectNN=+ -DXgemmDirectNT=+ -DXgemmDirectTN=+ "
      .. "-DXgemmDirectTT=+ "
    local output = faults.script([[
      local device = assert(cl.open "rusticl")
      require("switchcl.tune.records").save(device,
        { type = "f32", shape = "any", backend = "auto", kernel = "clblast" })
      local a = device:from_bytes(("\0\0\128\63"):rep(5419), { 5419, 1, 1 }, "f32")
      local c = a:copy()
      print(pcall(cl.gemm, a, a, { c = c, beta = 1 }))
      print(("first %d, last %d"):format(c[1][1][1], c[5419][1][1]))]], env)
    expect.text(output, "false", "clblast-gemm-f32", "first 2, last 1")
  end)
end)
