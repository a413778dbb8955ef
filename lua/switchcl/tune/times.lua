--- Which times can be true. The least time wins, so a false one would beat every honest one.
local times = {}

local SHORTEST = 1e-8 -- seconds, far less than a launch takes on any device
local MOST_PRODUCTS = 1e17 -- multiplications a second, far more than any device does

---@param seconds any
---@param sizes any[]? of the matrix product that took so long
---@return boolean
function times.is_possible(seconds, sizes)
  local products = 1.0
  for _, size in ipairs(sizes or {}) do
    if type(size) ~= "number" or size ~= size or size < 1 then return false end
    products = products * size
  end
  return type(seconds) == "number" and seconds >= SHORTEST and seconds < math.huge
    and products / seconds <= MOST_PRODUCTS
end

return times
