-- collect.lua RUNTIME: runs each scenario with a whole collection wherever Lua might take a step of
-- one, so that AddressSanitizer sees any object that the C module uses without anchoring it. Only a
-- bare interpreter has a heap small enough for this; faults_spec.lua starts it.
local cl = require "switchcl"
local scenarios = require "spec.harden.scenarios"
local util = require "luassert.util"

local function run(scenario, isolate)
  local opening = { runtime = os.getenv "OCL_ICD_VENDORS", isolate = isolate }
  return scenario.prepare(assert(cl.open(opening)), opening)()
end

local function collect_always()
  collectgarbage("incremental", 1, 1000, 40) -- no pause, and steps of 2^40 bytes
  collectgarbage()
  local finalized = 0
  local counted = { __gc = function() finalized = finalized + 1 end }
  for _ = 1, 100 do setmetatable({}, counted) end
  assert(finalized >= 95, "this Lua's collector needs other settings")
end

local count = 0
for place, isolate in pairs { isolated = true, ["in process"] = false } do
  for _, scenario in ipairs(scenarios(place, arg[1])) do
    local right = run(scenario, isolate)
    collect_always()
    local result = run(scenario, isolate)
    collectgarbage "generational"
    assert(util.deepcompare(result, right), scenario.name .. " gave another result " .. place)
    count = count + 1
  end
end
print(count .. " runs agree")
