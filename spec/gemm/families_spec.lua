-- Every portable family under Oclgrind, which reports invalid accesses and races.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local keep = require("spec.support.portable").keep
local trial = require "spec.gemm.trial"

local PLANS = {
  { "gpu" },
  { "gpu BM=32 BN=64 BK=8 TM=8 TN=8 SPLIT=2" },
  { "gpu BM=16 BN=32 BK=4 TM=4 TN=4" },
  { "cpu WIDTH=8 MR=4 NV=3 KC=16 PACK_A=0 PACK_B=0" },
  { "cpu WIDTH=16 MR=6 NV=4 KC=16 PACK_A=1 PACK_B=1 SPLIT=2" },
  { "cpu WIDTH=4 MR=6 NV=4" },
  { "cpu WIDTH=1 MR=6 NV=8" },
  { "vector", m = 1 },
  { "vector WIDTH=4 LANES=4 LINES=2 SPLIT=4", m = 3 },
}

describe("the families of GEMM kernels", function()
  for _, plan in ipairs(PLANS) do
    it(plan[1] .. " is right, with no invalid access or race", function()
      local device = keep(assert(cl.open { runtime = "oclgrind",
        env = { OCLGRIND_DATA_RACES = 1 } }))
      math.randomseed(7)
      for i, layout in ipairs { "NN", "NT", "TN", "TT" } do
        for _, aligned in ipairs { true, false } do
          local dtype = ({ "f32", "f64", "f16", "bf16" })[(i + (aligned and 1 or 0)) % 4 + 1]
          trial.run(device, { kernel = plan[1], dtype = dtype, layout = layout, aligned = aligned,
            m = plan.m or (aligned and 36 or 13), n = aligned and 20 or 37, k = 35 })
        end
      end
      assert.equal("", device:output())
    end)
  end

  it("give the same bits each time that k is split", function()
    local device = devices.shared("pocl", true)
    local a, b = device:random({ 24, 40000 }, "f32", 1), device:random({ 40000, 24 }, "f32", 2)
    local first = cl.gemm(a, b, { kernel = "cpu SPLIT=16" }):to_bytes()
    assert.not_equal(first, cl.gemm(a, b, { kernel = "cpu SPLIT=1" }):to_bytes())
    for _ = 1, 5 do assert.equal(first, cl.gemm(a, b, { kernel = "cpu SPLIT=16" }):to_bytes()) end
  end)

  it("are chosen by device and shape", function()
    local function family(runtime, m, transposed)
      local device = devices.shared(runtime, true)
      local b = device:zeros { 64, 64 }
      return cl.explain_gemm(device:zeros { m, 64 }, transposed and b:t() or b).kernel:match "^%a+"
    end
    assert.same({ "cpu", "cpu", "vector" },
      { family("pocl", 64), family("pocl", 1), family("pocl", 1, true) })
    assert.same({ "gpu", "vector" }, { family("rusticl", 64), family("rusticl", 1) })
  end)

  it("refuse plans that they cannot run", function()
    local a = devices.shared("oclgrind", true):zeros { 8, 8 }
    local function forcing(kernel)
      return function() cl.gemm(a, a, { kernel = kernel }) end
    end
    expect.error("argument", forcing "tpu", "'tpu' is not a family")
    expect.error("argument", forcing "gpu BM=17", "BM=17", "allows 8 16 32")
    expect.error("argument", forcing "gpu MR=4", "MR=4")
    expect.error("argument", forcing "gpu BM=256 BN=256 TM=4 TN=4", "too large a group")
    expect.error("argument", forcing "gpu BM=8 TM=16", "larger than the tile")
    expect.error("unsupported", forcing "wgmma", "NVIDIA")
    expect.error("unsupported", forcing "vector", "at most 4 rows")
  end)
end)
