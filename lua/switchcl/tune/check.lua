--- Compares every element of a result with what it should be.
local Arguments = require "switchcl.tune.arguments"
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local text = require "switchcl.tune.text"

--- Room for sums in another order: 8 roundings of the 16-bit types, 512 or more of the others.
local RELATIVE = {
  f16 = 2 ^ -8, bf16 = 2 ^ -5, f32 = 2 ^ -15, c64 = 2 ^ -15, f64 = 2 ^ -42, c128 = 2 ^ -42,
}

---@class switchcl.Tolerance
---@field relative number?
---@field absolute number?
---@field total number? for the sum of all the differences in an array
---@field [integer] switchcl.Tolerance for one argument, instead of the rest

---@alias switchcl.Judge fun(values: any[], params: switchcl.Params): string? says what is wrong

local check = {}

---@param value number|string|table
---@return string
local function spell(value)
  if type(value) ~= "table" then return text.value(value) end
  return text.value(value.re) .. " + " .. text.value(value.im) .. "i"
end

--- Returns a function that says how an array differs from `wanted`, or nil. An element near zero
--- may be the difference of ordinary ones, so by default it may be off by as much as they.
---@param dtype string
---@param wanted string
---@param tolerance switchcl.Tolerance
---@return fun(array: switchcl.Array): string?
function check.against(dtype, wanted, tolerance)
  local relative = tolerance.relative or RELATIVE[dtype] or 0
  local absolute = tolerance.absolute or relative * core.typical_magnitude(dtype, wanted)
  return function(array)
    local bytes = array:to_bytes()
    local count, first, got, right = core.compare(dtype, bytes, wanted, relative, absolute, true)
    if count > 0 then
      return ("%d of %d elements are wrong; number %d is %s, not %s"):format(count, array.size,
        first, spell(got), spell(right))
    end
    local total = tolerance.total and core.total_difference(dtype, bytes, wanted)
    if total and total > tolerance.total then
      return ("the differences add up to %s"):format(text.number("%.6g", total))
    end
  end
end

---@param tests table<integer, fun(array: switchcl.Array): string?>
---@return switchcl.Judge
local function each_argument(tests)
  return function(values)
    for _, position in ipairs(text.keys(tests)) do
      local reason = tests[position](values[position])
      if reason then return ("in argument %d, %s"):format(position, reason) end
    end
  end
end

---@param expected any an array, a nested table or bytes
---@param snapshot switchcl.Snapshot
---@param position integer
---@param scratch fun(): switchcl.Device
---@return string
local function bytes_of(expected, snapshot, position, scratch)
  local is_array = Arguments.is_array(expected)
  if type(expected) == "table" or is_array and expected.dtype ~= snapshot.dtype then
    expected = scratch():array(is_array and expected:to_table() or expected, snapshot.dtype)
  end
  local bytes = Arguments.is_array(expected) and expected:to_bytes() or expected
  if type(bytes) ~= "string" or #bytes ~= #snapshot.bytes then
    errors.raise("argument", "expect[%d] must be an array, a table or bytes that hold %s %s",
      position, snapshot.shape[1] and table.concat(snapshot.shape, "x") or 1, snapshot.dtype)
  end
  return bytes
end

--- Gives the check for one configuration.
---@alias switchcl.JudgeMaker fun(args: switchcl.Arguments, params: switchcl.Params): switchcl.Judge

--- Makes a test only once for each position and kind of array.
---@param make fun(position: integer, snapshot: switchcl.Snapshot): function
---@return fun(position: integer, snapshot: switchcl.Snapshot): function
local function remembered(make)
  local tests = {}
  return function(position, snapshot)
    local key = ("%d %s %d"):format(position, snapshot.dtype, snapshot.size)
    tests[key] = tests[key] or make(position, snapshot)
    return tests[key]
  end
end

---@param expect table<integer, any>
---@param tolerance switchcl.Tolerance
---@param scratch fun(): switchcl.Device
---@return switchcl.JudgeMaker
function check.values(expect, tolerance, scratch)
  if not next(expect) then
    errors.raise("argument", "expect is empty; leave it out to check nothing")
  end
  local function make(position, snapshot, expected)
    local bytes = bytes_of(expected, snapshot, position, scratch)
    return check.against(snapshot.dtype, bytes, tolerance[position] or tolerance)
  end
  local fixed = remembered(function(at, snapshot) return make(at, snapshot, expect[at]) end)
  return function(arguments, params)
    local tests = {}
    for position, expected in pairs(expect) do
      local snapshot = arguments.arrays[position]
      if not snapshot then
        errors.raise("argument", "expect[%s] does not name the position of an array in args",
          position)
      end
      tests[position] = type(expected) == "function" and make(position, snapshot, expected(params))
        or fixed(position, snapshot)
    end
    return each_argument(tests)
  end
end

--- `results` are the arrays that a reference kernel wrote. The others must stay as they are.
--- A result of another type is converted, and the coarser type decides the default tolerance.
---@param results table<integer, switchcl.Snapshot>
---@param tolerance switchcl.Tolerance
---@param scratch fun(): switchcl.Device
---@return switchcl.JudgeMaker
function check.reference(results, tolerance, scratch)
  local against = remembered(function(position, snapshot)
    local result, own = results[position], tolerance[position] or tolerance
    local bytes = result.bytes
    if snapshot.size ~= result.size then
      local reason = "there are %d elements, and the reference has %d"
      return function() return reason:format(snapshot.size, result.size) end
    elseif snapshot.dtype ~= result.dtype then
      bytes = scratch():from_bytes(bytes, { result.size }, result.dtype):cast(snapshot.dtype)
        :to_bytes()
    end
    local relative = math.max(RELATIVE[snapshot.dtype] or 0, RELATIVE[result.dtype] or 0)
    return check.against(snapshot.dtype, bytes,
      { relative = own.relative or relative, absolute = own.absolute, total = own.total })
  end)
  return function(arguments)
    local tests = {}
    for position in pairs(results) do
      if not arguments.arrays[position] then
        errors.raise("argument", "argument %d must be an array, as the reference's is", position)
      end
    end
    for position, snapshot in pairs(arguments.arrays) do
      tests[position] = results[position] and against(position, snapshot) or function(array)
        if array:to_bytes() == snapshot.bytes then return nil end
        return "it wrote what the reference kernel leaves alone"
      end
    end
    return each_argument(tests)
  end
end

--- The usual test, `math.abs(x - y) > limit`, lets NaN pass; so it is looked for first.
---@param accepts fun(args: any[], params: switchcl.Params): any, any
---@param arguments switchcl.Arguments
---@return switchcl.Judge
function check.custom(accepts, arguments)
  local tests = {}
  for position, snapshot in pairs(arguments.arrays) do
    tests[position] = function(array)
      local bytes = array:to_bytes()
      local count, first = core.compare(snapshot.dtype, bytes, bytes, 0, 0)
      return count > 0 and bytes ~= snapshot.bytes and ("element %d is NaN"):format(first) or nil
    end
  end
  local find_nan = each_argument(tests)
  return function(values, params)
    local reason = find_nan(values, params)
    if reason then return reason end
    local ok, why = accepts(compat.move(values, 1, #values, 1, {}), params)
    return not ok and tostring(why or "the function `expect` refused the result") or nil
  end
end

return check
