-- Every family of our kernels, on every imitated device and on Clover. `make test` runs the quick
-- checks, and `make test-thorough` all of them.
local cl = require "switchcl"
local conformance = require "switchcl.conformance"
local keep = require("spec.support.portable").keep
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"

require("spec.support.collector").stand_down()

local THOROUGH = os.getenv "SWITCHCL_THOROUGH"

-- Oclgrind, on which the profiles compute, has neither NVIDIA's assembly (see tensor_spec.lua) nor
-- the arithmetic in halves that CLBlast needs.
local function is_only_imitated(device, check)
  return device.compute_capability and check.name:find "family w?g?mma"
    or device.runtime == "profiled" and device.fp16 and check.name:find "family clblast.* f16$"
end

-- The checks that apply must pass, and the rest must be refused for what the device lacks.
local function conform(device, wanted)
  local failures, passed = {}, 0
  for _, check in ipairs(conformance.checks()) do
    if wanted(check) and not is_only_imitated(device, check) then
      local result = conformance.run(device, check)
      if result.verdict == "passed" then passed = passed + 1 end
      if result.verdict == "failed" or tostring(result.detail):find "cannot be loaded" then
        failures[#failures + 1] = check.name .. ": " .. result.detail
      end
    end
  end
  assert.equal("", table.concat(failures, "\n"))
  assert.is_true(passed > 0)
end

local function usual(check) return THOROUGH or check.quick end

-- Devices that are alike divide the quick checks among them.
local ALIKE = { { "turing", "ampere", "ada", "gcn", "rdna", "uhd", "arc" },
  { "mali", "adreno", "raspberry_pi", "small groups" } }

local function share_of(name)
  for _, group in ipairs(THOROUGH and {} or ALIKE) do
    for place, member in ipairs(group) do
      if member == name then
        local turn = place
        return function(check)
          turn = turn + (check.quick and 1 or 0)
          return check.quick and turn % #group == 0
        end
      end
    end
  end
  return usual
end

describe("switchcl's kernels give the right results", function()
  for _, name in ipairs(profiles.NAMES) do
    it("under the profile " .. name, function()
      local device = keep(profiles.open(name))
      conform(device, share_of(name))
    end)
  end

  it("where each kernel allows smaller groups than the device does", function()
    local device = keep(profiles.open("mali", { kernel_group = 64, local_kernel_group = 32 }))
    conform(device, share_of "small groups")
  end)

  it("on Clover", function()
    local device = keep(assert(cl.open { runtime = "clover", env = { LP_CL = "1" } }))
    -- It takes seconds to build each kernel.
    local chosen = { ["gemm, c64"] = true, ["sum along memory, f32"] = true,
      ["gemm family vector, one row, f32"] = true, ["filling by fast normal, f32"] = true,
      ["linalg solve, f32"] = true }
    conform(device, function(check)
      return THOROUGH or check.quick and check.name:find "f16$" or chosen[check.name]
    end)
  end)

  for _, runtime in ipairs(THOROUGH and { "pocl", "rusticl" } or {}) do
    it("on " .. runtime, function()
      local device = keep(assert(cl.open(runtime)))
      conform(device, usual)
    end)
  end
end)

describe("the quick checks", function()
  it("build every file of kernels, and launch every kernel in it", function()
    local folder = shell.folder()
    local seen = { sources = folder, launches = folder .. "/launches", dry = true, driver = folder }
    -- Between them, a CPU and NVIDIA's 9.0 take every path.
    for _, overrides in ipairs { { capability_major = 9, capability_minor = 0 },
      { type = 2, vector_width = 8, extensions = "" } } do
      for field, value in pairs(seen) do overrides[field] = value end
      local device = keep(profiles.open("ampere", overrides))
      for _, check in ipairs(conformance.checks()) do
        if check.quick and check.needs ~= "CLBlast" then conformance.run(device, check) end
      end
    end
    local launched, missed = {}, {}
    for _, launch in ipairs(profiles.launches(seen.launches)) do launched[launch.kernel] = true end
    local built = shell.run("cat " .. folder .. "/*.cl")
    -- invert.cl is a part of CLBlast's trsm, which spec/linalg/devices_spec.lua runs.
    for path in shell.run("find src -name '*.cl' ! -name invert.cl"):gmatch "%S+" do
      local source = shell.read(path)
      local plain = source:gsub("\nKERNEL", "\nkernel void")
      for name in plain:gmatch "\nkernel [^;{]-void%s+([%w_]+)" do
        if not (launched[name] and built:find(source, 1, true)) then
          missed[#missed + 1] = ("%s in %s"):format(name, path)
        end
      end
    end
    assert.same({}, missed, "add a quick check to lua/switchcl/conformance")
  end)

  it("fail on a driver that skips a kernel, or that refuses what its device has", function()
    local checks = {}
    for _, check in ipairs(conformance.checks()) do checks[check.name] = check end
    local idle = keep(profiles.open("rdna", { dry = true }))
    local result = conformance.run(idle, checks["gemm, f32"])
    assert.equal("failed", result.verdict)
    assert.matches("^wrong result: element 1 of the product", result.detail)
    local cramped = keep(profiles.open("rdna", { max_parameter_size = 16 }))
    assert.equal("failed", conformance.run(cramped, checks["sum along memory, c128"]).verdict)
  end)
end)
