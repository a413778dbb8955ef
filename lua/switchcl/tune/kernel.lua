--- A user's kernel as the subject of a search.
local Arguments = require "switchcl.tune.arguments"
local check = require "switchcl.tune.check"
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local identity = require "switchcl.tune.identity"
local text = require "switchcl.tune.text"

---@class switchcl.KernelSubject: switchcl.Subject
---@field build_options fun(params: switchcl.Params): table
---@field launch_of fun(params: switchcl.Params): string? nil if `launch` gives none
---@field close fun()

---@param given switchcl.TuneOptions
---@param params switchcl.Params
---@return table
local function build_options(given, params)
  local defines = {}
  for _, set in ipairs { given.defines or {}, params } do
    for name, value in pairs(set) do defines[name] = value end
  end
  return { defines = defines, include = given.include, options = given.options, name = given.name }
end

---@param device switchcl.Device
---@param source string
---@param name string
---@param options table
---@return switchcl.Kernel
local function build(device, source, name, options)
  return compat.scope(function(keep)
    local program = keep(errors.check(device:build(source, options)))
    return program:kernel(name)
  end)
end

--- Runs the reference kernel, and returns the arrays that it changed.
---@param given switchcl.TuneOptions
---@param fixed switchcl.Arguments
---@param device switchcl.Device
---@return table<integer, switchcl.Snapshot>
local function run_reference(given, fixed, device)
  local reference = assert(given.reference)
  local params, results = reference.params or {}, {}
  local _, message, kind = errors.attempt(function()
    local args = Arguments.resolve(reference.args or given.args, params)
    local arguments = Arguments.new(args, fixed.seen)
    local copies = arguments:copy_to(device)
    local kernel = build(device, reference.source or given.source, reference.kernel or given.kernel,
      build_options(given, params))
    kernel(Arguments.range(reference.launch or given.launch, params), compat.unpack(copies.values))
    for position, before in pairs(arguments.arrays) do
      local bytes = copies.values[position]:to_bytes()
      results[position] = bytes ~= before.bytes
        and { bytes = bytes, dtype = before.dtype, shape = before.shape, size = before.size } or nil
    end
  end)
  if kind then errors.raise(kind, "the reference kernel failed: %s", message) end
  return results
end

---@param given switchcl.TuneOptions
---@param fixed switchcl.Arguments
---@param scratch fun(): switchcl.Device to work out the right answer on
---@return switchcl.JudgeMaker?
local function choose_check(given, fixed, scratch)
  local tolerance, expect = given.tolerance or {}, given.expect
  if type(expect) == "function" then
    return function(arguments) return check.custom(expect, arguments) end
  end
  if expect then return check.values(expect, tolerance, scratch) end
  return given.reference
    and check.reference(run_reference(given, fixed, scratch()), tolerance, scratch)
end

---@param device switchcl.Device
---@param kernel switchcl.Kernel
---@param range table
---@param copies switchcl.Copies
---@param judge fun(): string?
---@return switchcl.Candidate
local function candidate_of(device, kernel, range, copies, judge)
  return {
    reset = copies.reset,
    launch = function()
      -- Some drivers run such a kernel anyway, and some die of it.
      if kernel.local_memory > device.local_memory then
        errors.raise("argument", "the kernel needs %d bytes of local memory, and the device has %d",
          kernel.local_memory, device.local_memory)
      end
      kernel(range, compat.unpack(copies.values))
    end,
    check = function()
      local position = copies.overrun()
      if position then return ("it wrote past the end of argument %d"):format(position), "crash" end
      return judge()
    end,
  }
end

--- The kernel at one size. What does not depend on the configuration is read, checked and copied
--- to a device only once.
---@param given switchcl.TuneOptions
---@param scratch fun(): switchcl.Device
---@param note (fun(params: switchcl.Params, range: any, args: any[]))? gets each launch
---@return fun(device: switchcl.Device): fun(params: switchcl.Params): switchcl.Candidate
local function loader(given, scratch, note)
  local fixed = Arguments.new(type(given.args) == "table" and given.args --[[@as any[] ]] or {})
  local make_judge = choose_check(given, fixed, scratch)
  local varies = Arguments.vary(given.args)
  for _, expected in pairs(type(given.expect) == "table" and given.expect --[[@as table]] or {}) do
    varies = varies or type(expected) == "function"
  end
  if make_judge and not varies then make_judge(fixed, {}) end -- so that a mistake shows at once
  return function(device)
    local shared = fixed:copy_to(device)
    return function(params)
      local range, judge
      local copies, message, kind = errors.attempt(function()
        range = Arguments.range(given.launch, params)
        local args = Arguments.resolve(given.args, params)
        if note then note(params, range, args) end
        local arguments = Arguments.new(args, fixed.seen)
        judge = make_judge and make_judge(arguments, params)
        return arguments:copy_to(device, shared)
      end)
      if kind then -- it is the launch that fails, not the build
        local function refuse() errors.raise(kind, "%s", message) end
        return { reset = refuse, launch = refuse, check = refuse }
      end
      local kernel = build(device, given.source, given.kernel, build_options(given, params))
      return candidate_of(device, kernel, range, copies,
        function() return judge and judge(copies.values, params) end)
    end
  end
end

---@param given switchcl.TuneOptions
---@param further switchcl.TuneOptions[] the same at the sizes that a winner must also pass
---@param opening table
---@return switchcl.KernelSubject
return function(given, further, opening)
  local device ---@type switchcl.Device?
  local function scratch()
    if not device or device.closed then device = errors.check(core.open(opening)) end
    return device
  end
  local function close()
    if device then device:close() end
  end

  local launches = {} -- of the configurations that have run, so that `launch` is not asked again
  local function note(params, range, args)
    launches[text.literal(params)] = identity.launch(given, further, params, range, args) or false
  end

  local loaders = {}
  compat.scope(function(keep)
    keep { close = close } -- most searches never need it again
    loaders[0] = loader(given, scratch, note)
    for i, other in ipairs(further) do loaders[i] = loader(other, scratch) end
  end)
  return {
    close = close,
    build_options = function(params) return build_options(given, params) end,
    launch_of = function(params)
      local key = text.literal(params)
      if launches[key] == nil then
        pcall(function()
          note(params, Arguments.range(given.launch, params), Arguments.resolve(given.args, params))
        end)
      end
      return launches[key] or nil
    end,
    load = function(worker)
      local preparers = {}
      for i = 0, #further do preparers[i] = loaders[i](worker) end
      return function(params)
        local candidate = preparers[0](params)
        for i = 1, #further do
          candidate.further = candidate.further or {}
          candidate.further[i] = function() return preparers[i](params) end
        end
        return candidate
      end
    end,
  }
end
