-- Runs a strategy over measured times, for replay.py. Reads { names, values, times, target } as
-- JSON, and prints for each seed how many trials it took to reach the target.
-- usage: replay.lua STRATEGY BATCH LIMIT SEED...
local Pool = require "switchcl.tune.pool"
local Space = require "switchcl.tune.space"
local generator = require "switchcl.tune.random"
local json = require "dkjson"
local strategies = require "switchcl.tune.strategy"

local name, batch, limit = arg[1], tonumber(arg[2]), tonumber(arg[3])
local measured, params = json.decode(io.read "*a"), {}
for i, parameter in ipairs(measured.names) do params[parameter] = measured.values[i] end

local function time_of(configuration)
  local values = {}
  for i, parameter in ipairs(measured.names) do values[i] = configuration[parameter] end
  return measured.times[table.concat(values, ",")]
end

local space = Space.new(params, function(configuration) return time_of(configuration) ~= nil end)

local function trials_needed(seed)
  local pool, count = Pool.new(space, generator(seed)), 0
  local strategy = strategies[name](pool)
  while count < limit do
    local points = {}
    for i = 1, batch do points[i] = pool:take(strategy.propose(points)) end
    for _, point in ipairs(points) do
      local time = time_of(space:params(point)) or nil -- false where it failed
      count = count + 1
      if time and time <= measured.target then return count end
      if strategy.learn then strategy.learn(point, time) end
    end
  end
  return limit + 1
end

for i = 4, #arg do print(trials_needed(tonumber(arg[i]))) end
