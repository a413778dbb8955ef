--- The checks of options that cl.tune and cl.tune_gemm share.
local Ahead = require "switchcl.tune.ahead"
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local strategies = require "switchcl.tune.strategy"
local text = require "switchcl.tune.text"

---@class switchcl.SearchOptions
---@field device switchcl.Device? by default cl.device()
---@field budget (number|{ seconds: number?, trials: integer? })?
---@field timeout number? seconds for each build and each launch
---@field strategy ("exhaustive"|"random"|"annealing"|"bayesian"|"forest")?
---@field seed integer?
---@field journal string?
---@field jobs integer? how many configurations to compile at once
---@field progress (boolean|fun(state: switchcl.Progress))? by default, whether stderr is a terminal

local options = {}

local COMMON = {
  device = "userdata?", budget = "number|table?", timeout = "number?", seed = "number?",
  strategy = "string?", journal = "string?", jobs = "number?", progress = "boolean|function?",
}

---@param given any
---@param types table<string, string> Lua types between bars; "?" marks what may be left out
---@param what string
function options.check(given, types, what)
  if type(given) ~= "table" then
    errors.raise("argument", "%s takes a table, got %s", what, type(given))
  end
  for _, name in ipairs(text.keys(given)) do
    if not types[name] then
      errors.raise("argument", "%s has no option '%s'; it has: %s", what, name,
        table.concat(text.keys(types), ", "))
    end
  end
  for _, name in ipairs(text.keys(types)) do
    local wanted, value = types[name], given[name]
    if not wanted:find(value == nil and "?" or type(value), 1, true) then
      errors.raise("argument", "in %s, %s must be a %s, got %s", what, name,
        wanted:gsub("?", ""):gsub("|", " or a "), type(value))
    end
  end
end

---@param value number?
---@param name string
---@return number?
local function seconds(value, name)
  if value and not (value > 0 and value < math.huge) then
    errors.raise("argument", "%s must be a positive number of seconds, got %s", name, value)
  end
  return value
end

---@param value any
---@param name string
---@param least integer
---@param most integer
---@return integer?
function options.integer(value, name, least, most)
  local whole = compat.number_type(value) and compat.to_integer(value)
  if value ~= nil and not (whole and whole >= least and whole <= most) then
    errors.raise("argument", "%s must be a whole number from %d to %d, got %s", name, least, most,
      value)
  end
  return whole
end

--- Checks all the options, and returns the common ones with their defaults filled in.
---@param given switchcl.SearchOptions
---@param own table<string, string> the types of the others
---@param what string
---@param default_device fun(): switchcl.Device
---@return table
function options.read(given, own, what, default_device)
  local types = {}
  for _, set in ipairs { COMMON, own } do
    for name, wanted in pairs(set) do types[name] = wanted end
  end
  options.check(given, types, what)
  local budget = type(given.budget) == "table" and given.budget or { seconds = given.budget }
  options.check(budget, { seconds = "number?", trials = "number?" }, "the budget")
  if given.strategy and not strategies[given.strategy] then
    errors.raise("argument", "strategy must be one of %s; got '%s'",
      table.concat(text.keys(strategies), ", "), given.strategy)
  end
  if given.journal and given.journal:find "\0" then
    errors.raise("argument", "the journal's path holds a NUL byte")
  end
  local progress = given.progress
  if progress == nil then progress = core.stderr_is_terminal() end
  local common = {
    budget = { seconds = seconds(budget.seconds, "the budget"),
      trials = options.integer(budget.trials, "trials", 1, 0x80000000) },
    timeout = seconds(given.timeout, "timeout") or 30,
    strategy = given.strategy,
    seed = options.integer(given.seed, "seed", compat.LEAST_INTEGER, compat.MOST_INTEGER),
    journal = given.journal,
    jobs = options.integer(given.jobs, "jobs", 1, 64) or Ahead.default_jobs(),
    progress = progress == true and require "switchcl.tune.progress" or progress or nil,
    device = given.device or default_device(),
  }
  if getmetatable(common.device) ~= core.device.metatable then
    errors.raise("argument", "device must come from cl.open, got %s", common.device)
  end
  if common.device.closed then errors.raise("closed", "cannot tune on %s", common.device) end
  return common
end

return options
