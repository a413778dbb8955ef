-- Seeded random sizes, views and options, against each routine's definition.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local effort = require "spec.support.effort"
local keep = require("spec.support.portable").keep
local trial = require "spec.linalg.trial"

require("spec.support.collector").stand_down()

local function run(device, routines, count, options, backend)
  options.backend = backend
  for _, routine in ipairs(routines) do
    for _ = 1, count do trial.run(device, routine, options) end
  end
end

describe("BLAS routines", function()
  before_each(function() math.randomseed(7) end)

  it("are those that the trials know", function()
    local names, known = {}, table.move(trial.ROUTINES, 1, #trial.ROUTINES, 1, {})
    for name in pairs(cl.blas) do names[#names + 1] = name end
    table.sort(names)
    table.sort(known)
    assert.same(known, names)
  end)

  it("are right in each type, and stay inside their buffers", function()
    local device = keep(assert(cl.open "oclgrind"))
    for _, dtype in ipairs(effort({ "c64" }, { "f32", "f64", "c64", "c128" })) do
      run(device, trial.ROUTINES, effort(4, 24), { dtype = dtype, largest = 24 })
      run(device, trial.ROUTINES, 2, { dtype = dtype, largest = 9, alpha = 0 })
    end
    run(device, { "trsm" }, 1, { dtype = "f64", m = 70, n = 3, side = "left" })
    run(device, { "trmm" }, 1, { dtype = "f32", m = 34, n = 35, diagonal = "stored" })
    device:finish()
    assert.equal("", device:output())
  end)

  -- The orders leave a remainder at each level of the recursions.
  for _, triangle in ipairs { "upper", "lower" } do
    it(("are right on PoCL where the %s triangle has several blocks"):format(triangle), function()
      local device = devices.shared("pocl", true)
      for _, case in ipairs {
        { "trsm", dtype = "f32", m = 150, n = 2, side = "left", diagonal = "stored" },
        { "trsm", dtype = "f32", m = 133, n = 9, side = "right" },
        { "trmm", dtype = "c64", m = 2, n = 135, side = "right", conjugate = true },
        { "herk", dtype = "c64", m = triangle == "upper" and 330 or 135, n = 1, beta = -1.5 },
        { "hemm", dtype = "c64", m = 261, n = 1, side = "left" },
      } do
        case.triangle, case.every = triangle, true
        run(device, { case[1] }, effort(1, 6), case)
      end
    end)
  end

  for _, runtime in ipairs(effort({}, { "pocl", "rusticl" })) do
    it("are right on " .. runtime, function()
      for _, dtype in ipairs { "f32", runtime == "pocl" and "c128" or "c64" } do
        run(devices.shared(runtime, true), trial.ROUTINES, 8, { dtype = dtype, largest = 150 })
      end
    end)
  end
end)

describe("BLAS routines on CLBlast", function()
  local function on_clblast(device, routines, count, options)
    run(device, routines, count, options, "clblast")
  end
  before_each(function() math.randomseed(7) end)

  -- CLBlast builds its kernels anew for each routine and type, and rusticl is quickest at that.
  for _, routine in ipairs(trial.ROUTINES) do
    it(routine .. " is right in c64, and reads nothing that a factor of 0 leaves out", function()
      local device = devices.shared("rusticl", true)
      on_clblast(device, { routine }, effort(8, 24), { dtype = "c64", largest = 40 })
      on_clblast(device, { routine }, 4, { dtype = "c64", largest = 9, alpha = 0 })
    end)
  end

  it("are right in f32, in this process", function()
    on_clblast(devices.shared("rusticl", false), trial.ROUTINES, effort(1, 4),
      { dtype = "f32", largest = 40 })
  end)

  it("are right in f64 and c128, and stay inside their buffers", function()
    local device = keep(assert(cl.open "oclgrind"))
    on_clblast(device, { "axpy", "gemv", "trsv", "trmm" }, 6, { dtype = "f64", largest = 9 })
    on_clblast(device, { "scal", "ger", "herk" }, 1, { dtype = "c128", largest = 5 })
    device:finish()
    assert.equal("", device:output())
  end)

  it("are right on PoCL, which takes seconds for each kernel", function()
    on_clblast(devices.shared("pocl", true), { "axpy", "gemv" }, 3, { dtype = "f64", largest = 70 })
  end)

  it("cut a sum that llvmpipe would end early into pieces", function()
    local device = devices.shared("rusticl", false)
    local ones = device:empty { 2, 200000 }:assign(1)
    local x = ones:view { shape = { 200000 }, strides = { 1 } }
    for _, backend in ipairs { "clblast", "native" } do
      assert.same({ 200006, 200008 },
        cl.blas.gemv(ones, x, device:array { 3, 4 }, { beta = 2, backend = backend }):to_table())
    end
    on_clblast(device, { "syrk" }, 1, { dtype = "f32", m = 2, n = 4100, beta = -1.5 })
  end)
end)
