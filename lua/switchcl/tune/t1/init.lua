--- Reads a tuning problem in the T1 format of Kernel Tuner and KTT. See docs/formats.md.
local Field = require "switchcl.tune.t1.field"
local Space = require "switchcl.tune.space"
local builtins = require "switchcl.tune.t1.builtins"
local read_arguments = require "switchcl.tune.t1.arguments"
local read_file = require "switchcl.read_file"
local text = require "switchcl.tune.text"

local MAX_SOURCE_MEBIBYTES = 32
local MAX_CONDITIONS, MAX_COUNTED = 256, 1e6
local AXES = { "X", "Y", "Z" }
local LANGUAGES = { OpenCL = true, CUDA = false, HIP = false, Vulkan = false, Hypertuner = false }
local BUDGETS = { TuningDuration = "seconds", ConfigurationCount = "trials",
  ConfigurationFraction = "fraction" }
local STRATEGIES = { Deterministic = "exhaustive", brute_force = "exhaustive", Random = "random",
  random_sample = "random", simulated_annealing = "annealing", bayes_opt = "bayesian" }
for name in pairs(require "switchcl.tune.strategy") do STRATEGIES[name] = name end

local function whole(value)
  return type(value) == "number" and value % 1 == 0 and math.abs(value) < 2 ^ 53
    and math.floor(value) or nil
end

--- Each gives a parameter's value of that type, or nil.
local TYPES = {
  int = whole,
  uint = function(value) return whole(value) and value >= 0 and whole(value) or nil end,
  float = function(value) return type(value) == "number" and value or nil end,
  string = function(value) return type(value) == "string" and value or nil end,
  bool = function(value)
    if value == 0 or value == 1 then return value == 1 end
  end,
}
TYPES.double = TYPES.float

---@param list switchcl.Field
---@param most integer
---@return switchcl.Field[]
local function at_most(list, most)
  if #list:as("array", {}) > most then list:fail("argument", "has over %d items", most) end
  return list:items()
end

---@param list switchcl.Field
---@return table<string, any[]>
local function read_parameters(list)
  local params = {}
  if #list:as "array" == 0 then list:fail("argument", "is empty") end
  for _, field in ipairs(at_most(list, Space.MAX_PARAMETERS)) do
    local name, source, kind = field:get "Name", field:get "Values", field:get "Type"
    local convert, values = kind:choice(TYPES), source:expression { once = true }({})
    if params[name:as "string"] then name:fail("argument", "repeats '%s'", name.value) end
    if type(values) ~= "table" then source:fail("argument", "must give a list, such as [1, 2]") end
    params[name.value] = {}
    for i, value in ipairs(values) do
      params[name.value][i] = convert(value)
      if params[name.value][i] == nil then
        source:fail("argument", "holds %s, which is not of type %s",
          type(value) == "table" and "a list" or text.value(value), kind.value)
      end
    end
    field:blamed(Space.check_values, name.value, params[name.value])
  end
  return params
end

---@param list switchcl.Field
---@param scope switchcl.Scope
---@return (fun(params: switchcl.Params): boolean)?
local function read_conditions(list, scope)
  local conditions = {}
  for i, field in ipairs(at_most(list, MAX_CONDITIONS)) do
    conditions[i] = field:get "Expression":expression(scope)
  end
  return conditions[1] and function(params)
    for i = 1, #conditions do
      if not builtins.is_true(conditions[i](params)) then return false end
    end
    return true
  end
end

--- Kernel Tuner divides `ProblemSize` by the `GridDiv` lists to count the work-groups, and pays no
--- heed to `GlobalSize`. KTT has only `GlobalSize`.
---@param kernel switchcl.Field
---@param axis integer
---@param scope switchcl.Scope
---@return fun(params: switchcl.Params, group: integer): number
local function read_global_size(kernel, axis, scope)
  local divided = false
  for _, name in ipairs(AXES) do divided = divided or #kernel:get("GridDiv" .. name):items() > 0 end
  if not divided then
    local size = kernel:get "GlobalSize":get(AXES[axis]):size(scope, axis > 1 and 1 or nil)
    local unit = kernel:get "GlobalSizeType":choice({ OpenCL = "item", CUDA = "group",
      Vulkan = "group" }, "OpenCL")
    return function(params, group) return size(params) * 1.0 * (unit == "group" and group or 1) end
  end
  kernel:get "ProblemSize":as "array"
  local problem, divisors = kernel:get "ProblemSize":items()[axis], {}
  local size = problem and problem:size(scope)
  for i, field in ipairs(kernel:get("GridDiv" .. AXES[axis]):items()) do
    divisors[i] = field:size(scope)
  end
  return function(params, group)
    local divisor = divisors[1] and 1.0 or group
    for _, factor in ipairs(divisors) do divisor = divisor * factor(params) end
    return math.ceil((size and size(params) or 1) / divisor) * 1.0 * group
  end
end

---@param kernel switchcl.Field
---@param scope switchcl.Scope
---@return fun(params: switchcl.Params): table
local function read_launch(kernel, scope)
  local globals, groups = {}, {}
  for axis, name in ipairs(AXES) do
    globals[axis] = read_global_size(kernel, axis, scope)
    groups[axis] = kernel:get "LocalSize":get(name):size(scope, axis > 1 and 1 or nil)
  end
  return function(params)
    local items, group = {}, {}
    for axis = 1, #AXES do
      group[axis] = groups[axis](params)
      items[axis] = globals[axis](params, group[axis])
    end
    while #items > 1 and items[#items] == 1 and group[#items] == 1 do
      items[#items], group[#group] = nil, nil
    end
    return { ["global"] = items, group = group }
  end
end

---@param field switchcl.Field
---@param options switchcl.TuneOptions
---@return integer how many configurations are valid
local function count_valid(field, options)
  local space, count = Space.new(options.params), 0
  if not options.where then return space.size --[[@as integer]] end
  if space.size > MAX_COUNTED then
    field:fail("unsupported", "is a fraction of over a million combinations, which are too many to "
      .. "count; give a ConfigurationCount")
  end
  for point in space:walk() do count = count + (options.where(space:params(point)) and 1 or 0) end
  return count
end

--- The search ends as soon as any of the budgets is spent.
---@param list switchcl.Field
---@param options switchcl.TuneOptions
---@return { seconds: number?, trials: integer? }
local function read_budget(list, options)
  local least, fraction = {}, nil
  for _, field in ipairs(list:items()) do
    local unit, value = field:get "Type":choice(BUDGETS), field:get "BudgetValue"
    if value:as "number" <= 0 then value:fail("argument", "must be more than 0") end
    least[unit] = math.min(least[unit] or math.huge, value.value)
    if unit == "fraction" then fraction = field end
  end
  local trials = least.trials
  if fraction then -- less a little, since 0.07 * 100 is just over 7
    trials = math.min(trials or math.huge, least.fraction * count_valid(fraction, options) - 1e-9)
  end
  return { seconds = least.seconds,
    trials = trials and math.ceil(math.max(1, math.min(trials, 0x80000000))) }
end

--- The options of cl.tune, and remarks on what the file asks for but does not get.
---@param path string
---@param open fun(): switchcl.Device is not called for a problem in another language
---@param chosen switchcl.SearchOptions which replace the file's own
---@return switchcl.TuneOptions, string[]
return function(path, open, chosen)
  local root, remarks = Field.read(path), {}
  local space, kernel = root:get "ConfigurationSpace", root:get "KernelSpecification"
  if not space.value or not kernel.value then
    root:fail("argument", "is not a T1 file: it needs ConfigurationSpace and KernelSpecification")
  end
  kernel:get "Language":choice(LANGUAGES)
  local scope, sizes = { variables = read_parameters(space:get "TuningParameters") }, {}
  for i, field in ipairs(kernel:get "ProblemSize":items()) do
    sizes[i] = type(field.value) == "number" and field.value + 0.0 or field:as "string"
  end
  scope.constants = { ProblemSize = sizes[1] and sizes }
  local flags, file = {}, kernel:get "KernelFile":file_name()
  for i, field in ipairs(kernel:get "CompilerOptions":items()) do flags[i] = field:as "string" end
  ---@type table
  local options = {
    kernel = kernel:get "KernelName":as "string", params = scope.variables,
    where = read_conditions(space:get "Conditions", scope), launch = read_launch(kernel, scope),
    name = file, source = kernel:get "KernelFile":blamed(read_file, file, MAX_SOURCE_MEBIBYTES),
    options = table.concat(flags, " "),
  }
  for name, value in pairs(chosen) do options[name] = value end
  options.budget = options.budget or read_budget(root:get "Budget", options)
  local search = not options.strategy and root:get "Search":get "Name":as("string", false)
  options.strategy = options.strategy or STRATEGIES[search]
  if search and not options.strategy then
    remarks[1] = ("switchcl has no strategy '%s', and uses its default."):format(
      text.clean(search, 100))
  end
  options.device = open()
  options.args, options.expect, options.tolerance = read_arguments(kernel, scope, options.device)
  if not options.expect then
    remarks[#remarks + 1] = "The problem has no ReferenceArguments, so no result is checked."
  end
  return options, remarks
end
