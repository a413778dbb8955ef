--- Tunes every native family that suits a product and is not hopeless at its defaults.
local core = require "switchcl.core"
local plans = require "switchcl.tune.gemm.plans"

local HOPELESS = 3 -- times the fastest family
local CONTENDERS = 3
local LEAST_TRIALS = 3 -- for each family, before another is looked at

--- The family in use comes first, and is the only one if the budget is too short for more.
---@param session switchcl.GemmSession
---@param product switchcl.Product
---@param current string
---@return { stage: switchcl.Stage, time: number? }[]
local function survey(session, product, current)
  local entries, families, _, in_use = {}, {}, plans.parse(current)
  for _, family in ipairs(core.gemm_families()) do
    table.insert(families, family.name == in_use and 1 or #families + 1, family)
  end
  for _, family in ipairs(families) do
    local choice = family.name ~= "clblast" and session:explain(product, { kernel = family.name })
    if choice and next(family.params) and session:affords(#entries * LEAST_TRIALS) then
      local defaults = plans.parse(choice.kernel)
      for name, value in pairs(defaults) do table.insert(family.params[name], value) end
      entries[#entries + 1] = {
        time = session:try(product, choice.kernel).time,
        stage = { name = family.name, product = product, params = family.params, weight = 1,
          start = { defaults }, kernel = function(p) return plans.format(family.name, p) end },
      }
    end
  end
  return entries
end

--- Returns the kernels to put forward, best first.
---@param session switchcl.GemmSession
---@param product switchcl.Product
---@param current string
---@return string[]
return function(session, product, current)
  local entries, fastest, stages, total = survey(session, product, current), math.huge, {}, 0
  for _, entry in ipairs(entries) do fastest = math.min(fastest, entry.time or math.huge) end
  for _, entry in ipairs(entries) do
    if (entry.time or math.huge) <= HOPELESS * fastest then
      entry.stage.weight = entry.time and (fastest / entry.time) ^ 2 or 1
      stages[#stages + 1], total = entry.stage, total + entry.stage.weight
    end
  end
  table.sort(stages, function(a, b) return a.weight > b.weight end)
  session:expect(total)
  local found, kernels = {}, {}
  for _, stage in ipairs(stages) do
    local ranking = session:search(stage)
    for i = 1, math.min(#ranking, CONTENDERS) do
      local time = math.max(ranking[i].time, ranking[1].time) -- the best has won a race
      found[#found + 1] = { kernel = stage.kernel(ranking[i].params), time = time, rank = i }
    end
  end
  table.sort(found, function(a, b)
    return a.time < b.time or a.time == b.time and a.rank < b.rank
  end)
  for i = 1, math.min(#found, CONTENDERS) do kernels[i] = found[i].kernel end
  return kernels
end
