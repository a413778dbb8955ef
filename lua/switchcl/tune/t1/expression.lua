--- Turns an expression of a T1 file into a function of a configuration. Its text is never run: it
--- can only compute with the names that it is given, and for a bounded number of steps.
local builtins = require "switchcl.tune.t1.builtins"
local errors = require "switchcl.errors"
local parse = require "switchcl.tune.t1.parse"
local text = require "switchcl.tune.text"

local is_true, need = builtins.is_true, builtins.need

--- A list of values is evaluated once; anything else, for each configuration or element.
local ONCE, OFTEN = { bytes = 2 ^ 19, steps = 2 ^ 21 }, { bytes = 4096, steps = 2 ^ 14 }
local OF_LISTS = { min = true, max = true, len = true }

---@class switchcl.Scope
---@field variables table<string, any[]>? the names that a configuration gives, with their values
---@field constants table<string, any>?
---@field once boolean? whether the expression is evaluated only once

---@class switchcl.Compiler: switchcl.Evaluation
---@field scope switchcl.Scope
---@field cells table<string, { value: any }> the variables of the comprehensions around a node
---@field used table<string, boolean> the scope's variables that the expression reads

---@alias switchcl.Evaluator fun(variables: table<string, any>): any

---@type table<string, fun(run: switchcl.Compiler, node: switchcl.Node): switchcl.Evaluator>
local kinds = {}

local function compile(run, node) return kinds[node.kind](run, node) end

local function compile_each(run, node)
  local operands = {}
  for i, operand in ipairs(node) do operands[i] = compile(run, operand) end
  return operands
end

--- A value of Lua's as a value of the expression's.
local function imported(value)
  if type(value) == "boolean" then return value and 1.0 or 0.0 end
  return type(value) == "number" and value + 0.0 or value
end

--- Where only a list makes sense, a parameter's name stands for all its values, as it does in
--- Kernel Tuner's `max(filter_width)`.
local function as_list(run, node)
  local values = node.kind == "name" and not run.cells[node.name]
    and (run.scope.variables or {})[node.name]
  if not values then return node end
  local list = {}
  run.spend(#values / 64)
  for i, value in ipairs(values) do list[i] = imported(value) end
  return { kind = "constant", value = list }
end

function kinds.constant(_, node)
  local value = node.value
  return function() return value end
end

function kinds.name(run, node)
  local name, scope = node.name --[[@as string]], run.scope
  local cell = run.cells[name]
  if not cell and (scope.variables or {})[name] then
    run.used[name] = true
    return function(variables) return imported(variables[name]) end
  end
  cell = cell or { value = (scope.constants or {})[name] or run.fail("'%s' is not defined", name) }
  return function() return cell.value end
end

function kinds.list(run, node)
  local items = compile_each(run, node)
  return function(variables)
    local list = {}
    for i = 1, #items do list[i] = items[i](variables) end
    return list
  end
end

function kinds.comprehension(run, node)
  local source, cell, outer = compile(run, as_list(run, node[2])), {}, run.cells
  run.cells = setmetatable({ [node.name] = cell }, { __index = outer })
  local body, filter = compile(run, node[1]), node[3] and compile(run, node[3])
  run.cells = outer
  return function(variables)
    local list = {}
    for _, item in ipairs(need(run, "table", source(variables))) do
      run.spend(node.size)
      cell.value = item
      if not filter or is_true(filter(variables)) then list[#list + 1] = body(variables) end
    end
    return list
  end
end

function kinds.subscript(run, node)
  node[1] = as_list(run, node[1])
  local operands = compile_each(run, node)
  return function(variables)
    local value = operands[1](variables)
    for i = 2, #operands do
      local index = need(run, "number", operands[i](variables))
      if type(value) ~= "table" then need(run, "table", value) end
      value = value[index < 0 and #value + index + 1 or index + 1]
        or run.fail("a list has no item %s", text.value(index))
    end
    return value
  end
end

function kinds.call(run, node)
  local name = assert(node.name):gsub("^math%.", "")
  local callee = builtins.functions[name] or run.fail("there is no function '%s'; there are: %s",
    node.name, table.concat(text.keys(builtins.functions), ", "))
  if #node < callee.least or #node > callee.most then
    run.fail("%s cannot take %d arguments", name, #node)
  end
  if #node == 1 and OF_LISTS[name] then node[1] = as_list(run, node[1]) end
  local args, call = kinds.list(run, node), callee[1]
  return function(variables) return call(run, args(variables)) end
end

function kinds.unary(run, node)
  local operand, apply = compile(run, node[1]), builtins.unary[node.name]
  return function(variables) return apply(run, operand(variables)) end
end

function kinds.arithmetic(run, node)
  local operands, operators, apply = compile_each(run, node), node.operators, builtins.arithmetic
  ---@cast operators -?
  return function(variables)
    local value = operands[1](variables)
    for i = 2, #operands do value = apply(run, operators[i], value, operands[i](variables)) end
    return value
  end
end

function kinds.comparison(run, node)
  local operands, operators = compile_each(run, node), assert(node.operators)
  return function(variables)
    local left = operands[1](variables)
    for i = 2, #operands do
      local right = operands[i](variables)
      if not builtins.comparisons[operators[i]](run, left, right) then return 0.0 end
      left = right
    end
    return 1.0
  end
end

function kinds.logic(run, node)
  local operands, decisive = compile_each(run, node), node.operators[2] == "or"
  return function(variables)
    local value
    for i = 1, #operands do
      value = operands[i](variables)
      if is_true(value) == decisive then break end
    end
    return value
  end
end

function kinds.choice(run, node)
  local operands = compile_each(run, node)
  return function(variables)
    return operands[is_true(operands[1](variables)) and 2 or 3](variables)
  end
end

--- Errors, whether now or in an evaluation, name `place`.
---@param source string
---@param place string
---@param scope switchcl.Scope
---@return switchcl.Evaluator, boolean varies whether it reads any of the scope's variables
return function(source, place, scope)
  local limits = scope.once and ONCE or OFTEN
  local run, steps, current = { scope = scope, cells = {}, used = {} }, 0, nil
  function run.fail(format, ...)
    local settings = {}
    for name in pairs(current and run.used or {}) do settings[name] = assert(current)[name] end
    errors.raise("argument", "%s, \"%s\"%s: %s", place, text.clean(source, 100),
      next(settings) and " with " .. text.clean(text.settings(settings), 200) or "",
      text.clean(format:format(...), 300))
  end
  function run.spend(count)
    steps = steps + count
    if steps > limits.steps then run.fail("it takes over %d steps", limits.steps) end
  end
  if #source > limits.bytes then run.fail("it is longer than %d bytes", limits.bytes) end
  local evaluate = compile(run, parse(source, run.fail))
  return function(variables)
    steps, current = 0, variables
    return evaluate(variables)
  end, next(run.used) ~= nil
end
