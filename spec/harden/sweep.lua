-- sweep.lua FAULT PLACE RUNTIME [PATTERN]: runs the scenarios again and again, failing another call
-- each time. Prints what went wrong, and then how many calls of each scenario were failed.
-- It needs the build under AddressSanitizer; faults_spec.lua starts it.
local cl = require "switchcl"
local inject = require "inject"
local scenarios = require "spec.harden.scenarios"
local util = require "luassert.util"

-- `says` is what an error must hold to name its cause. Lua collects and tries again when its
-- allocator fails, and switchcl's module does when the library is out of memory.
local FAULTS = {
  malloc = { calls = "libc", burst = 1, says = "memory" },
  exhaustion = { calls = "libc", burst = 2 ^ 30, says = "memory" },
  lua = { calls = "lua", burst = 2, says = "not enough memory" },
  driver = { calls = "driver", burst = 1, code = -5, says = "cl_out_of_resources" },
  ["driver-memory"] = { calls = "driver", burst = 1, code = -6, says = "cl_out_of_host_memory" },
}
local THOROUGH = os.getenv "SWITCHCL_THOROUGH" == "1"

local fault, place, pattern = assert(FAULTS[arg[1]]), arg[2], arg[4] or ""
fault.code = fault.code or 0
local opening = { isolate = place == "isolated" }

-- Stacks say little in Lua's interpreter, and in a worker, which has one place for each command.
local shows_caller = fault.calls == "libc" or fault.calls == "driver" and not opening.isolate

-- Unless `whole`, calls that have the same eight callers count as one.
local function plan(whole)
  fault.depth = whole and 64 or 8
  -- A limit is needed even then: each build adds a file to the cache, and so a turn to a loop.
  fault.repeats = whole and (shows_caller and 16 or 1000) or shows_caller and 1 or 3
  inject.plan(fault)
end

local failed = false
local function complain(scenario, victim, format, ...)
  failed = true
  print(("%s, when %s failed: %s"):format(scenario.name, victim, format:format(...)))
end

local function stock()
  collectgarbage()
  collectgarbage()
  return inject.stock()
end

local function check_stock(scenario, victim, allowed)
  for name, count in pairs(stock()) do
    if allowed[name] and (count > allowed[name] or count < math.min(0, allowed[name])) then
      complain(scenario, victim, "%d %s are held, not %d", count, name, allowed[name])
      allowed[name] = count
    end
  end
end

local function is_clear(message)
  if type(message) ~= "string" or message:find "died" then return false end
  return (fault.calls == "lua" or message:find "^switchcl: %l+: ")
    and message:lower():find(fault.says, 1, true)
end

-- Runs the action with a fault, and once more without. Returns the function that failed, if any,
-- and adds the results to those that are to be compared.
local function try(scenario, device, results)
  local action = scenario.prepare(device, opening)
  device:finish() -- or what it has queued could fail too
  local victim, ok, result = inject.run(action)
  if ok then
    results[#results + 1] = { victim = victim, value = result }
  elseif not (victim and is_clear(result)) then
    complain(scenario, victim, "the error was: %s", result)
  end
  if not victim then return nil end
  collectgarbage()
  pcall(device.finish, device) -- a queued command's failure is told only once
  ok, result = pcall(action)
  if ok then
    results[#results + 1] = { victim = victim .. " (one run earlier)", value = result }
  elseif not result:find "^switchcl: lost: " then
    complain(scenario, victim, "it went on failing: %s", result)
  end
  return victim
end

-- A GPU's compilers end in the background. The limit only ends a hang.
local function close(device, before)
  device:close()
  local deadline = cl.now() + 30
  while opening.isolate and not util.deepcompare(stock(), before) and cl.now() < deadline do
    os.execute "sleep 0.01"
  end
end

-- Each run has a new device, so that first uses fail too, and must leave nothing once it is closed.
local function sweep_new_devices(scenario, results)
  local allowed, count = stock(), -1
  repeat
    local device = assert(cl.open(opening))
    local victim = try(scenario, device, results)
    close(device, allowed)
    check_stock(scenario, victim, allowed)
    count = count + 1
  until not victim
  return count
end

-- Closing a device kills its worker, and with it the evidence. So one device serves all runs, and
-- its worker must hold no more after a run with a fault than after one without.
local function sweep_one_device(scenario, results)
  local before, count = stock(), -1
  local device = assert(cl.open(opening))
  local function settle()
    stock()
    pcall(function() device:mark():close() end) -- a new worker has no queue to finish until then
    pcall(device.finish, device)
    pcall(device.finish, device) -- the first frees shared memory, and does not wait for the worker
  end
  local function run_without_fault()
    scenario.prepare(device, opening)()
    settle()
  end
  run_without_fault()
  local allowed = stock()
  allowed.contexts, allowed.descriptors = nil, nil -- the worker that compiles may start later
  repeat
    local victim = try(scenario, device, results)
    settle()
    check_stock(scenario, victim, allowed)
    count = count + 1
  until not victim
  if inject.leaks() then complain(scenario, "some call", "memory leaked") end
  run_without_fault() -- the workers look for leaks of their own meanwhile
  close(device, before)
  check_stock(scenario, "some call", before)
  return count
end

collectgarbage "stop" -- or the pool would hold as many buffers as its timing left garbage
plan(false) -- which in `make test` serves all scenarios, so that they repeat no call
for _, scenario in ipairs(scenarios(place, arg[3])) do
  if scenario.name:find(pattern) then
    if THOROUGH or not shows_caller then plan(THOROUGH and not scenario.long) end
    opening.runtime = os.getenv(scenario.unwrapped and "INJECT_WRAPS" or "OCL_ICD_VENDORS")
    local results, began = {}, cl.now()
    local keeps_device = opening.isolate and not scenario.new_devices
    local count = (keeps_device and sweep_one_device or sweep_new_devices)(scenario, results)
    local right = results[#results] -- no call was left to fail in the last run
    for _, result in ipairs(results) do
      if not util.deepcompare(result.value, right.value) then
        complain(scenario, result.victim, "the result was wrong")
      end
    end
    print(("%s: %d calls failed in %.1f s"):format(scenario.name, count, cl.now() - began))
  end
end
os.exit(not failed, true)
