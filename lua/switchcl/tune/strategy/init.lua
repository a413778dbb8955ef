--- Strategies. What one proposes depends only on the seed and on the times that it is told, so a
--- search resumes by running it again over its journal.

---@class switchcl.Strategy
---@field propose fun(pending: switchcl.Point[]): switchcl.Point? `pending` are not yet timed
---@field learn (fun(point: switchcl.Point, time: number?))? a failed trial has no time
---@field adopts boolean? whether it also learns from a journal's trials that it did not propose

---@type table<string, fun(pool: switchcl.Pool): switchcl.Strategy>
local strategies = {
  annealing = require "switchcl.tune.strategy.annealing",
  bayesian = require "switchcl.tune.strategy.bayesian",
  forest = require "switchcl.tune.strategy.forest",
}

function strategies.exhaustive(pool)
  local listed, number = pool.space.listed, 0
  local next_point = listed and function() return listed[number] end or pool.space:walk()
  return {
    propose = function()
      repeat
        number = number + 1
        local point = next_point()
        if point and pool:has(point) then return point end
      until not point or not listed and number % 10000 == 0 and pool.expired()
    end,
  }
end

function strategies.random(pool)
  return { propose = function() return pool:sample() end }
end

return strategies
