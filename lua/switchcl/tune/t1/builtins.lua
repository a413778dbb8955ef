--- Python's operators and functions, over numbers, strings and lists. Every number is a double on
--- every Lua, and True and False are 1 and 0.
local EXACT = 2 ^ 53

--- What an evaluation lends to the functions here.
---@class switchcl.Evaluation
---@field fail fun(format: string, ...: any)
---@field spend fun(steps: number) fails once too many have been taken

local builtins = {}

local NAMES = { number = "a number", string = "a string", table = "a list" }

--- Returns the value if it is of that Lua type.
---@param run switchcl.Evaluation
---@param wanted string
---@param value any
---@return any
local function need(run, wanted, value)
  if type(value) ~= wanted then
    run.fail("expected %s, found %s", NAMES[wanted], NAMES[type(value)] or "nothing")
  end
  if wanted == "table" then run.spend(#value) end
  return value
end
builtins.need = need

---@param value any
---@return boolean
function builtins.is_true(value)
  return value ~= 0 and value ~= "" and (type(value) ~= "table" or #value > 0)
end

-- math.floor would give an integer on some Luas, and integers wrap around.
local function floor(x) return x - x % 1 end
local function truncate(x) return x < 0 and -floor(-x) or floor(x) end

--- Lua 5.1's own `%` loses digits of large numbers.
local function modulo(a, b)
  local rest = math.fmod(a + 0.0, b)
  return rest ~= 0 and (rest < 0) ~= (b < 0) and rest + b or rest
end

--- Nil unless both are whole. `rule` says from the sum of two bits whether the result has it.
local function bitwise(rule)
  return function(a, b)
    if a % 1 ~= 0 or b % 1 ~= 0 then return nil end
    local result, place = 0.0, 1.0
    while a ~= floor(a / 2) or b ~= floor(b / 2) do -- until only the signs are left, as 0 or -1
      result = result + (rule(a % 2 + b % 2) and place or 0)
      a, b, place = floor(a / 2), floor(b / 2), place * 2
    end
    return result - (rule(-a - b) and place or 0)
  end
end

local function is_shift(a, b) return a % 1 == 0 and b % 1 == 0 and b >= 0 end

local ARITHMETIC = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
  ["//"] = function(a, b) return floor((a - modulo(a, b)) / b + 0.5) end,
  ["%"] = modulo,
  ["**"] = function(a, b) return a ^ b end,
  ["<<"] = function(a, b) return is_shift(a, b) and a * 2 ^ b or nil end,
  [">>"] = function(a, b) return is_shift(a, b) and floor(a / 2 ^ math.min(b, 64)) or nil end,
  ["&"] = bitwise(function(bits) return bits == 2 end),
  ["|"] = bitwise(function(bits) return bits > 0 end),
  ["^"] = bitwise(function(bits) return bits == 1 end),
}

--- Python's integers have no limit, so a result that a double would round is an error.
---@param run switchcl.Evaluation
---@param operator string
---@param a any
---@param b any
---@return any
function builtins.arithmetic(run, operator, a, b)
  if operator == "+" and type(a) == "table" then
    local joined = {}
    for _, list in ipairs { a, b } do
      for _, item in ipairs(need(run, "table", list)) do joined[#joined + 1] = item end
    end
    return joined
  end
  local result = ARITHMETIC[operator](need(run, "number", a), need(run, "number", b))
  if result and result > -EXACT and result < EXACT then return result end
  if b == 0 and operator:find "[/%%]" then run.fail "it divides by zero" end
  if not result or result - result ~= 0 then run.fail("'%s' has no result here", operator) end
  if a % 1 == 0 and b % 1 == 0 and math.max(math.abs(a), math.abs(b)) < EXACT then
    run.fail "a whole number in it reaches 2^53"
  end
  return result
end

local function are_equal(run, a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for i, item in ipairs(need(run, "table", a)) do
    if not are_equal(run, item, b[i]) then return false end
  end
  return #a == #b
end

local function contains(run, item, list)
  for _, member in ipairs(need(run, "table", list)) do
    if are_equal(run, member, item) then return true end
  end
  return false
end

---@type table<string, fun(run: switchcl.Evaluation, a: any, b: any): boolean>
builtins.comparisons = {
  ["=="] = are_equal,
  ["!="] = function(run, a, b) return not are_equal(run, a, b) end,
  ["<"] = function(run, a, b) return need(run, "number", a) < need(run, "number", b) end,
  [">"] = function(run, a, b) return need(run, "number", a) > need(run, "number", b) end,
  ["<="] = function(run, a, b) return need(run, "number", a) <= need(run, "number", b) end,
  [">="] = function(run, a, b) return need(run, "number", a) >= need(run, "number", b) end,
  ["in"] = contains,
  ["not in"] = function(run, a, b) return not contains(run, a, b) end,
}

---@type table<string, fun(run: switchcl.Evaluation, value: any): number>
builtins.unary = {
  ["+"] = function(run, value) return need(run, "number", value) end,
  ["-"] = function(run, value) return 0 - need(run, "number", value) end,
  ["~"] = function(run, value) return builtins.arithmetic(run, "^", value, -1.0) end,
  ["not"] = function(_, value) return builtins.is_true(value) and 0.0 or 1.0 end,
}

local function of_number(rule)
  return { least = 1, most = 1, function(run, args)
    local result = rule(need(run, "number", args[1]))
    if result - result ~= 0 then run.fail "a function has no result here" end
    return result
  end }
end

local function extreme(choose)
  return { least = 1, most = math.huge, function(run, args)
    local items = #args == 1 and need(run, "table", args[1]) or args
    local result = need(run, "number", items[1])
    for _, item in ipairs(items) do result = choose(result, need(run, "number", item)) end
    return result
  end }
end

local function range(run, args)
  for _, bound in ipairs(args) do
    if need(run, "number", bound) % 1 ~= 0 then run.fail "range takes whole numbers" end
  end
  local first, last, step, list = args[2] and args[1] or 0.0, args[2] or args[1], args[3] or 1.0, {}
  if step == 0 then run.fail "the step of a range is 0" end
  local count = math.max(0, -floor((first - last) / step))
  run.spend(count)
  for i = 1, count do list[i] = first + (i - 1) * step end
  return list
end

--- Exact for a power of two, which a quotient of logarithms need not be.
local function log2(x)
  local estimate = math.log(x) / math.log(2)
  return 2 ^ floor(estimate + 0.5) == x and floor(estimate + 0.5) or estimate
end

--- Each takes from `least` to `most` arguments.
---@type table<string, { least: number, most: number, [1]: function }>
builtins.functions = {
  abs = of_number(math.abs), int = of_number(truncate), float = of_number(function(x) return x end),
  floor = of_number(floor), ceil = of_number(function(x) return 0 - floor(-x) end),
  sqrt = of_number(math.sqrt), log2 = of_number(log2),
  min = extreme(math.min), max = extreme(math.max),
  range = { least = 1, most = 3, range },
  pow = { least = 2, most = 2,
    function(run, args) return builtins.arithmetic(run, "**", args[1], args[2]) end },
  list = { least = 1, most = 1, function(run, args) return need(run, "table", args[1]) end },
  len = { least = 1, most = 1, function(run, args) return #need(run, "table", args[1]) + 0.0 end },
}

return builtins
