-- What rests on LAPACK, and norms.
local cl = require "switchcl"
local decompositions = require "switchcl.conformance.decompositions"
local devices = require "spec.support.devices"
local effort = require "spec.support.effort"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local matrices = require "switchcl.conformance.matrices"

require("spec.support.collector").stand_down()

local linalg, kind, INF = cl.linalg, matrices.kind, 1 / 0
local device

local function array(values) return device:array(values, "f32") end

local function expect_near(wanted, got, what)
  if wanted ~= got then assert.near(wanted, got, 1e-5 * math.abs(wanted), what) end
end

describe("cl.linalg", function()
  setup(function() device = devices.shared("oclgrind", true) end)

  for _, dtype in ipairs(effort({ "c64" }, { "f32", "f64", "c64", "c128" })) do
    it("passes LAPACK's ratios for eigh and svd in " .. dtype, function()
      local function batch(rows, columns)
        return { device = effort(device, devices.shared("pocl", true)), dtype = dtype, rows = rows,
          columns = columns, kinds = effort({ kind["rank-deficient"], kind["near overflow"],
            kind["near underflow"] }, matrices.KINDS) }
      end
      local small, large = effort(4, 33), effort(6, 41)
      decompositions.eigh(batch(small, small), true)
      decompositions.eigh(batch(small, small), false)
      decompositions.svd(batch(large, small), "reduced")
      decompositions.svd(batch(small, large))
      decompositions.svd(batch(small, small))
    end)
  end

  it("gives the spectra of real matrices, and of empty ones", function()
    local w, v = linalg.eigh(array { { 2, 0 }, { 1, 2 } })
    assert.same({ 1, 3 }, w:to_table())
    expect_near(-0.5, v[1][1] * v[2][1])
    expect_near(5, linalg.svdvals(array { { 3, 4 } })[1])
    local u, s, vh = linalg.svd(device:empty { 2, 0 })
    assert.same({ { { 1, 0 }, { 0, 1 } }, { 0 }, { 0, 0 } }, { u:to_table(), s.shape, vh.shape })
    assert.equal(0, linalg.rank(device:empty { 0, 3 }))
  end)

  it("counts the singular values above a tolerance", function()
    local a = array { { 1e-30, 0 }, { 0, 1e-33 } }
    assert.same({ 2, 1, 0 }, { linalg.rank(a), linalg.rank(a, 1e-32), linalg.rank(a, 1) })
  end)

  it("gives each norm of a vector, without overflow", function()
    local x = array { 3e30, 0, -4e30 }
    for ord, wanted in pairs { [2] = 5e30, [1] = 7e30, [0] = 2, [INF] = 4e30, [-INF] = 0,
      [3] = 91 ^ (1 / 3) * 1e30, [-1] = 0 } do
      expect_near(wanted, linalg.norm(x, ord), "order " .. ord)
    end
    expect_near(12e-30 / 7, linalg.norm(array { 3e-30, -4e-30 }, -1))
    assert.equal(INF, linalg.norm(array { 1, INF }, 3))
    assert.equal(0, linalg.norm(device:empty(0), INF))
    assert.equal(2, linalg.norm(device:array(-2, "f32")))
  end)

  -- The singular values are 3 and 1 times the root of 5.
  local SQUARE = { { 3, 0 }, { -4, 5 } }

  it("gives each norm and condition number of a matrix", function()
    local a, root = array(SQUARE), math.sqrt(5)
    for ord, wanted in pairs { [1] = { 7, 7 * 9 / 15 }, [-1] = { 5, 5 * 3 / 15 },
      [INF] = { 9, 9 * 7 / 15 }, [-INF] = { 3, 3 * 5 / 15 }, [2] = { 3 * root, 3 },
      [-2] = { root, 1 / 3 }, fro = { math.sqrt(50), 50 / 15 }, nuc = { 4 * root, 16 / 3 } } do
      expect_near(wanted[1], linalg.norm(a, ord), "the norm " .. ord)
      expect_near(wanted[2], linalg.cond(a, ord), "the condition " .. ord)
    end
    expect_near(math.sqrt(50), linalg.norm(a))
    expect_near(3, linalg.cond(a))
    for _, ord in ipairs { 1, 2 } do
      assert.equal(INF, linalg.cond(array { { 1, 0 }, { 2, 0 } }, ord))
      assert.equal(INF, linalg.cond(device:zeros { 2, 2 }, ord))
    end
  end)

  it("takes norms along axes", function()
    local pair = cl.stack({ array(SQUARE), array { { 0, 2 }, { 0, 0 } } }, 2)
    assert.same({ 9, 2 }, linalg.norm(pair, { ord = 1, axis = { 3, 1 } }):to_table())
    local norms = linalg.norm(pair, { ord = 2, axis = { 1, 3 }, keep = true })
    assert.same({ 1, 2, 1 }, norms.shape)
    expect_near(2, norms[1][2][1])
    assert.same({ 5, 5 }, linalg.norm(array(SQUARE), { axis = 1 }):to_table())
  end)

  it("refuses what has no answer", function()
    local a, bad = array(SQUARE), array { { 1, 2 }, { INF, 4 } }
    for _, name in ipairs { "eigh", "eigvalsh", "svd", "svdvals", "rank", "cond" } do
      expect.error("argument", function() linalg[name](bad) end, "not finite", "row 2, column 1")
    end
    for _, case in ipairs {
      { "not finite", "cond", bad, 1 },
      { "square", "eigh", array { { 1, 2 } } },
      { "square", "cond", array { { 1, 2 } }, 1 },
      { "not 'full'", "svd", a, "full" },
      { "tol must be", "rank", a, 0 / 0 },
      { "for a matrix", "norm", a, 3 },
      { "for a matrix", "cond", a, "max" },
      { "for a vector", "norm", a[1], "fro" },
      { "but got 3", "norm", cl.stack { a }, 1 },
      { "needs elements", "norm", device:empty(0), -1 },
      { "needs elements", "cond", device:empty { 0, 0 } },
    } do
      expect.error("argument", function() linalg[case[2]](table.unpack(case, 3)) end, case[1])
    end
    local huge = a:view { shape = { 20001, 20001 }, strides = { 0, 0 } }
    for _, name in ipairs { "eigh", "svd" } do
      expect.error("unsupported", function() linalg[name](huge) end, "at most 20000")
    end
  end)

  it("needs LAPACK only for singular values and eigenvalues, and says so", function()
    local output = faults.script([[
      local device = cl.open "oclgrind"
      local a, b = device:array { { 3 }, { 4 } }, device:array { 6, 8 }
      print(("%.3f"):format(cl.linalg.lstsq(a, b)[1]), select(2, pcall(cl.linalg.svd, a)))]],
      { SWITCHCL_LAPACK = "libabsent.so" })
    expect.text(output, "2.000\tswitchcl: unsupported: LAPACK", "install it", "libabsent.so")
  end)
end)
