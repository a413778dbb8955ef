-- The plans that the model chooses on imitated GPUs, and launches that add up their own slices.
local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"
local trial = require "spec.gemm.trial"

local function plan_for(device, m, n, k, kernel)
  local a, b = device:empty { m, k }, device:empty { k, n }
  local text, plan = cl.explain_gemm(a, b, { kernel = kernel }).kernel, {}
  for name, value in text:gmatch "(%u+)=(%d+)" do plan[name] = tonumber(value) end
  return plan
end

describe("the model of a GPU", function()
  for _, name in ipairs { "turing", "rdna" } do
    it("fits the tile to the product on " .. name, function()
      local device = keep(profiles.open(name))
      local flat, tall = plan_for(device, 16, 4096, 1024), plan_for(device, 16384, 16, 256)
      assert.is_true(flat.BM <= 16 and flat.BN > 16)
      assert.is_true(tall.BN <= 32 and tall.BM > 32)
      local large, small = plan_for(device, 2048, 2048, 2048), plan_for(device, 96, 96, 96)
      assert.is_true(large.BM * large.BN >= 8192 and small.BM * small.BN <= 2048)
    end)
  end

  it("takes smaller tiles where there are more compute units to fill", function()
    local function area(units)
      local plan = plan_for(keep(profiles.open("rdna", { compute_units = units })), 512, 512, 128)
      return plan.BM * plan.BN
    end
    assert.is_true(area(128) < area(4))
  end)

  it("completes a plan from a tile that goes with it, whatever the shape's own default", function()
    local device = keep(profiles.open "turing")
    assert.equal(32, plan_for(device, 16, 4096, 1024).BK)
    local plan = plan_for(device, 16, 4096, 1024, "gpu BM=128 BN=128")
    assert.same({ 128, 128 }, { plan.BM, plan.BN })
    assert.is_true(plan.BK < 32)
  end)
end)

describe("slices of k", function()
  local launches, device

  setup(function()
    launches = shell.folder() .. "/launches"
    device = profiles.open("turing", { launches = launches })
  end)
  teardown(function() device:close() end)

  local cases = { { "gpu BM=16 BN=32 BK=16 TM=4 TN=4 SPLIT=4", 40 }, { "vector SPLIT=4", 3 } }
  for _, case in ipairs(cases) do
    it("are added up by the launch itself on NVIDIA: " .. case[1], function()
      math.randomseed(3)
      for _ = 1, 3 do
        trial.run(device, { kernel = case[1], dtype = "f32", layout = "NN", aligned = false,
          m = case[2], n = 150, k = 210 })
      end
      local kernels = profiles.kernels(launches)
      assert.matches("gemm", kernels)
      assert.not_matches("combine", kernels)
    end)
  end

  it("give the bits that a second kernel gives elsewhere", function()
    local function product(where)
      local a, b = where:random({ 24, 1000 }, "f32", 1), where:random({ 1000, 40 }, "f32", 2)
      return cl.gemm(a, b, { kernel = "gpu BM=16 BN=32 BK=16 TM=4 TN=4 SPLIT=8" }):to_bytes()
    end
    local other = shell.folder() .. "/launches"
    assert.equal(product(keep(profiles.open("rdna", { launches = other }))), product(device))
    assert.matches("combine", profiles.kernels(other))
  end)
end)
