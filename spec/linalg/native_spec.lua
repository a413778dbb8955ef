-- What our own kernels promise beyond the rules that CLBlast keeps too.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local faults = require "spec.support.faults"
local keep = require("spec.support.portable").keep
local portable = require "spec.support.portable"
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"
local trial = require "spec.linalg.trial"

local blas, INF, LOWER = cl.blas, 1 / 0, { triangle = "lower" }

local function matrix(rows, columns, element)
  local values = {}
  for i = 1, rows do
    values[i] = {}
    for j = 1, columns do values[i][j] = element(i, j) end
  end
  return values
end

-- PoCL runs the kernel's form for a CPU, and Oclgrind that for a GPU.
for _, runtime in ipairs { "pocl", "oclgrind" } do
  describe("a triangular routine on " .. runtime, function()
    local device
    setup(function() device = devices.shared(runtime, true) end)
    local function solve(diagonal, x, dtype)
      local a = device:array({ { diagonal } }, dtype)
      return blas.trsv(a, device:array({ x }, dtype), LOWER):to_table()[1]
    end

    it("lets an infinity reach only the rows that depend on it", function()
      local a = device:array(matrix(40, 40, function(i, j) return i == j and 1 or 0.5 end), "f32")
      for routine, dtype in pairs { trsm = "f32", trmm = "c64" } do
        local b = device:array(matrix(40, 2, function(i, j)
          return i == 22 and j == 1 and INF or 1
        end), dtype)
        local square = dtype == "f32" and a or device:array(a:to_table(), dtype)
        for i, row in ipairs(blas[routine](square, b, LOWER):to_table()) do
          for j, value in ipairs(row) do
            local size = math.abs(dtype == "f32" and value or value.re)
            assert.equal(i < 22 or j == 2, size < INF, ("%s (%d, %d)"):format(routine, i, j))
          end
        end
      end
    end)

    it("gives a quotient exactly if it can be, even by the largest and the smallest", function()
      for _, diagonal in ipairs { 41, 47, 49, 55, 2 ^ 126, 2 ^ -140 } do
        assert.equal(3, solve(diagonal, 3 * diagonal, "f32"))
      end
      assert.same({ INF, -INF, 0 }, { solve(2, INF, "f32"), solve(0, -1, "f32"),
        solve(INF, 1, "f32") })
    end)

    -- Multiplying by inverted blocks would leave a residual that grows with their condition.
    it("leaves a small residual in every row of an ill-conditioned system", function()
      math.randomseed(3)
      local a = device:array(matrix(24, 24, function(i, j)
        return i == j and 0.1 or 2 * math.random() - 1
      end), "f32")
      local l = a:to_table()
      local b = device:array(matrix(24, 1, function(i)
        local sum = 0
        for j = 1, i do sum = sum + l[i][j] end
        return sum
      end), "f32")
      local wanted, x = b:to_table(), blas.trsm(a, b, LOWER):to_table()
      for i = 1, 24 do
        local residual, size = wanted[i][1], 0
        for j = 1, i do
          residual, size = residual - l[i][j] * x[j][1], size + math.abs(l[i][j] * x[j][1])
        end
        assert.is_true(math.abs(residual) <= (i + 1) * 2 ^ -24 * size, "row " .. i)
      end
    end)

    if runtime == "oclgrind" then
      it("divides by a complex diagonal whose square overflows or underflows", function()
        for _, size in ipairs { 1e-42, 1e-30, 1e30, 4e37 } do
          local x = solve({ re = 3 * size, im = 4 * size }, { re = -size, im = 7 * size }, "c64")
          local tolerance = size < 1e-38 and 1e-2 or 1e-6 -- a subnormal has few digits
          assert.near(1, x.re, tolerance)
          assert.near(1, x.im, tolerance)
        end
      end)
    end
  end)
end

describe("the native routines", function()
  it("need no CLBlast", function()
    local output = faults.script([[
      local device = cl.open "oclgrind"
      local l, x = device:array { { 2, 0 }, { 1, 4 } }, device:array { 6, 19 }
      print(table.unpack(cl.blas.trsv(l, x, { triangle = "lower" }):to_table()))]],
      { SWITCHCL_CLBLAST = "libabsent.so" })
    assert.equal(portable.printed "3.0\t4.0\n", output)
  end)

  it("recurse to small triangles on a device with little local memory", function()
    local device = keep(profiles.open "embedded")
    math.randomseed(7)
    for _, triangle in ipairs { "upper", "lower" } do
      trial.run(device, "trsm",
        { dtype = "f32", m = 37, n = 3, side = "left", triangle = triangle })
    end
    assert.equal("", device:output())
  end)

  it("take 128 rows in a launch on a GPU, and copy no block of a matrix to multiply it", function()
    local log = shell.folder() .. "/launches"
    local device = keep(profiles.open("rdna", { launches = log, dry = true }))
    local a = device:empty { 256, 256 }
    blas.trsm(a, device:empty { 256, 64 }, LOWER)
    device:finish()
    assert.equal("triangular gemm triangular", profiles.kernels(log))
    -- As in a Cholesky factorisation, the first columns update blocks along the diagonal.
    local panel = a:view { shape = { 3, 64, 64 }, strides = { 64 * 256, 256, 1 },
      offset = 64 * 256 }
    cl.gemm(panel, panel:t(), { beta = 1,
      c = a:view { shape = { 3, 64, 64 }, strides = { 64 * 257, 256, 1 }, offset = 64 * 257 } })
    device:finish()
    assert.equal("gemm", profiles.kernels(log))
  end)
end)
