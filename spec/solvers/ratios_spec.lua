-- LAPACK's test ratios for LU and Cholesky, on each of the ways that a panel can be factored.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local effort = require "spec.support.effort"
local keep = require("spec.support.portable").keep
local large = require "spec.solvers.large"
local matrices = require "switchcl.conformance.matrices"
local profiles = require "spec.support.profiles"
local residuals = require "switchcl.conformance.residuals"
local shell = require "spec.support.shell"
local trial = require "spec.solvers.trial"

require("spec.support.collector").stand_down()

local KIND, DTYPES = matrices.kind, { "f32", "f64", "c64", "c128" }

-- Oclgrind computes, and reports races and accesses outside a buffer.
local function watched(profile, overrides)
  local env = profiles.env(profile, overrides)
  env.OCLGRIND_DATA_RACES = "1"
  return keep(assert(cl.open { runtime = profiles.LIBRARY, env = env }))
end

local function expect_quiet(device)
  device:finish()
  assert.equal("", device:output())
end

describe("LU and Cholesky pass LAPACK's tests", function()
  for _, dtype in ipairs(effort({ "f32" }, DTYPES)) do
    it("on PoCL, in " .. dtype, function()
      local device = devices.shared("pocl", true)
      for _, order in ipairs(effort({ 1, 2, 19 }, { 1, 2, 3, 19, 64, 65, 97 })) do
        trial.every_kind(device, order, dtype)
      end
      for _, shape in ipairs { { 1, 5 }, { 5, 1 }, { 131, 67 }, { effort(9, 67), 530 } } do
        trial.general(device, KIND.graded, shape[1], shape[2], dtype)
      end
      trial.general(device, KIND["middle column zero"], 99, 99, dtype)
      trial.definite(device, KIND["ill-conditioned"], 131, dtype)
      trial.batch(device, 5, effort(9, 70), dtype)
    end)
  end

  for _, dtype in ipairs(effort({ "c64" }, DTYPES)) do
    it("in work-groups, without a race, in " .. dtype, function()
      local device = watched("uhd", { max_group_size = 16, local_memory = 2048 })
      trial.every_kind(device, effort(3, 5), dtype)
      trial.batch(device, 2, 18, dtype)
      for _, kind in ipairs(effort({ KIND["near underflow"] }, matrices.KINDS)) do
        trial.general(device, kind, 133, 9, dtype)
      end
      expect_quiet(device)
    end)
  end

  for _, dtype in ipairs(effort({ "c128" }, DTYPES)) do
    it("with a CPU's panels, inside their buffers, in " .. dtype, function()
      local device = watched("gcn", { type = 2, vector_width = 8, compute_units = 2 })
      trial.general(device, KIND["near overflow"], 21, 7, dtype)
      trial.general(device, KIND["rank-deficient"], 7, 21, dtype)
      expect_quiet(device)
    end)
  end

  it("with split math", function()
    local a = matrices.definite(KIND["ill-conditioned"], 67, "f32")
      :to(devices.shared("pocl", true), "f32")
    residuals.lu(a, cl.linalg.lu(a, { math = "split" }))
    residuals.cholesky(a, cl.linalg.cholesky(a, { math = "split" }))
  end)

  it("in work-groups, over several tall panels", function()
    local device = devices.shared("rusticl", true)
    trial.general(device, KIND.random, 197, 67, "f32")
    for _, dtype in ipairs(effort({}, { "f32", "c64" })) do
      for _, order in ipairs { 33, 65, 135 } do trial.every_kind(device, order, dtype) end
      trial.batch(device, 3, 135, dtype)
    end
  end)

  for _, case in ipairs(effort({}, { { "pocl", "f64", 1100 }, { "pocl", "c64", 601 },
    { "rusticl", "f32", 601 } })) do
    it(("on %s, in %s, at an order of %d"):format(case[1], case[2], case[3]), function()
      large.every_kind(devices.shared(case[1], true), { case[3], case[3] }, case[2])
    end)
  end
end)

describe("a batch of small matrices", function()
  it("is factored in one launch, and solved in as many as a single matrix", function()
    local log = shell.folder() .. "/launches"
    local device = keep(profiles.open("ampere", { launches = log, dry = true }))
    local function launches(count, action)
      local a = device:empty { count, 32, 32 }
      profiles.launches(log)
      action(a, { unchecked = true })
      device:finish()
      return profiles.kernels(log)
    end
    assert.equal("survey rescale factor_short permutation triangular triangular rescale",
      launches(1000, cl.linalg.inv))
    assert.equal(launches(1, cl.linalg.inv), launches(1000, cl.linalg.inv))
    assert.matches("rescale cholesky_panel inspect", launches(1000, cl.linalg.cholesky))
  end)
end)
