--- Which calls can join a piece, and the shape, type and text of their values. A call that these
--- rules do not take runs by itself, and so raises its own errors.
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local piece = require "switchcl.fuse.piece"

local rules = {}

local ARITIES = {}
for _, operation in ipairs(core.operations()) do
  ARITIES[operation.name] = operation.family == "elementwise" and operation.operands or nil
end

--- How many reductions each makes.
local FOLDS = { sum = 1, prod = 1, mean = 1, norm = 1, min = 1, max = 1, nanmin = 1, nanmax = 1,
  any = 1, all = 1, var = 2, std = 2, softmax = 2, logsumexp = 2 }
local IS_DTYPE = {}
for name in ("f16 bf16 f32 f64 c64 c128 i8 i16 i32 i64 u8 u16 u32 u64 bool"):gmatch "%w+" do
  IS_DTYPE[name] = true
end
local IS_WORKING = { f32 = true, f64 = true, c64 = true, c128 = true }

---@type table<string, switchcl.Dtype>
local known_dtypes = {}

--- The library's own answer, from arrays without elements, for which it builds no kernel.
---@param name string
---@param operands any[]
---@return switchcl.Dtype
local function dtype_of(name, operands)
  local words = { name }
  for i, operand in ipairs(operands) do
    words[i + 1] = piece.is_value(operand) and operand.dtype or compat.number_type(operand)
      or type(operand) == "boolean" and "boolean" or "?"
  end
  local key = table.concat(words, " ")
  if known_dtypes[key] and not key:find "%?" then return known_dtypes[key] end
  local given = {}
  for i, operand in ipairs(operands) do
    given[i] = piece.is_value(operand) and operand.device:empty({ 0, 1 }, operand.dtype) or operand
  end
  if FOLDS[name] then given[2] = -1 end
  known_dtypes[key] = core.functions[name](compat.unpack(given)).dtype
  return known_dtypes[key]
end

--- An expression keeps 16-bit floats in f32.
---@param text string
---@param dtype switchcl.Dtype
---@return string
local function rounded(text, dtype)
  return (dtype == "f16" or dtype == "bf16") and ("%s(%s)"):format(dtype, text) or text
end

---@param operand any
---@return boolean
local function is_whole(operand)
  return piece.is_value(operand) and not operand.dtype:find "^b?[fc]"
end

--- Beside an f64 elsewhere in a piece, integers and numbers would become f64 where they become f32
--- by themselves. So the text says which.
---@param name string
---@param dtype switchcl.Dtype
---@param operands any[]
---@return string
local function call_text(name, dtype, operands)
  local is_single, places = dtype == "f32" or dtype == "c64", {}
  if is_single and name == "where" then return dtype .. "(where(%s, %s, %s))" end
  for i, operand in ipairs(operands) do
    places[i] = is_single and is_whole(operand) and "f32(%s)" or "%s"
  end
  return rounded(("%s(%s)"):format(name, table.concat(places, ", ")), dtype)
end

---@param operands any[]
---@return integer[]? shape, switchcl.Device? device nil unless the values go together
local function broadcast(operands)
  local shape, device = {}, nil
  for _, operand in ipairs(operands) do
    if piece.is_value(operand) then
      if operand.device ~= (device or operand.device) then return nil end
      device = operand.device
      while #shape < #operand.shape do table.insert(shape, 1, 1) end
      for i, size in ipairs(operand.shape) do
        local at = #shape - #operand.shape + i
        if shape[at] == 1 then shape[at] = size end
        if size ~= 1 and size ~= shape[at] then return nil end
      end
    end
  end
  return device and shape, device
end

--- Such a test rounds the integer to f32 by itself, but not beside an f64 elsewhere in a piece.
---@param operands any[]
---@return boolean
local function mixes_integers_with_floats(operands)
  local integers, floats = false, false
  for _, operand in ipairs(operands) do
    integers = integers or is_whole(operand)
    floats = floats or compat.number_type(operand) == "float"
  end
  return integers and floats
end

--- The value of an elementwise call, if it is one.
---@param name string
---@param arguments table
---@return switchcl.Value?
function rules.elementwise(name, arguments)
  local operands = { compat.unpack(arguments, 1, arguments.n) }
  if name == "cast" and arguments.n == 2 and IS_DTYPE[arguments[2]] then
    name, operands = arguments[2], { arguments[1] }
  elseif ARITIES[name] ~= arguments.n then
    return nil
  end
  for i = 1, ARITIES[name] do
    if operands[i] == nil then return nil end
  end
  local shape, device = broadcast(operands)
  if not shape then return nil end
  local dtype, unfused = dtype_of(name, operands), core.functions[name]
  if dtype == "bool" and mixes_integers_with_floats(operands) then return nil end
  local text = call_text(name, dtype, operands)
  -- A square is far quicker if the compiler can see that it is one.
  if name == "pow" and operands[2] == 2 and IS_WORKING[operands[1].dtype] then
    text, operands, unfused = "pow(%s, 2)", { operands[1] }, function(a) return a ^ 2 end
  end
  return setmetatable({ device = device, dtype = dtype, shape = shape, operands = operands,
    format = text, unfused = unfused }, piece.VALUE)
end

---@param name string
---@param given any an axis, a list of axes, or a table of options
---@param rank integer
---@return { keep: boolean?, ddof: integer? }? nil unless they ask for the last axis alone
local function row_options(name, given, rank)
  local options = type(given) == "table" and #given == 0 and given or { axis = given }
  local axis, keep, ddof = options.axis, options.keep, options.ddof
  if type(axis) == "table" and next(axis) == 1 and next(axis, 1) == nil then axis = axis[1] end
  if axis == nil and rank == 1 and (keep or name == "softmax") then axis = 1 end
  local is_valid = {
    axis = true,
    keep = name ~= "softmax" and type(keep) == "boolean",
    ddof = (name == "var" or name == "std") and compat.number_type(ddof) == "integer" and ddof >= 0,
  }
  for key in pairs(options) do
    if not is_valid[key] then return nil end
  end
  return rank > 0 and (axis == rank or axis == -1) and options or nil
end

--- The value of a reduction along the last axis, with that axis kept, if the call is one.
---@param name string
---@param arguments table
---@return switchcl.Value?, boolean? drops whether the call's result lacks that axis
function rules.fold(name, arguments)
  local operand = arguments[1]
  if not FOLDS[name] or arguments.n > 2 or not piece.is_value(operand) then return nil end
  local shape = { compat.unpack(operand.shape) }
  local options, length = row_options(name, arguments[2], #shape), shape[#shape]
  if not options or length == 0 then return nil end
  -- By themselves, these two centre wide integers before they round them.
  if (name == "var" or name == "std") and operand.dtype:find "^[iu][36]" then return nil end
  local operands, ddof, is_softmax = { operand }, options.ddof, name == "softmax"
  local dtype = dtype_of(name, operands)
  local terms = (FOLDS[name] == 1 or IS_WORKING[operand.dtype]) and "%s" or "f32(%s)"
  local text = ("row_%s(%s)"):format(name == "std" and "var" or name, terms)
  if name == "std" then text = ("sqrt(%s)"):format(text) end
  if ddof then
    local factor = length / math.max(length - ddof, 0)
    text, operands[2] = text .. " * %s", name == "std" and math.sqrt(factor) or factor
  end
  shape[#shape] = is_softmax and length or 1
  local kept = { axis = -1, keep = not is_softmax or nil, ddof = ddof }
  return setmetatable({ device = operand.device, dtype = dtype, shape = shape, operands = operands,
    format = rounded(text, dtype), folds = FOLDS[name], length = length,
    unfused = function(array) return core.functions[name](array, kept) end }, piece.VALUE),
    not (is_softmax or options.keep)
end

return rules
