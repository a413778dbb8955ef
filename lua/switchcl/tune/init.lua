--- cl.tune. See docs/tuning.md.
local Ahead = require "switchcl.tune.ahead"
local Space = require "switchcl.tune.space"
local Worker = require "switchcl.tune.worker"
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local identity = require "switchcl.tune.identity"
local kernel_subject = require "switchcl.tune.kernel"
local options = require "switchcl.tune.options"
local search = require "switchcl.tune.search"
local text = require "switchcl.tune.text"

---@class switchcl.TuneOptions: switchcl.SearchOptions
---@field source string
---@field kernel string
---@field params table<string, (number|string|boolean)[]>
---@field where (fun(params: switchcl.Params): any)?
---@field launch table|fun(params: switchcl.Params): table
---@field args any[]|fun(params: switchcl.Params): any[] one in a list may be such a function too
---@field expect (table<integer, any>|fun(args: any[], params: switchcl.Params): any, any)?
---@field reference table? with its own source, kernel, params, launch or args
---@field tolerance switchcl.Tolerance?
---@field check_at table[]? options that change for each further size that a winner must pass
---@field start switchcl.Params[]? configurations to try first
---@field defines table<string, any>?
---@field include (string|string[])?
---@field options string?
---@field name string?

local TYPES = {
  source = "string", kernel = "string", params = "table", where = "function?",
  launch = "function|table", args = "table|function", expect = "table|function?",
  reference = "table?", tolerance = "table?", check_at = "table?", start = "table?",
  defines = "table?", include = "table|string?", options = "string?", name = "string?",
}
local FURTHER_TYPES = {
  args = "table|function?", launch = "function|table?", expect = "table|function?",
  reference = "table?", tolerance = "table?", defines = "table?",
}
local REFERENCE_TYPES = {
  source = "string?", kernel = "string?", params = "table?", launch = "function|table?",
  args = "table|function?",
}
local TOLERANCE_TYPES = { relative = "number?", absolute = "number?", total = "number?" }
local PLAIN = { number = true, string = true, boolean = true }
local GRACE = 0.25 -- seconds for listing a space, however short the budget

---@param tolerance table
---@param what string
local function check_tolerance(tolerance, what)
  options.check(tolerance, TOLERANCE_TYPES, what)
  for name, value in pairs(tolerance) do
    if value < 0 or value ~= value then
      errors.raise("argument", "the %s tolerance must be at least 0", name)
    end
  end
end

---@param given switchcl.TuneOptions
local function check_rest(given)
  if given.expect and given.reference then
    errors.raise("argument", "give expect or reference, not both")
  end
  options.check(given.reference or {}, REFERENCE_TYPES, "the reference")
  local common = {}
  for key, value in pairs(given.tolerance or {}) do
    if type(key) ~= "number" then
      common[key] = value
    else
      check_tolerance(value, ("tolerance[%s]"):format(key))
      local checked = type(given.expect) == "table" and given.expect or given.args
      -- An entry of `check_at` may inherit a tolerance that it has no use for.
      if rawget(given, "tolerance") and type(checked) == "table" and not checked[key] then
        errors.raise("argument", "tolerance[%s] is not at the position of a checked argument", key)
      end
    end
  end
  check_tolerance(common, "the tolerance")
  for name, value in pairs(given.defines or {}) do
    if given.params[name] then
      errors.raise("argument", "%s is both a parameter and a define", name)
    end
    for _, part in pairs(type(value) == "table" and value or { value }) do -- as { unsigned = }
      if not PLAIN[type(part)] then
        errors.raise("argument", "the define %s must be a number, a string or a boolean, got %s",
          name, type(value))
      end
    end
  end
end

--- Whether a reference has a size of its own, which no other launch can share.
---@param reference table
---@return boolean
local function is_sized(reference)
  return (reference.launch or reference.args) ~= nil
end

--- The whole options for each entry of `check_at`.
---@param given switchcl.TuneOptions
---@return switchcl.TuneOptions[]
local function further_sizes(given)
  local list = {}
  if given.check_at and #given.check_at ~= #text.keys(given.check_at) then
    errors.raise("argument", "check_at must be a list of tables, one for each further size")
  end
  for i, changes in ipairs(given.check_at or {}) do
    options.check(changes, FURTHER_TYPES, ("check_at[%d]"):format(i))
    local other = setmetatable({}, { __index = given }) ---@type any
    if changes.expect or changes.reference then
      other.expect, other.reference = false, false
    elseif type(given.expect) == "table" or is_sized(given.reference or {}) then
      errors.raise("argument", "check_at[%d] needs an expect or a reference of its own", i)
    end
    for name, value in pairs(changes) do other[name] = value end
    other.defines = {}
    for _, set in ipairs { given.defines or {}, changes.defines } do
      for name, value in pairs(set) do other.defines[name] = value end
    end
    check_rest(other)
    list[i] = other
  end
  return list
end

---@param given switchcl.TuneOptions
---@param default_device fun(): switchcl.Device
---@param began number? when the budget started, by core.now, if that was before this call
---@return switchcl.TuneResult
return function(given, default_device, began)
  local plan = options.read(given, TYPES, "tune", default_device)
  plan.began = began or core.now()
  check_rest(given)
  local further, due = further_sizes(given), plan.began + (plan.budget.seconds or math.huge)
  local listed_by = math.max(due, core.now() + GRACE)
  plan.start, plan.space = {}, Space.new(given.params, given.where, function(has_one)
    return core.now() > listed_by + (has_one and 0 or plan.timeout)
  end)
  for i, params in ipairs(given.start or {}) do
    plan.start[i] = type(params) == "table" and plan.space:point(params)
      or errors.raise("argument", "start[%d] must give each parameter one of its values", i)
  end
  return compat.scope(function(keep)
    local worker = keep(Worker.new(plan.device, plan.timeout))
    local ahead = keep(Ahead.new(worker.opening, plan.jobs))
    local subject = keep(kernel_subject(given, further, worker.opening))
    worker:use(subject)
    plan.worker, plan.ahead, plan.identity = worker, ahead, identity.search(given, further)
    plan.launch_of, plan.check = subject.launch_of, plan.journal and identity.check(given, further)
    plan.title = text.clean(given.kernel, 200)
    plan.checked = (given.expect or given.reference) ~= nil
    function plan.configure(params) return params end
    function plan.compile(configurations, within)
      local tasks = {}
      for i, params in ipairs(configurations) do
        tasks[i] = { source = given.source, options = subject.build_options(params) }
      end
      -- One that is late here may only have been short of a processor, so it gets its own turn.
      ahead:compile(tasks, plan.timeout, math.min(within, due - core.now()))
      return {}
    end
    return search(plan)
  end)
end
