local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"

local ROW = { axis = -1, keep = true }

local function refuses(words, action, ...)
  local ok, message = pcall(cl.fuse(action), ...)
  assert.is_false(ok)
  assert.matches(words, message, 1, true)
end

describe("a fused function", function()
  local log, device = shell.folder() .. "/launches", nil
  setup(function() device = profiles.open("rdna", { launches = log }) end)
  teardown(function() device:close() end)

  local function launched()
    device:finish()
    return profiles.kernels(log)
  end

  local function matrix(dtype, first)
    return device:array({ { first or 1, 2, 4 }, { 7, 3, 5 } }, dtype)
  end

  local function described(...)
    local list = {}
    for i, array in ipairs { ... } do list[i] = { array.dtype, array.shape, array:to_table() } end
    return list
  end

  -- Checks the traced call and a repeated one against the plain one. Returns the kernels launched.
  local function agrees(action, ...)
    local traces = 0
    local fused = cl.fuse(function(...)
      traces = traces + 1
      return action(...)
    end)
    local wanted = described(action(...))
    assert.same(wanted, described(fused(...)))
    launched()
    assert.same(wanted, described(fused(...)))
    assert.equal(1, traces)
    return launched()
  end

  it("runs as one kernel, with its reductions along the last axis", function()
    assert.equal("rows", agrees(function(x, gain)
      local d = x - x:mean(ROW)
      return (d / d:norm(ROW)):mul(gain), 2 * x:max(2)
    end, matrix(), device:array { 1, 2, 3 }))
  end)

  it("rounds each step to the type that it has unfused", function()
    assert.equal("map", agrees(function(half, whole, wide)
      return (half + 2048) - 2048, whole / 3 + wide
    end, matrix "f16", matrix "i32", matrix "f64"))
  end)

  it("runs other operations between its pieces", function()
    assert.equal("rows scan map", agrees(function(x)
      return device:array { 2 } - x:softmax(-1):cumsum(1):reshape(6)
    end, matrix()))
  end)

  it("is cut where rows have another length, or an expression would be too long", function()
    assert.equal("rows map", agrees(function(x, y) return x:max(ROW) + y end, matrix(),
      device:array { 1, 2 }))
    assert.equal("map map", agrees(function(x)
      for i = 1, 100 do x = x + i / 4 end
      return x
    end, matrix()))
  end)

  it("is traced again for other shapes, types and numbers, but not for other values", function()
    local traces = 0
    local fused = cl.fuse(function(layer, by)
      traces = traces + 1
      return { sum = layer.x + by, rows = #layer.x }
    end)
    local function first(x, by) return fused({ x = x }, by).sum:get(1, 1), traces end
    assert.same({ 2, 1 }, { first(matrix(), 1) })
    assert.same({ 10, 1 }, { first(matrix("f32", 9), 1) })
    assert.same({ 3, 2 }, { first(matrix(), 2) })
    assert.same({ 2, 3 }, { first(matrix "i32", 1) })
    assert.equal(1, fused({ x = matrix():slice { 1, 1 } }, 1).rows)
  end)

  it("reads the arrays of its upvalues anew, and takes in other fused functions", function()
    local weights, negate = matrix(), cl.fuse(cl.neg)
    local fused = cl.fuse(function(x) return negate(x + (weights + weights.size)) end)
    assert.equal(-8, fused(matrix()):get(1, 1))
    weights:set(1, 1, 100)
    launched()
    local result = fused(matrix())
    assert.equal("map", launched())
    assert.equal(-107, result:get(1, 1))
  end)

  it("keeps its reads and writes in order", function()
    local fused = cl.fuse(function(x)
      local before = -x
      x:assign(x + x)
      x[{ 1, 2 }] = 0
      return before, -x
    end)
    local x = matrix()
    for _, first in ipairs { 1, 2 } do
      local before, after = fused(x)
      assert.same({ -first, -2 * first, 0 }, { before:get(1, 1), after:get(1, 1), x:get(1, 2) })
    end
  end)

  it("tells its arguments apart, although they were once one array", function()
    local f = cl.fuse(function(to, from) to:assign(from)[1] = 0 end)
    local same, to, from = device:array { 1, 2 }, device:array { 1, 2 }, device:array { 30, 40 }
    f(same, same)
    f(to, from)
    assert.same({ { 0, 40 }, { 30, 40 } }, { to:to_table(), from:to_table() })
  end)

  it("takes the precision that it has unfused, even beside an f64", function()
    local whole, single = device:array({ 16777217 }, "i32"), device:array { 1 }
    for _, step in ipairs {
      function(i) return i:gt(16777216.5) end,
      function(i) return i % 2.5 end,
      function(_, x) return x:gt(0):gt(1 - 1e-10) end,
      function(_, x) return cl.where(x, 0.1, 2.5) end,
    } do
      agrees(function(i, x, wide) return step(i, x), wide + 1 end, whole, single, single:f64())
    end
  end)

  it("follows a shape that depends on values", function()
    local function count(x) return device:full(1, #x[x:gt(3)]) end
    local counted, cleared = cl.fuse(count), cl.fuse(function(x) return count(x:set(2, 0)) end)
    for _, case in ipairs { { 1, 3, 1 }, { 9, 4, 2 }, { 1, 3, 1 } } do
      assert.equal(case[2], counted(matrix("f32", case[1]))[1])
      assert.equal(case[3], cleared(matrix("f32", case[1]))[1])
    end
  end)

  it("makes new random numbers in each call", function()
    local noisy = cl.fuse(function(x) return x + device:random(x.shape) end)
    assert.are_not.same(noisy(matrix()):to_table(), noisy(matrix()):to_table())
  end)

  it("refuses to branch on a value, and can be used afterwards", function()
    local x = matrix()
    refuses("cannot compare or branch", function(a) return a > 0 and a or -a end, x)
    refuses("cannot compare or branch", function(a) return a <= -a end, x)
    refuses("max gives a Lua value", function(a) return a:max() == 7 end, x)
    refuses("an index gives a Lua value", function(a) return a[1][1] end, x)
    refuses("to_table gives a Lua value", function(a) return a:to_table() end, x)
    assert.equal(-1, (-x):get(1, 1))
  end)

  it("raises the errors that it would unfused", function()
    refuses("do not broadcast", function(a) return a + a:t() end, matrix())
    refuses("there is no axis 3", function(a) return a:sum(3) end, matrix())
    refuses("list of integers", function(a) return a:sum { 2, keep = true } end, matrix())
    refuses("band does not take real numbers", function(a) return a:band(1) end, matrix())
    refuses("300", function(a) return a + 300 end, matrix "u8")
  end)

  it("lets neither its stand-ins nor its tracer out", function()
    local escaped
    cl.fuse(function(a) escaped = -a end)(matrix())
    assert.error_matches(function() return escaped:exp() end, "is used outside it")
    assert.error_matches(coroutine.wrap(cl.fuse(function() coroutine.yield() end)), "yield")
    assert.equal(-1, (-matrix()):get(1, 1))
  end)

  it("runs step by step where the device refuses the whole", function()
    local small = keep(profiles.open "embedded")
    local count = cl.fuse(function(x) return x:gt(1):sum(-1) end)
    for _ = 1, 2 do assert.same({ 2 }, count(small:array { { 1, 2, 3 } }):to_table()) end
  end)
end)
