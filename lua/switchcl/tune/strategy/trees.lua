--- Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006) over the points of a space.
---
--- A tree splits on a trait: the rank of a parameter's value, the odd factor of a size, or the
--- product or the ratio of two sizes, such as the work-items in a group. A size is a parameter
--- whose values are all positive integers. No tree is kept: the points to be rated go down it as
--- it grows, and a branch that none of them takes is never grown.
local compat = require "switchcl.compat"

local TREES = 12
local SPLITS, DRAWS = 3, 15 -- a node takes the best of so many random splits, from so many draws
local PAIRS = 0.3 -- the share of the draws that combine two sizes

--- Its value at a point is `first[point[i]] + sign * second[point[j]]`.
---@alias switchcl.Trait { i: integer, first: number[], j: integer, second: number[], sign: number }

---@class switchcl.Trees
---@field private random fun(n: integer?): any
---@field private traits switchcl.Trait[] of one parameter each
---@field private sizes { parameter: integer, logs: number[], odd: number[] }[]
---@field private values number[] to work in
local Trees = {}
Trees.__index = Trees

--- Numbers go by their size, and other values by their place in the list.
---@param values any[]
---@return integer[]
local function ranks_of(values)
  local order, ranks, numeric = {}, {}, true
  for i, value in ipairs(values) do order[i], numeric = i, numeric and type(value) == "number" end
  if numeric then table.sort(order, function(a, b) return values[a] < values[b] end) end
  for rank, i in ipairs(order) do ranks[i] = rank end
  return ranks
end

--- The logarithms of a size's values and of their odd factors. Nil if it is not a size.
---@param values any[]
---@return number[]?, number[]?
local function logs_of(values)
  local logs, odd = {}, {}
  for i, value in ipairs(values) do
    local factor = type(value) == "number" and compat.to_integer(value)
    if not factor or factor < 1 then return nil end
    while factor % 2 == 0 do factor = math.floor(factor / 2) end
    logs[i], odd[i] = math.log(value), math.log(factor)
  end
  return logs, odd
end

---@param space switchcl.Space
---@param random fun(n: integer?): any
---@return switchcl.Trees
function Trees.new(space, random)
  local traits, sizes = {}, {}
  local function add(i, values)
    traits[#traits + 1] = { i = i, first = values, j = i, second = values, sign = 0 }
  end
  for i, values in ipairs(space.values) do
    if #values > 1 then
      add(i, ranks_of(values))
      local logs, odd = logs_of(values)
      sizes[#sizes + 1] = logs and { parameter = i, logs = logs, odd = odd }
      local has_odd = false
      for _, log in ipairs(odd or {}) do has_odd = has_odd or log > 0 end
      if has_odd then add(i, odd) end
    end
  end
  return setmetatable({ random = random, traits = traits, sizes = sizes, values = {} }, Trees)
end

--- How many of a point's sizes are not powers of two.
---@param point switchcl.Point
---@return integer
function Trees:odd_sizes(point)
  local count = 0
  for _, size in ipairs(self.sizes) do
    if size.odd[point[size.parameter]] > 0 then count = count + 1 end
  end
  return count
end

---@private
---@return switchcl.Trait
function Trees:draw_trait()
  local random, sizes = self.random, self.sizes
  if #sizes < 2 or random() >= PAIRS then return self.traits[random(#self.traits)] end
  local place = random(#sizes)
  local a, b = sizes[place], sizes[(place + random(#sizes - 1) - 1) % #sizes + 1]
  return { i = a.parameter, first = a.logs, j = b.parameter, second = b.logs,
    sign = 2 * random(2) - 3 }
end

---@param items { point: switchcl.Point }[]
---@param trait switchcl.Trait
---@param values number[] gets the trait's value for each item
---@return number least, number most
local function measure(items, trait, values)
  local i, first, j, second, sign = trait.i, trait.first, trait.j, trait.second, trait.sign
  local least, most = math.huge, -math.huge
  for k = 1, #items do
    local point = items[k].point
    local value = first[point[i]] + sign * second[point[j]]
    values[k] = value
    if value < least then least = value end
    if value > most then most = value end
  end
  return least, most
end

---@param items table[]
---@param trait switchcl.Trait
---@param cut number
---@param values number[] to work in
---@return table[] below, table[] above
local function divide(items, trait, cut, values)
  local below, above = {}, {}
  measure(items, trait, values)
  for k = 1, #items do
    local side = values[k] <= cut and below or above
    side[#side + 1] = items[k]
  end
  return below, above
end

--- Of a few random splits, the one that leaves the least variance. Nil if none divides the trials.
---@private
---@param known { point: switchcl.Point, score: number }[]
---@param total number of their scores
---@return switchcl.Trait?, number? cut
function Trees:choose_split(known, total)
  local values, best, best_cut, best_gain, found = self.values, nil, nil, -1, 0
  for _ = 1, #known > 1 and DRAWS or 0 do
    local trait = self:draw_trait()
    local least, most = measure(known, trait, values)
    if most - least > 1e-6 then -- equal products differ by rounding
      local cut, sum, count = least + (most - least) * (0.001 + 0.998 * self.random()), 0, 0
      for k = 1, #known do
        if values[k] <= cut then sum, count = sum + known[k].score, count + 1 end
      end
      local gain = sum ^ 2 / count + (total - sum) ^ 2 / (#known - count)
      if gain > best_gain then best, best_cut, best_gain = trait, cut, gain end
      found = found + 1
      if found == SPLITS then break end
    end
  end
  return best, best_cut
end

---@private
---@param known { point: switchcl.Point, score: number }[]
---@param ratings table[]
function Trees:grow(known, ratings)
  if #ratings == 0 then return end
  local total = 0
  for k = 1, #known do total = total + known[k].score end
  local trait, cut = self:choose_split(known, total)
  if trait and cut then
    local known_below, known_above = divide(known, trait, cut, self.values)
    local below, above = divide(ratings, trait, cut, self.values)
    self:grow(known_below, below)
    return self:grow(known_above, above)
  end
  local score = total / #known
  for _, rating in ipairs(ratings) do
    rating.mean, rating.square = rating.mean + score / TREES, rating.square + score ^ 2 / TREES
  end
end

--- What the trees expect of each point, and how far they disagree.
---@param known { point: switchcl.Point, score: number }[]
---@param points switchcl.Point[]
---@return { point: switchcl.Point, mean: number, deviation: number }[]
function Trees:rate(known, points)
  local ratings = {}
  for i, point in ipairs(points) do ratings[i] = { point = point, mean = 0, square = 0 } end
  for _ = 1, TREES do self:grow(known, ratings) end
  for _, rating in ipairs(ratings) do
    rating.deviation = math.sqrt(math.max(0, rating.square - rating.mean ^ 2))
  end
  return ratings
end

return Trees
