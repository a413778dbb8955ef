-- What happens only on NVIDIA's driver, which Oclgrind imitates here.
local cl = require "switchcl"
local common = require "spec.harden.scenarios.common"

local scenario, matrix = common.scenario, common.matrix

local serial = 0

-- The kernel is new each time, so that it becomes a promise, and the device has no compiler yet.
scenario("running ahead of the compiler", function(device)
  serial = serial + 1
  local x = device:array { 1, 2 }
  local step = cl.elementwise(("y = x + 1 + 0 * %d.%d"):format(os.time(), serial))
  return function() return step { x = step { x = x } }:to_table() end
end, { runtime = "nvidia", place = "isolated", slow = true, long = true, new_devices = true })

-- After a read, commands go to the queue's twin until one needs the timer.
scenario("changing between a queue and its twin", function(device)
  local a = matrix(device)
  return function()
    local first, copy = a:get(1, 1), a:copy()
    return { first, device:time(copy.assign, copy, a):seconds() >= 0, copy:to_table() }
  end
end, { runtime = "nvidia", place = "isolated", slow = true })

scenario("joining slices of k in one launch", function(device)
  local wide = device:ones { 2, 64 }
  return function()
    return cl.gemm(wide, wide:t(), { kernel = "gpu BM=16 BN=32 BK=4 TM=4 TN=4 SPLIT=2" }):to_table()
  end
end, { runtime = "nvidia", place = "in process", slow = true, long = true })
