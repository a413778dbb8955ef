-- QR, lstsq and pinv. Oclgrind runs the panel kernel's form for a GPU, and PoCL that for a CPU.
local cl = require "switchcl"
local decompositions = require "switchcl.conformance.decompositions"
local devices = require "spec.support.devices"
local effort = require "spec.support.effort"
local expect = require "spec.support.expect"
local keep = require("spec.support.portable").keep
local matrices = require "switchcl.conformance.matrices"
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"

require("spec.support.collector").stand_down()

local linalg, kind, ALL, REGULAR = cl.linalg, matrices.kind, matrices.KINDS, decompositions.REGULAR

local function batch(device, dtype, rows, columns, kinds)
  return { device = device, dtype = dtype, rows = rows, columns = columns, kinds = kinds }
end

local function expect_near(wanted, array)
  local got = array:reshape(-1):to_table()
  assert.equal(#wanted, #got)
  for i, value in ipairs(wanted) do assert.near(value, got[i], 1e-5 * (1 + math.abs(value))) end
end

-- For matrices that are too large to multiply on the host.
local function check_on_device(device, dtype, rows, columns)
  local a = device:random({ rows, columns }, dtype, 1) - 0.5
  local q, r = linalg.qr(a)
  local allowed = matrices.THRESHOLD * matrices.epsilon(dtype) * math.sqrt(columns)
  assert.is_true((q * r - a):norm() < allowed * a:norm(), "q * r is not a")
  assert.is_true((cl.gemm(q:t(), q, { conjugate_a = true }) - device:eye(q.shape[2], dtype)):norm()
    < allowed * math.sqrt(columns), "q is not orthonormal")
  assert.equal(0, (r:triu() - linalg.qr(a, "r")):norm())
end

describe("cl.linalg.qr", function()
  for _, dtype in ipairs(effort({ "c64" }, { "f32", "f64", "c64", "c128" })) do
    it("passes LAPACK's ratios in " .. dtype .. ", with no invalid access or race", function()
      local device = keep(assert(cl.open { runtime = "oclgrind",
        env = { OCLGRIND_DATA_RACES = 1 } }))
      decompositions.qr(batch(device, dtype, 5, 6, ALL), "complete")
      -- Several groups share this panel.
      decompositions.qr(batch(device, dtype, dtype == "c128" and 801 or 1601, 2,
        effort({ kind["near overflow"] }, ALL)))
      for _, shape in ipairs(effort({}, { { 1, 1 }, { 1, 4 }, { 4, 1 }, { 35, 33 } })) do
        decompositions.qr(batch(device, dtype, shape[1], shape[2], { kind.random, kind.graded }))
      end
      device:finish()
      assert.equal("", device:output())
    end)
  end

  for _, dtype in ipairs(effort({ "f64" }, { "f32", "f64", "c64", "c128" })) do
    it("passes them on PoCL in " .. dtype .. ", in several panels, blocks and groups", function()
      local device = devices.shared("pocl", true)
      decompositions.qr(batch(device, dtype, effort(17, 70), effort(15, 67), ALL))
      decompositions.qr(batch(device, dtype, 131, 134, { kind.graded }))
      for _, shape in ipairs(effort({}, { { 9001, 70 }, { 401, 300 }, { 257, 513 } })) do
        check_on_device(device, dtype, shape[1], shape[2])
      end
    end)
  end

  it("launches as many kernels for a large batch as for a small one", function()
    local log = shell.folder() .. "/launches"
    local device = keep(profiles.open("rdna", { launches = log, dry = true }))
    local function panels(count)
      linalg.qr(device:empty { count, 20, 8 }, { mode = "r", unchecked = true })
      device:finish()
      local launches, found = profiles.launches(log), 0
      for _, launch in ipairs(launches) do
        if launch.kernel == "factor_panel" then found = found + 1 end
      end
      return { found, #launches }
    end
    local few = panels(30)
    assert.equal(1, few[1])
    assert.same(few, panels(3000))
  end)
end)

describe("QR and least squares", function()
  local device
  setup(function() device = devices.shared("oclgrind", true) end)
  local function array(values) return device:array(values, "f32") end

  it("give LAPACK's signs, and its reflectors in the mode raw", function()
    local a = array { { 3, 1 }, { 4, 2 }, { 0, 0.3 } }
    expect_near({ -5, -2.2, 0, -0.5 }, linalg.qr(a, "r"))
    local reflectors, tau = linalg.qr(a, "raw")
    expect_near({ -5, 0.5, 0, -2.2, -0.5, 1 / 3 }, reflectors)
    expect_near({ 1.6, 1.8 }, tau)
    expect_near({ 0, 0 }, select(2, linalg.qr(array { { 2, 1 }, { 0, -3 } }, "raw")))
  end)

  it("keep a diagonal element that dwarfs the rest of its column", function()
    local q, r = linalg.qr(array { { 1e30, 1 }, { 1e-30, 1e20 } })
    expect_near({ -1, 0, 0, 1 }, q)
    expect_near({ -1e30, -1, 0, 1e20 }, r)
  end)

  it("take sizes of 0", function()
    local q, r = linalg.qr(device:empty { 2, 0 }, "complete")
    assert.same({ { { 1, 0 }, { 0, 1 } }, { 2, 0 } }, { q:to_table(), r.shape })
    assert.same({ 0, 2, 2 }, linalg.qr(device:empty { 0, 3, 2 }, "r").shape)
    assert.same({ 3, 0 }, linalg.pinv(device:empty { 0, 3 }).shape)
    for _, method in ipairs { "auto", "svd" } do
      local x, squares, rank = linalg.lstsq(device:empty { 2, 0 }, array { 3, 4 },
        { method = method })
      assert.same({ { 0 }, 25, 0 }, { x.shape, squares, rank })
      x = linalg.lstsq(device:empty { 0, 2 }, device:empty(0), { method = method })
      assert.same({ 0, 0 }, x:to_table())
    end
  end)

  it("give the solution of least norm, its residual, the rank and the singular values", function()
    local x, squares, rank, s = linalg.lstsq(array { { 1, 1 }, { 1, 1 }, { 0, 0 } },
      array { 1, 3, 2 }, { method = "svd" })
    expect_near({ 1, 1 }, x)
    expect_near({ 2, 0 }, s)
    assert.near(6, squares, 1e-5)
    assert.equal(1, rank)
  end)

  it("drop the singular values that rcond says", function()
    local a = array { { 1, 0 }, { 0, 1e-3 } }
    expect_near({ 1, 0, 0, 1000 }, linalg.pinv(a))
    expect_near({ 1, 0, 0, 0 }, linalg.pinv(a, { rcond = 2e-3 }))
    expect_near({ 1, 0, 0, 1000 }, linalg.pinv(a, { rcond = 0 }))
  end)

  -- Kahan's matrix is nearly singular, though no element of its diagonal is small.
  it("find a lack of rank that the diagonal of r hides", function()
    local kahan = matrices.new(16, 16, function(i, j)
      return 0.6 ^ (i - 1) * (i == j and 1 or i < j and -0.8 or 0)
    end):to(device, "f32")
    assert.equal(15, (select(3, linalg.lstsq(kahan, device:ones(16)))))
  end)

  for _, dtype in ipairs(effort({ "c64" }, { "f32", "f64", "c64", "c128" })) do
    it("pass LAPACK's ratios for tall and wide problems in " .. dtype, function()
      decompositions.lstsq(batch(device, dtype, 4, 7, effort({ kind["near overflow"] }, REGULAR)))
      decompositions.lstsq(batch(device, dtype, 7, 4,
        effort({ kind["rank-deficient"], kind["near underflow"] }, ALL)))
      for _, shape in ipairs(effort({}, { { 45, 37 }, { 37, 45 }, { 33, 33 } })) do
        for _, kinds in ipairs { REGULAR, ALL } do
          local large = batch(devices.shared("pocl", true), dtype, shape[1], shape[2], kinds)
          decompositions.lstsq(large)
          decompositions.pinv(large)
        end
      end
    end)
  end

  it("say what is wrong with an operand, and where", function()
    local a, bad = array { { 1, 2 }, { 3, 4 } }, array { { 1, 2 }, { 0 / 0, 1 / 0 } }
    for _, name in ipairs { "qr", "pinv" } do
      expect.error("argument", function() linalg[name](cl.stack { a, bad }) end,
        "matrix 2 of a is not finite", "row 2, column 1")
    end
    expect.error("argument", function() linalg.lstsq(a, bad) end, "b is not finite")
    expect.error("argument", function() linalg.qr(array { { 3e38 }, { 3e38 } }) end, "overflows")
    expect.error("argument", function() linalg.qr(a, "thin") end, "not 'thin'")
    expect.error("argument", function() linalg.lstsq(a, a, { method = "lu" }) end, "not 'lu'")
    expect.error("argument", function() linalg.pinv(a, { rcond = -1 }) end, "rcond must be")
    expect.error("argument", function() linalg.lstsq(a, array { 1, 2, 3 }) end, "as many rows")
    local corner = linalg.qr(bad, { mode = "r", unchecked = true }):to_table()[1][1]
    assert.is_true(corner ~= corner)
  end)
end)
