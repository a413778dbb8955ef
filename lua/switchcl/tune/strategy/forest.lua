--- Breeds candidates from the fastest trials, adds random ones, and proposes the one that a forest
--- of regression trees rates highest. Its cost for each trial is bounded, whatever the size of the
--- space. docs/tuning.md says how these constants were chosen.
local Trees = require "switchcl.tune.strategy.trees"

-- These are the trials that a seed alone decides. They are the ones that `bayesian` starts with,
-- which was the default in 0.1.0, and so must not change.
local RANDOM_START = 6
local FASTEST, LATEST = 200, 200 -- the trials that the trees are grown on
local FOCUS = 5 -- a score is this power of the speed, so the trees spend little on slow points
local SAMPLES, CHILDREN = 60, 100
local PARENT_RANK = 6 -- on average
local CROSSED = 0.4 -- the share of children that have two parents
local NOVELTY = 0.9 -- the doubt about a point that is unlike every trial, beside the trees' own
local LIKENESS = 0.004 -- of two points that differ in every parameter
local POWERS_OF_TWO = 3 -- how much other sizes are distrusted; it fades as trials come in

--- Trees agree about a region that no trial has been near, so their deviation alone would keep a
--- search at a local optimum. This gives a function that is large in such regions.
---@param space switchcl.Space
---@return fun(point: switchcl.Point, known: { point: switchcl.Point }[]): number
local function novelty_in(space)
  local varied = {}
  for i, values in ipairs(space.values) do varied[#varied + 1] = #values > 1 and i or nil end
  local step = LIKENESS ^ (1 / #varied)
  return function(point, known)
    local crowd = 0.3
    for k = 1, #known do
      local other, likeness = known[k].point, 1.0
      for v = 1, #varied do
        local i = varied[v]
        if point[i] ~= other[i] then likeness = likeness * step end
      end
      crowd = crowd + likeness
    end
    return NOVELTY / math.sqrt(crowd)
  end
end

---@param pool switchcl.Pool
---@return switchcl.Strategy
return function(pool)
  local random = pool.random
  local trees, novelty = Trees.new(pool.space, random), novelty_in(pool.space)
  local ranking = {} ---@type { point: switchcl.Point, time: number, number: integer }[]

  local function exponential(mean) return -mean * math.log(1 - random()) end

  local function parent()
    return (ranking[1 + math.floor(exponential(PARENT_RANK))] or ranking[1]).point
  end

  local function child()
    if random() >= CROSSED then return pool:vary(parent(), random(3)) end
    local parents, point = { parent(), parent() }, {}
    for i = 1, #parents[1] do point[i] = parents[random(2)][i] end
    return point
  end

  local function candidates()
    local points, seen = {}, {}
    local function offer(point)
      local key = point and pool.space.key(point)
      if not key or seen[key] then return end
      seen[key], points[#points + 1] = true, pool:has(point) and point or nil
    end
    for _ = 1, SAMPLES do offer(pool:sample(20)) end
    for _ = 1, CHILDREN do offer(child()) end
    return points
  end

  local function scored_trials()
    local known = {}
    for rank, trial in ipairs(ranking) do
      if rank <= FASTEST or trial.number > #ranking - LATEST then
        known[#known + 1] = { point = trial.point, score = (ranking[1].time / trial.time) ^ FOCUS }
      end
    end
    return known
  end

  return {
    adopts = true,

    propose = function()
      if #ranking < RANDOM_START or ranking[1].time == math.huge then return pool:sample() end
      local optimism = exponential(1) -- it varies, which also spreads a batch
      local known, best, best_promise = scored_trials(), nil, -math.huge
      for _, rating in ipairs(trees:rate(known, candidates())) do
        local promise = rating.mean + optimism * (rating.deviation + novelty(rating.point, known))
          - POWERS_OF_TWO / #ranking * trees:odd_sizes(rating.point)
        if promise > best_promise then best, best_promise = rating.point, promise end
      end
      return best or pool:sample()
    end,

    learn = function(point, time)
      local trial = { point = point, time = time or math.huge, number = #ranking + 1 }
      local place = trial.number
      while place > 1 and ranking[place - 1].time > trial.time do place = place - 1 end
      table.insert(ranking, place, trial)
    end,
  }
end
