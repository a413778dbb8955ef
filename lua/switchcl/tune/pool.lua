--- The valid points that a search has not yet tried. Strategies take theirs from here, so none is
--- tried twice.
local compat = require "switchcl.compat"

local PATIENCE = 1000000 -- draws before a sampled space counts as used up

---@class switchcl.Pool
---@field space switchcl.Space
---@field random fun(n: integer?): any
---@field expired fun(): boolean whether time is up, after which it has no more points
---@field private taken table<string, boolean>
---@field private left switchcl.Point[]? of a listed space; may hold some that are taken
local Pool = {}
Pool.__index = Pool

---@param space switchcl.Space
---@param random function
---@param expired (fun(): boolean)?
---@return switchcl.Pool
function Pool.new(space, random, expired)
  local left = space.listed and compat.move(space.listed, 1, #space.listed, 1, {})
  local self = { space = space, random = random, taken = {}, left = left }
  self.expired = expired or function() return false end
  return setmetatable(self, Pool)
end

---@param point switchcl.Point
---@return boolean
function Pool:has(point)
  return not self:has_given(point) and not self.expired() and self.space:allows(point)
end

---@param point switchcl.Point
---@return boolean
function Pool:has_given(point)
  return self.taken[self.space.key(point)] or false
end

---@param point switchcl.Point
---@return switchcl.Point
function Pool:take(point)
  self.taken[self.space.key(point)] = true
  return point
end

--- A random point, which stays in the pool. Nil if none is found.
---@param draws integer?
---@return switchcl.Point?
function Pool:sample(draws)
  local left = self.left
  while left and #left > 0 do
    local i = self.random(#left)
    if not self:has_given(left[i]) then return left[i] end
    left[i] = left[#left]
    left[#left] = nil
  end
  for draw = 1, left and 0 or draws or PATIENCE do
    local point = self.space:draw(self.random)
    if self:has(point) then return point end
    if draw % 10000 == 0 and self.expired() then return nil end
  end
end

--- A copy of a point with `changes` parameters drawn again, half the time to the next value up or
--- down. It need not be in the pool.
---@param point switchcl.Point
---@param changes integer
---@return switchcl.Point
function Pool:vary(point, changes)
  local other, random = compat.move(point, 1, #point, 1, {}), self.random
  for _ = 1, changes do
    local i = random(#point)
    local count = #self.space.values[i]
    local step = other[i] + 2 * random(2) - 3
    other[i] = random(2) == 1 and step >= 1 and step <= count and step or random(count)
  end
  return other
end

return Pool
