-- Operations on arrays. Every kernel is built anew for each set of types, so these keep to few.
local cl = require "switchcl"
local common = require "spec.harden.scenarios.common"

local scenario, matrix = common.scenario, common.matrix
local refusal = common.refusal
local IN_PROCESS, LONG = common.IN_PROCESS, common.LONG

scenario("filling", function(device)
  return function()
    return { device:eye(2):to_table(), device:range(1, 3, "f32"):to_table(),
      device:normal(2, "f32", 1):to_table(), device:full(2, 7):to_table() }
  end
end)

scenario("changing shapes", function(device)
  local a = matrix(device)
  return function()
    local joined = cl.concatenate({ a, a:transpose():slice({}, { 3, 1, -2 }) }, 2)
    joined[2] = { 0, 1, 2, 3, 4 }
    return { joined:t():reshape(-1):to_table(), joined:get(3, 3) }
  end
end)

scenario("indexing by arrays and sorting", function(device)
  local a, indices = matrix(device), device:array({ 3, 1, 3 }, "i32")
  return function()
    local b = a:copy():put(indices, a, { axis = 1, add = true })
    return { b:to_table(), b[indices]:topk(3):to_table() }
  end
end, { slow = true })

scenario("applying functions", function(device)
  local a = matrix(device)
  return function()
    local b = a + 1
    b:add(b:t(), { out = b }) -- in place, so a call that ran twice would show
    return b:cast "i32":to_table()
  end
end)

scenario("running an expression", function(device)
  local x = matrix(device)
  return function()
    local step = cl.elementwise "local t = a * x; y = y + t; z = t > 4 and x < 9"
    local y, z = step { a = 2, x = x, y = x:copy() }
    return { step.variables, y:to_table(), z:to_table(), step:close() }
  end
end)

scenario("writing outputs that overlap", function(device)
  local step = cl.elementwise "x = x + 1; y = y + 10"
  return function()
    local all = device:array { 1, 2, 3, 4 }
    step { x = all:slice { 1, 3 }, y = all:slice { 2, 4 } }
    return all:to_table()
  end
end)

scenario("reducing", function(device)
  local a = matrix(device)
  return function() return { a:sum(), a:cumsum(2):to_table() } end
end)

scenario("reducing inside an expression", function(device)
  local a = matrix(device)
  return function() return { a:var(2):to_table(), a:slice { 1, 0 }:var(1).shape } end
end)

scenario("reducing in several passes", function(device)
  local tall, long = device:ones { 65, 32 }, device:ones(1025)
  return function() return { tall:sum(1)[1], long:cumsum()[-1] } end
end, { slow = true })

scenario("planning an FFT", function(device)
  local batch = 1 -- each needs a new plan, but no new kernel
  return function()
    batch = batch + 1
    return device:ones({ batch, 2, 2 }, "c64"):fft({ axes = 2 }):get(1, 1, 1)
  end
end, { slow = true, new_devices = true }) -- a device keeps its plans

scenario("convolving", function(device)
  local a = matrix(device)
  return function() return a:convolve(a:t()):to_table() end
end, { slow = true })

scenario("selecting by a mask, and a bad index", function(device)
  local a, mask = device:array { 1, 2, 3 }, device:array({ true, false, true }, "bool")
  local outside = device:array({ 1, 9 }, "i32")
  return function()
    return { a[mask]:to_table(), matrix(device):tril():to_table(),
      refusal("out of range", function() return a:take(outside):to_table() end) }
  end
end, LONG)

scenario("counting, and taking quantiles", function(device)
  local a = device:array({ 3, 1, 3, 2 }, "i32")
  return function()
    return { a:unique():to_table(), a:histogram(2):to_table(), a:median() }
  end
end, LONG)

scenario("sorting a long row", function(device)
  local long = device:from_bytes(("cab"):rep(2000), 6000, "u8")
  return function() return long:sort()[2500] end
end, { runtime = "pocl", place = "in process", slow = true, long = true })

scenario("filling from a rule, and rearranging", function(device)
  return function()
    device:set_host_fill_limit(8)
    local noise, order = device:normal(9, "f32", 1), device:permutation(4, "i32", 1)
    local rows = cl.stack { order, order }:pad { { 0, 1 }, { 0, 0 } }
    return { noise:to_table(), rows:roll(1):to_table() }
  end
end, IN_PROCESS)
