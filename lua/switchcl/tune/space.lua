--- The configurations of a search. A point holds, for each parameter in the order of `names`, the
--- number of its value. Only a small space is ever listed; a large one is sampled.
local errors = require "switchcl.errors"
local generator = require "switchcl.tune.random"
local text = require "switchcl.tune.text"

local LISTED = 50000 -- points, valid or not
local SCANNED = 5000000 -- a space up to this size is listed too if sampling finds it sparse
local DRAWS = 1000000 -- before a sampled space counts as empty
local MAX_PARAMETERS, MAX_VALUES = 64, 65536

---@alias switchcl.Params table<string, number|string|boolean>
---@alias switchcl.Point integer[]

---@class switchcl.Space
---@field names string[]
---@field values any[][]
---@field size number of points, valid or not
---@field listed switchcl.Point[]? every valid point, unless time ran out first
---@field example switchcl.Point a valid one
---@field where (fun(params: switchcl.Params): any)?
local Space = { MAX_PARAMETERS = MAX_PARAMETERS }
Space.__index = Space

---@param point switchcl.Point
---@return string
function Space.key(point)
  return table.concat(point, ",")
end

---@param point switchcl.Point
---@return switchcl.Params
function Space:params(point)
  local params = {}
  for i, name in ipairs(self.names) do params[name] = self.values[i][point[i]] end
  return params
end

--- Nil if a value is not in the space.
---@param params switchcl.Params
---@return switchcl.Point?
function Space:point(params)
  local point = {}
  for i, name in ipairs(self.names) do
    for j, value in ipairs(self.values[i]) do
      if value == params[name] then point[i] = j end
    end
    if not point[i] then return nil end
  end
  return point
end

---@param point switchcl.Point
---@return boolean
function Space:allows(point)
  return not self.where or not not self.where(self:params(point))
end

--- Any point, valid or not.
---@param random function
---@return switchcl.Point
function Space:draw(random)
  local point = {}
  for i, values in ipairs(self.values) do point[i] = random(#values) end
  return point
end

--- Iterates over every point, valid or not.
---@return fun(): switchcl.Point?
function Space:walk()
  local number = -1
  return function()
    number = number + 1
    if number >= self.size then return nil end
    local point, rest = {}, number
    for i, values in ipairs(self.values) do
      point[i], rest = rest % #values + 1, math.floor(rest / #values)
    end
    return point
  end
end

--- Returns the distinct values of a parameter.
---@param name any
---@param values any
---@return any[]
function Space.check_values(name, values)
  if type(name) ~= "string" or not name:find "^[A-Za-z_][A-Za-z0-9_]*$" then
    errors.raise("argument", "'%s' cannot name a parameter: it must be a C identifier", name)
  end
  if type(values) ~= "table" or #values == 0 or #values > MAX_VALUES then
    errors.raise("argument", "the parameter %s needs a list of 1 to %d values", name, MAX_VALUES)
  end
  local distinct, seen = {}, {}
  for i = 1, #values do
    local value = values[i]
    local finite = type(value) == "number" and value - value == 0
    if not (finite or type(value) == "string" or type(value) == "boolean") then
      errors.raise("argument", "a value of %s must be a finite number, a string or a boolean, "
        .. "got %s", name, value)
    end
    if not seen[value] then distinct[#distinct + 1], seen[value] = value, true end
  end
  return distinct
end

---@param space switchcl.Space
---@param draws integer
---@param allows fun(point: switchcl.Point): boolean
---@return boolean
local function sampling_finds_one(space, draws, allows)
  local random = generator(0)
  for _ = 1, draws do
    if allows(space:draw(random)) then return true end
  end
  return false
end

---@param params table<string, any[]>
---@param where (fun(params: switchcl.Params): any)?
---@param is_late (fun(has_one: boolean): boolean)? whether to stop looking for valid points
---@return switchcl.Space
function Space.new(params, where, is_late)
  local self = setmetatable({ names = text.keys(params), values = {}, size = 1.0, where = where },
    Space)
  if #self.names == 0 or #self.names > MAX_PARAMETERS then
    errors.raise("argument", "params needs 1 to %d parameters, such as { WG = { 32, 64 } }",
      MAX_PARAMETERS)
  end
  for i, name in ipairs(self.names) do
    self.values[i] = Space.check_values(name, params[name])
    self.size = self.size * #self.values[i]
  end
  local function allows(point)
    if is_late and not self.example and is_late(false) then
      errors.raise("argument", "`where` allowed no point within the budget; raise the budget, "
        .. "loosen `where`, or list fewer values")
    end
    local is_valid = self:allows(point)
    self.example = self.example or is_valid and point or nil
    return is_valid
  end
  if self.size <= LISTED or self.size <= SCANNED and not sampling_finds_one(self, 2000, allows) then
    self.listed = {}
    for point in self:walk() do
      if allows(point) then self.listed[#self.listed + 1] = point end
      if is_late and self.example and is_late(true) then break end
    end
    if #self.listed == 0 then
      errors.raise("argument", "the space has no valid point: `where` refuses all %.0f", self.size)
    end
  elseif not self.example and not sampling_finds_one(self, DRAWS, allows) then
    errors.raise("argument", "the space seems to have no valid point: `where` refused %d random "
      .. "ones of %.0f; loosen it, or list fewer values", DRAWS, self.size)
  end
  return self
end

return Space
