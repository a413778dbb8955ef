--- A seeded generator (SplitMix64) of the tuner's own, so that a search neither disturbs
--- math.random nor depends on it.

--- Returns a function like math.random: a real in [0, 1), or with `n` an integer from 1 to n.
---@param seed integer
---@return fun(n: integer?): any
return function(seed)
  local state = seed
  return function(n)
    state = state + 0x9e3779b97f4a7c15
    local bits = (state ~ (state >> 30)) * 0xbf58476d1ce4e5b9
    bits = (bits ~ (bits >> 27)) * 0x94d049bb133111eb
    bits = (bits ~ (bits >> 31)) >> 11
    return n and bits % n + 1 or bits * 2.0 ^ -53
  end
end
