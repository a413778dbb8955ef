-- Runtimes and devices, and plain OpenCL calls on them.
local cl = require "switchcl"
local common = require "spec.harden.scenarios.common"
local errors = require "switchcl.errors"
local inject = require "inject"
local shell = require "spec.support.shell"

local scenario, scoped = common.scenario, common.scoped
local ISOLATED, IN_PROCESS = common.ISOLATED, common.IN_PROCESS

-- Without the name: when one of a driver's platforms fails, the next one's device is right too.
local function facts(device)
  return { device.driver, device.platform, device.type, device.max_allocation,
    device.global_memory, device.local_memory, device.max_group_size, device.fp64 }
end

-- Each run starts a worker, which loads the mock driver in a tenth of the time.
local MOCK = { INJECT_WRAPS = shell.build .. "/spec/libmock.so" }

local function open(options)
  return scoped(function(keep)
    local device = keep(errors.check(cl.open(options)))
    device:finish()
    return { facts(device), #tostring(device) > 0, device.env }
  end)
end

scenario("opening a device", function(_, opening) return open(opening) end, IN_PROCESS)
scenario("opening the best device", function() return open { env = MOCK } end, ISOLATED)

scenario("listing runtimes", function()
  return function()
    local found = cl.runtimes({ env = MOCK })[1]
    if not found.ok then errors.raise("runtime", "%s", found.reason) end
    return { found.name, facts(found.devices[1]) }
  end
end, ISOLATED)

-- No runtime here is PoCL, so nothing is connected to.
scenario("looking for a server's client", function(_, opening)
  return function()
    local _, message = cl.open { remote = "a:1", runtime = opening.runtime, env = MOCK }
    if not message:find "it is not PoCL" then error(message, 0) end
    return cl.runtimes({ remote = "a:1" })[1].name
  end
end, ISOLATED)

-- It is run on PoCL, since Oclgrind never calls back for an event that has ended already.
local function call_plainly(device)
  local handles = device:handles()
  return inject.plain_calls(handles.context, handles.device)
end

scenario("calling plain OpenCL", function(device)
  return function() return call_plainly(device) end
end, { runtime = "pocl", place = "isolated", slow = true })

scenario("profiling plain OpenCL", function(device)
  return function() return (select(2, cl.profile(call_plainly, device))) end
end, { runtime = "pocl", place = "in process", slow = true })
