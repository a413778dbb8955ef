--- A Gaussian process over the points of a space (Rasmussen and Williams, algorithm 2.1).
---
--- Two points correlate by exp(-sum of weight * distance) over the parameters. Unequal values are
--- a fixed step apart, plus their distance in rank if they are numbers: a kernel's time tends to
--- follow a size, but jumps at particular ones.
local exp, log, sqrt = math.exp, math.log, math.sqrt

local NOISE = 0.02 -- as a share of the variance
local PRIOR = 0.5 -- how hard a weight is pulled back to where it began

---@class switchcl.Process
---@field private ranks number[][] of each value of each parameter, from 0 to 1
---@field private steps number[]
---@field private weights number[]
---@field private initial number
---@field private points switchcl.Point[]
---@field private targets number[]
---@field private factor number[][] Cholesky's, of the correlations
---@field private residuals number[] the targets less the mean, divided by the factor
---@field private mean number
---@field private variance number
local Process = {}
Process.__index = Process

---@param values any[]
---@return number[] ranks, number step
local function geometry(values)
  local order, numeric, ranks = {}, true, {}
  for i, value in ipairs(values) do order[i], numeric = i, numeric and type(value) == "number" end
  if numeric then table.sort(order, function(a, b) return values[a] < values[b] end) end
  for rank, i in ipairs(order) do ranks[i] = (rank - 1) / math.max(#values - 1, 1) end
  return ranks, numeric and math.min(0.25, 2 / #values) or 1
end

---@param space switchcl.Space
---@return switchcl.Process
function Process.new(space)
  local self = { ranks = {}, steps = {}, weights = {}, initial = math.min(0.7, 3 / #space.names) }
  for i, values in ipairs(space.values) do
    self.ranks[i], self.steps[i] = geometry(values)
    self.weights[i] = self.initial
  end
  return setmetatable(self, Process)
end

---@param a switchcl.Point
---@param b switchcl.Point
---@return number
function Process:correlation(a, b)
  local ranks, steps, weights, sum = self.ranks, self.steps, self.weights, 0.0
  for i = 1, #a do
    local x, y = a[i], b[i]
    if x ~= y then
      local apart, step = ranks[i][x] - ranks[i][y], steps[i]
      sum = sum + weights[i] * (step + (1 - step) * (apart < 0 and -apart or apart))
    end
  end
  return exp(-sum)
end

--- Divides a vector by the first rows of the factor, in place, and returns its squared length.
---@param factor number[][]
---@param vector number[]
---@return number
local function solve(factor, vector)
  local length = 0.0
  for i = 1, #vector do
    local row, value = factor[i], vector[i]
    for j = 1, i - 1 do value = value - row[j] * vector[j] end
    value = value / row[i]
    vector[i], length = value, length + value * value
  end
  return length
end

--- Fits the mean and the variance, and returns the logarithm of the posterior, less a constant.
---@private
---@return number
function Process:factorize()
  local points, factor, ones, residuals, score = self.points, {}, {}, {}, 0.0
  for i, point in ipairs(points) do
    local row = {}
    for j = 1, i - 1 do row[j] = self:correlation(point, points[j]) end
    local rest = 1 + NOISE - solve(factor, row)
    row[i] = sqrt(rest)
    factor[i], ones[i], residuals[i], score = row, 1.0, self.targets[i], score - log(row[i])
  end
  local weight, sum, squares = solve(factor, ones), 0.0, 1e-12
  solve(factor, residuals)
  for i = 1, #points do sum = sum + ones[i] * residuals[i] end
  for i = 1, #points do
    residuals[i] = residuals[i] - sum / weight * ones[i]
    squares = squares + residuals[i] ^ 2
  end
  self.factor, self.residuals = factor, residuals
  self.mean, self.variance = sum / weight, squares / #points
  for _, value in ipairs(self.weights) do
    score = score - PRIOR * log(value / self.initial) ^ 2 / 2
  end
  return score - #points / 2 * log(self.variance)
end

---@param points switchcl.Point[]
---@param targets number[]
---@param reweigh boolean also to move each weight a step towards what explains the targets best
function Process:fit(points, targets, reweigh)
  self.points, self.targets = points, targets
  local best = self:factorize()
  if not reweigh then return end
  for i, weight in ipairs(self.weights) do
    for _, change in ipairs(#self.ranks[i] > 1 and { 0.5, 2 } or {}) do
      self.weights[i] = weight * change
      local score = self:factorize()
      if score > best then
        best = score
        break
      end
      self.weights[i] = weight
    end
  end
  self:factorize()
end

---@param point switchcl.Point
---@return number mean, number deviation
function Process:predict(point)
  local row, mean, residuals = {}, self.mean, self.residuals
  for i, known in ipairs(self.points) do row[i] = self:correlation(point, known) end
  local explained = solve(self.factor, row)
  for i = 1, #row do mean = mean + row[i] * residuals[i] end
  return mean, sqrt(self.variance * math.max(1 - explained, 1e-9))
end

return Process
