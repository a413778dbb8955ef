-- Seeded random shapes, layouts, offsets and factors, against sums made in Lua.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local effort = require "spec.support.effort"
local trial = require "spec.gemm.trial"

require("spec.support.collector").stand_down()

local LAYOUTS = { "NN", "NT", "TN", "TT" }

describe("random products", function()
  before_each(function() math.randomseed(2024) end)

  -- PoCL takes seconds to build each variant, so it gets fewer types than the others, and one
  -- layout; its test of several blocks, below, has the rest. Kernels do not depend on where their
  -- driver runs, so in this process each runtime repeats only the first trial.
  local NATIVE = {
    pocl = { "f32" },
    rusticl = { "f32" },
    oclgrind = { "f32", "f64", "f16", "bf16", "c64", "c128" },
    ["oclgrind-rt"] = { "f32" },
  }

  devices.each(function(label, device, runtime, isolate)
    local largest = runtime == "pocl" and 150 or runtime == "rusticl" and 80 or 20
    local count = not isolate and 1 or runtime:find "^oclgrind" and effort(4, 8) or effort(2, 4)
    for _, dtype in ipairs(NATIVE[runtime]) do
      it(("are right in native %s %s"):format(dtype, label), function()
        for _ = 1, count do
          trial.run(device(), { dtype = dtype, backend = "native", largest = largest,
            layout = runtime == "pocl" and "TT" or nil })
        end
      end)
    end

    it("are right in CLBlast's f32 " .. label, function()
      for _ = 1, count do
        trial.run(device(), { dtype = "f32", backend = "clblast", largest = largest,
          layout = runtime == "pocl" and "NN" or nil })
      end
    end)
  end)

  it("are right in CLBlast's other types", function()
    for _, dtype in ipairs { "f64", "c64", "c128" } do
      for _ = 1, effort(2, 5) do
        trial.run(devices.shared("oclgrind", true),
          { dtype = dtype, backend = "clblast", largest = 12 })
      end
    end
  end)

  it("are right on PoCL over several blocks of k, in every real type", function()
    for i, case in ipairs { { "f64" }, { "f16" }, { "bf16", "f32" }, { "f32" } } do
      trial.run(devices.shared("pocl", true),
        { dtype = case[1], out = case[2], backend = "native", layout = LAYOUTS[i], m = 301,
          n = 275, k = 530 })
    end
  end)

  it("are right on llvmpipe, which ends long loops early", function()
    for _, backend in ipairs { "native", "clblast" } do
      trial.run(devices.shared("rusticl", true),
        { dtype = "f32", backend = backend, m = 2, n = 2, k = 70000 })
    end
    local device = devices.shared("rusticl", true)
    local ones = device:empty(600000):assign(1)
    assert.equal(600000, cl.gemm(ones, ones):to_table())
  end)
end)
