-- The BLAS routines on an NVIDIA GPU, which CI lacks. Run by hand:
--   spec/support/env.sh lua5.4 spec/linalg/nvidia.lua [f32 f64 c64 c128 large huge clblast]
local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local tally = require "spec.gemm.tally"
local trial = require "spec.linalg.trial"

local device = assert(cl.open { runtime = "nvidia", timeout = 60 })
local check, blas = tally.check, cl.blas

local function element(array, index)
  return array:view { shape = {}, strides = {}, offset = index }:to_table()
end

local function random_calls(dtype, backend)
  for _, routine in ipairs(trial.ROUTINES) do
    for i = 1, 4 do
      check(routine, trial.run, device, routine,
        { dtype = dtype, largest = 40, alpha = i == 4 and 0 or nil, backend = backend })
    end
  end
  -- Several launches of the triangular kernel, with all of their rows and a ragged last one.
  for _, routine in ipairs { "trsm", "trmm" } do
    for _, triangle in ipairs { "upper", "lower" } do
      check(routine, trial.run, device, routine, { dtype = dtype, m = 150, n = 3, side = "left",
        triangle = triangle, every = true, backend = backend })
    end
  end
end

local SPECIAL = {}

function SPECIAL.clblast() random_calls("f32", "clblast") end

local function expect_close(got, wanted, tolerance)
  local worst = (got - wanted):abs():max()
  assert(worst <= tolerance, ("an element is off by %g"):format(worst))
end

-- Whole results, against GEMM on the matrix that a triangle stands for.
function SPECIAL.large()
  local order = 2300
  local a = device:random({ order, order }, "f32", 1) / order
  local b = device:random({ order, order }, "f32", 2)
  local lower, upper = a:tril() + device:eye(order), { triangle = "upper" }
  for _, side in ipairs { "left", "right" } do
    check("trmm and trsm on the " .. side, function()
      local options = { triangle = "lower", side = side }
      local c = blas.trmm(lower, b:copy(), options)
      expect_close(c, side == "left" and lower * b or b * lower, 1e-4)
      expect_close(blas.trsm(lower, c, options), b, 1e-4)
    end)
  end
  check("syrk and symm", function()
    local half, whole = blas.syrk(b, { triangle = "upper", alpha = 1 / order }), b * b:t() / order
    expect_close(half, whole:triu(), 1e-4)
    expect_close(blas.symm(half, a, upper), whole * a, 1e-4)
  end)
end

-- Operands with more than 2^31 elements, and one that starts past that.
function SPECIAL.huge()
  check("huge", function()
    local side = 47000
    local ones = device:empty(side):assign(1)
    local a = keep(blas.ger(ones, ones, { alpha = 2 }))
    local flat = keep(a:view { shape = { a.size }, strides = { 1 } })
    blas.scal(flat, { alpha = 2 })
    local tail = keep(a:view { shape = { side }, strides = { 1 }, offset = a.size - side })
    blas.axpy(ones, tail)
    local sums = blas.gemv(a, ones):to_table()
    for i = 1, side do assert(sums[i] == side * (i < side and 4 or 5), "wrong row " .. i) end
    local x = blas.trmm(a, device:ones { side, 1 }, { triangle = "lower", diagonal = "unit" })
    assert(element(x, side - 2) == 4 * (side - 2) + 1, "trmm is wrong past 45,000 rows")
  end)
end

math.randomseed(5)
for _, name in ipairs(#arg > 0 and arg or { "f32", "f64", "c64", "large", "huge", "clblast" }) do
  (SPECIAL[name] or random_calls)(name)
end
tally.exit()
