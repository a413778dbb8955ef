--- The `Arguments` and `ReferenceArguments` of a T1 file, as cl.tune's `args`, `expect` and
--- `tolerance`. Where the schema is silent, they mean what they do to KTT.
local cl = require "switchcl"
local read_file = require "switchcl.read_file"

local MAX_GENERATED, MAX_MEBIBYTES = 2 ^ 24, 1024

---@alias switchcl.Element { dtype: string, bytes: integer, width: integer }

---@type table<string, switchcl.Element>
local TYPES = { bool = { dtype = "bool", bytes = 1, width = 1 } }
for _, bits in ipairs { 8, 16, 32, 64 } do
  local bytes = math.floor(bits / 8)
  TYPES["int" .. bits] = { dtype = "i" .. bits, bytes = bytes, width = 1 }
  TYPES["uint" .. bits] = { dtype = "u" .. bits, bytes = bytes, width = 1 }
  local name = ({ [16] = "half", [32] = "float", [64] = "double" })[bits]
  for _, width in ipairs(name and { 1, 2, 4, 8, 16 } or {}) do
    TYPES[name .. (width > 1 and width or "")] =
      { dtype = "f" .. bits, bytes = bytes, width = width }
  end
end
TYPES.custom = TYPES.uint8

--- What an array's contents are made for.
---@class switchcl.Target
---@field field switchcl.Field the argument
---@field element switchcl.Element
---@field position integer
---@field scope switchcl.Scope
---@field device switchcl.Device

---@param field switchcl.Field
---@return switchcl.Element
local function element_of(field)
  local element = field:get "Type":choice(TYPES)
  if field:get "Type".value ~= "custom" then return element end
  return { dtype = "u8", bytes = 1, width = field:get "TypeSize":size {}({}) }
end

--- C's conversion, since KTT's generators rely on it.
---@param value number
---@param dtype string
---@return number|boolean
local function converted(value, dtype)
  if dtype == "bool" then return value ~= 0 end
  return dtype:find "^f" and value or value < 0 and math.ceil(value) or math.floor(value)
end

--- Each returns a function that makes an array of so many numbers for a configuration, and whether
--- the configuration matters.
---@type table<string, false|fun(field: switchcl.Field, target: switchcl.Target): function, boolean>
local fills = { Script = false, BinaryHDF = false }

function fills.Constant(field, target)
  local value, varies = field:get "FillValue":number(target.scope)
  local dtype = target.element.dtype
  return function(count, params)
    return target.device:full(count, converted(value(params), dtype), dtype)
  end, varies
end

function fills.Random(field, target)
  local bound, varies = field:get "FillValue":number(target.scope, 1)
  local seed, dtype = field:get "RandomSeed":as("number", target.position), target.element.dtype
  return function(count, params)
    if dtype == "bool" then return target.device:random(count, dtype, seed) end
    local fractions = target.device:random(count, dtype == "f64" and dtype or "f32", seed)
    return (fractions * bound(params)):cast(dtype)
  end, varies
end

function fills.Generator(field, target)
  local source, dtype = field:get "DataSource", target.element.dtype
  local variables = setmetatable({ i = {} }, { __index = target.scope.variables })
  local value = source:number { variables = variables, constants = target.scope.constants }
  local _, varies = source:number { variables = target.scope.variables,
    constants = setmetatable({ i = 0 }, { __index = target.scope.constants }) }
  return function(count, params)
    if count > MAX_GENERATED then source:fail("argument", "can generate at most 2^24 numbers") end
    local values, current = {}, setmetatable({}, { __index = params })
    for i = 1, count do
      current.i = i - 1
      values[i] = converted(value(current), dtype)
    end
    return target.device:array(values, dtype)
  end, varies
end

function fills.BinaryRaw(field, target)
  local source, element = field:get "DataSource", target.element
  local bytes = source:blamed(read_file, source:file_name(), MAX_MEBIBYTES)
  return function(count)
    count = count or math.max(1, math.floor(#bytes / element.bytes / element.width)) * element.width
    if #bytes ~= count * element.bytes then
      source:fail("argument", "has %d bytes, not %.0f", #bytes, count * element.bytes)
    end
    return target.device:from_bytes(bytes, { count }, element.dtype)
  end, false
end

--- An array, or a function that makes one for a configuration.
---@param field switchcl.Field that says how to fill it
---@param target switchcl.Target
---@return any
local function array_of(field, target)
  local make, varies = field:get "FillType":choice(fills, "Constant")(field, target)
  local size, size_varies = nil, false
  if target.field:get "Size".value or field:get "FillType".value ~= "BinaryRaw" then
    size, size_varies = target.field:get "Size":size(target.scope)
  end
  local function array(params)
    return field:blamed(make, size and size(params) * 1.0 * target.element.width, params)
  end
  return (varies or size_varies) and array or array {}
end

---@type table<string, false|fun(target: switchcl.Target): any>
local memories = { Symbol = false }

function memories.Vector(target)
  return array_of(target.field, target)
end

--- Local memory, or a function that gives it for a configuration.
---@param field switchcl.Field its size
---@param element switchcl.Element
---@param scope switchcl.Scope
---@return any
local function local_memory(field, element, scope)
  local size, varies = field:size(scope)
  local function memory(params)
    return field:blamed(cl.local_memory, size(params) * 1.0 * element.width * element.bytes)
  end
  return varies and memory or memory {}
end

function memories.Local(target)
  return local_memory(target.field:get "Size", target.element, target.scope)
end

function memories.Scalar(target)
  local field, element = target.field, target.element
  field:get "FillType":choice({ Constant = true, Random = false, Generator = false, Script = false,
    BinaryRaw = false, BinaryHDF = false }, "Constant")
  if field:get "Type".value == "custom" then
    field:fail("unsupported", "is a scalar of a custom type, whose bytes a number cannot give")
  end
  local value, varies = field:get "FillValue":number(target.scope)
  local function scalar(params)
    local number, vector = converted(value(params), (element.dtype:gsub("bool", "u8"))), {}
    for i = 1, element.width do vector[i] = number end
    return element.width > 1 and vector or number
  end
  return varies and scalar or scalar {}
end

---@type table<string, fun(limit: number): switchcl.Tolerance>
local METHODS = {
  SideBySideComparison = function(limit) return { relative = 0, absolute = limit } end,
  SideBySideRelativeComparison = function(limit) return { relative = limit, absolute = 1e-4 } end,
  AbsoluteDifference = function(limit) return { relative = 0, absolute = limit, total = limit } end,
}

---@param kernel switchcl.Field
---@param scope switchcl.Scope
---@param device switchcl.Device
---@return any[] args, table? expect, table tolerance
return function(kernel, scope, device)
  local args, arrays, expect, tolerance = {}, {}, {}, {}
  for position, field in ipairs(kernel:get "Arguments":items()) do
    local target = { field = field, element = element_of(field), position = position, scope = scope,
      device = device }
    local memory = field:get "MemoryType":choice(memories)
    args[position] = memory(target)
    if memory == memories.Vector then
      local name = field:get "Name":as("string", "")
      arrays[name] = arrays[name] == nil and target
    end
  end
  local shared = kernel:get "SharedMemory"
  if shared.value and shared.value ~= 0 then
    args[#args + 1] = local_memory(shared, TYPES.uint8, scope)
  end
  for _, field in ipairs(kernel:get "ReferenceArguments":items()) do
    local name, limit = field:get "TargetName", field:get "ValidationThreshold"
    local target = arrays[name:as "string"] ---@type any false if the name is not unique
    if target == false then name:fail("argument", "names several arguments") end
    if not target then name:fail("argument", "names no Vector argument") end
    if expect[target.position] then name:fail("argument", "has a reference already") end
    if limit:as("number", 0) < 0 then limit:fail("argument", "must be at least 0") end
    expect[target.position] = array_of(field, target)
    tolerance[target.position] = field:get "ValidationMethod":choice(METHODS,
      "SideBySideComparison")(limit:as("number", 1e-4))
  end
  return args, next(expect) and expect, tolerance
end
