-- CLBlast on devices that its database serves badly, or that are too small for what it chooses.
local cl = require "switchcl"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local gemm_trial = require "spec.gemm.trial"
local keep = require("spec.support.portable").keep
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"
local trial = require "spec.linalg.trial"

-- Oclgrind, the default, is too slow for products that are large enough to reach Xgemm.
local function intel(name)
  return profiles.open("uhd", { host = "rusticl", name = "Intel(R) HD Graphics " .. name })
end

local function on_clblast(device, routine, options)
  options.backend = "clblast"
  trial.run(device, routine, options)
end

local function verdict_files()
  local data = shell.quote(cl.store().data)
  return faults.lines(("find %s -name '*-clblast-*' 2>/dev/null"):format(data))
end

local function integers(device, shape, dtype)
  local count, values = 1, {}
  for _, size in ipairs(shape) do count = count * size end
  for i = 1, count do values[i] = math.random(-2, 2) end
  return device:array(values, dtype or "f32"):reshape(shape)
end

describe("CLBlast", function()
  before_each(function()
    for _, path in ipairs(verdict_files()) do os.remove(path) end
    math.randomseed(7)
  end)

  -- Going on with plain parameters would hide a fault in the choice of the others.
  after_each(function()
    for _, path in ipairs(verdict_files()) do assert.matches("\npassed\n", shell.read(path)) end
  end)

  -- The version of OpenCL C that it asks for depends on the device's extensions.
  it("builds one source with each device's own options", function()
    for _, overrides in ipairs { { name = "A newer GPU" },
      { name = "An older GPU", extensions = "cl_khr_fp64", language = "OpenCL C 1.1 " } } do
      on_clblast(keep(profiles.open("uhd", overrides)), "axpy", { dtype = "f64", m = 5, n = 5 })
    end
  end)

  describe("is right where its database has GEMMK=1", function()
    it("with a tile that is not square, in syrk on an RTX 2060", function()
      local device = keep(profiles.open "turing")
      on_clblast(device, "syrk", { dtype = "f64", m = 34, n = 3, triangle = "lower" })
    end)

    it("with such a tile, in symm and GEMM", function()
      local device = keep(intel "Skylake ULT GT2")
      on_clblast(device, "symm", { dtype = "f32", m = 200, n = 190, side = "left" })
      gemm_trial.run(device, { dtype = "f32", backend = "clblast", m = 200, n = 190, k = 201 })
    end)

    it("with a square tile and subgroup shuffles, in syrk, GEMM and batches", function()
      local device = keep(intel "6000 BroadWell U-Processor GT")
      for _, triangle in ipairs { "upper", "lower" } do
        on_clblast(device, "syrk", { dtype = "f32", m = 200, n = 3, triangle = triangle })
      end
      for _, shape in ipairs { { 131, 131 }, { 2, 131, 131 } } do
        local a = integers(device, shape)
        assert.is_true(cl.gemm(a, a, { backend = "native" }):to_bytes()
          == cl.gemm(a, a, { backend = "clblast" }):to_bytes())
      end
    end)
  end)

  it("is right for a batch of whole tiles that shares an operand, or has an offset", function()
    local device = keep(profiles.open("rdna", { host = "rusticl", driver = "on rusticl" }))
    local a, memory = integers(device, { 2, 64, 64 }), integers(device, { 3 * 64 * 64 })
    for _, view in ipairs { { offset = 0, stride = 0 }, { offset = 64, stride = 64 * 64 } } do
      local b = memory:view { shape = { 2, 64, 64 }, strides = { view.stride, 64, 1 },
        offset = view.offset }
      assert.is_true(cl.gemm(a, b, { backend = "native" }):to_bytes()
        == cl.gemm(a, b, { kernel = "clblast XGEMM_MIN_INDIRECT_SIZE=0" }):to_bytes())
    end
  end)

  it("builds on Mali, for which it preprocesses its source", function()
    local device = keep(profiles.open "mali")
    on_clblast(device, "trsm", { dtype = "f32", m = 19, n = 3 })
  end)

  it("has each kernel built alone", function()
    local folder = shell.folder()
    local device = keep(profiles.open("mali", { sources = folder, driver = folder })) -- uncached
    local a = device:array { { 1, 2 }, { 3, 4 } }
    assert.same({ { 7, 10 }, { 15, 22 } }, cl.gemm(a, a, { backend = "clblast" }):to_table())
    local sources = faults.files(folder)
    assert.equal(1, #sources) -- so the check needed no kernel of its own
    assert.equal(1, select(2, shell.read(sources[1]):gsub("__kernel", "")))
  end)

  for _, case in ipairs {
    { "work-groups of 12 items, and no 64-bit integers", "ger gemv trsv trsm",
      "raspberry_pi" },
    { "kernels that allow fewer items than the device", "scal symm",
      "gcn", { kernel_group = 64, local_kernel_group = 8, required_group = 0 } },
    { "1 KiB of local memory, of which the compiler takes some", "trmm trsv",
      "ampere", { local_memory = 1024 } },
  } do
    it("fits its parameters to " .. case[1], function()
      local device = keep(profiles.open(case[3], case[4]))
      for routine in case[2]:gmatch "%a+" do
        on_clblast(device, routine, { dtype = "f32", m = 19, n = 5, side = "left" })
      end
      assert.equal("", device:output()) -- Oclgrind reports any access outside a buffer
    end)
  end

  for _, dropped in ipairs { "trsv_backward", "clEnqueueCopyBuffer" } do
    it("reports a " .. dropped .. " that fails only in its event", function()
      local script = [[
        local device = assert(cl.open { runtime = %q, isolate = false })
        local a, x = device:array { { 1, 2 }, { 0, 1 } }, device:array { 5, 2 }
        local options = { triangle = "upper", backend = "clblast" }
        print(pcall(function() return cl.blas.trsv(a, x, options):to_table() end))]]
      local env = profiles.env("gcn", { drop = dropped })
      expect.text(faults.script(script:format(profiles.LIBRARY), env),
        "false\tswitchcl: device: an earlier command did not run", dropped)
    end)
  end

  it("refuses a plan that a kernel's own limit rules out, and writes nothing", function()
    local device = keep(profiles.open("adreno", { kernel_group = 128 }))
    local a, c = device:array { { 1, 2 }, { 3, 4 } }, device:array { { 5, 6 }, { 7, 8 } }
    expect.error("unsupported", function()
      cl.gemm(a, a, { c = c, kernel = "clblast KWID=2 MDIMAD=16 MDIMCD=16 NDIMBD=16 NDIMCD=16 "
        .. "PADA=1 PADB=1 VWMD=1 VWND=1 WGD=16" })
    end, "256 items", "only 128")
    assert.same({ { 5, 6 }, { 7, 8 } }, c:to_table())
  end)
end)
