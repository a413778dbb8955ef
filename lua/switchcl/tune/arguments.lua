--- A kernel's arguments, kept on the host, from which each worker makes its own copies.
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local text = require "switchcl.tune.text"

local GUARD = 4096 -- bytes after each array, which a kernel must leave alone
local PATTERN = ("\165"):rep(GUARD)

---@class switchcl.Snapshot
---@field bytes string
---@field shape integer[]
---@field dtype string
---@field size integer

---@class switchcl.Arguments
---@field count integer
---@field values any[] but for the arrays
---@field arrays table<integer, switchcl.Snapshot> by position; an array given twice is one snapshot
---@field seen table<switchcl.Array, switchcl.Snapshot>
local Arguments = {}
Arguments.__index = Arguments

---@param value any
---@return boolean
function Arguments.is_array(value)
  return getmetatable(value) == core.array.metatable
end

---@param value any
---@return boolean
local function is_struct(value)
  return getmetatable(value) == core.struct_value.metatable
end

--- A function in the list is left as it is.
---@param args any[]
---@param seen table<switchcl.Array, switchcl.Snapshot>? arrays that have been read already
---@return switchcl.Arguments
function Arguments.new(args, seen)
  local self = setmetatable({ count = #args, values = {}, arrays = {} }, Arguments)
  self.seen = setmetatable({}, { __index = seen })
  for i = 1, #args do
    local value = args[i]
    if Arguments.is_array(value) then
      self.seen[value] = self.seen[value]
        or { bytes = value:to_bytes(), shape = value.shape, dtype = value.dtype, size = value.size }
      self.arrays[i] = self.seen[value]
    elseif type(value) == "userdata" and (not is_struct(value) or value.device) then
      errors.raise("argument", "argument %d cannot be copied to the tuner's device; pass an array "
        .. "of structs as structs:bytes(), and no image, sampler or struct that holds a pointer", i)
    else
      self.values[i] = value
    end
  end
  return self
end

--- Whether the option `args` depends on the configuration.
---@param args any[]|function
---@return boolean
function Arguments.vary(args)
  if type(args) == "function" then return true end
  for i = 1, #args do
    if type(args[i]) == "function" then return true end
  end
  return false
end

--- The list that the option `args` gives for a configuration.
---@param args any[]|function
---@param params switchcl.Params
---@return any[]
function Arguments.resolve(args, params)
  local given, list = args, {}
  if type(args) == "function" then given = args(params) end
  if type(given) ~= "table" then
    errors.raise("argument", "args must return a list of arguments, got %s", type(given))
  end
  for i = 1, #given do
    list[i] = given[i]
    if type(list[i]) == "function" then list[i] = list[i](params) end
    if list[i] == nil and given[i] then
      errors.raise("argument", "the function for argument %d returned nil", i)
    end
  end
  return list
end

--- The sizes that the option `launch` gives for a configuration.
---@param launch table|function
---@param params switchcl.Params
---@return table
function Arguments.range(launch, params)
  if type(launch) == "function" then return launch(params) end
  return launch
end

--- Types, sizes and scalars, for a journal. Elements are left out, so that a script whose input is
--- random can resume.
---@param args any[]|function
---@return string
function Arguments.describe(args)
  local function spell(value)
    if type(value) == "function" then return "by configuration" end
    if Arguments.is_array(value) then
      return ("%s[%s]"):format(value.dtype, table.concat(value.shape, "x"))
    end
    if is_struct(value) then value = value:to_bytes() end
    if type(value) == "string" then
      return ("%d bytes %s"):format(#value, core.checksum(value):gsub("^0+", ""))
    end
    if type(value) ~= "table" then return text.value(value) end
    local parts = {}
    for i, key in ipairs(text.keys(value)) do parts[i] = text.value(value[key]) end
    return "{" .. table.concat(parts, " ") .. "}"
  end
  if type(args) == "function" then return spell(args) end
  local words = {}
  for i = 1, #args do words[i] = spell(args[i]) end
  return table.concat(words, ", ")
end

---@param device switchcl.Device
---@param snapshot switchcl.Snapshot
---@return table
local function upload(device, snapshot)
  local length = #snapshot.bytes
  local element = #device:zeros({ 1 }, snapshot.dtype):to_bytes()
  local guarded = math.floor(GUARD / element)
  local count, strides, stride = math.floor(length / element), {}, 1
  for i = #snapshot.shape, 1, -1 do strides[i], stride = stride, stride * snapshot.shape[i] end
  local original = device:from_bytes(snapshot.bytes .. PATTERN, { count + guarded },
    snapshot.dtype)
  local whole = original:copy()
  return {
    original = original,
    whole = whole,
    array = whole:view { shape = snapshot.shape, strides = strides },
    guard = whole:view { shape = { guarded }, strides = { 1 }, offset = count },
  }
end

---@class switchcl.Copies
---@field values any[] what to launch with
---@field reset fun()
---@field overrun fun(): integer? the position of an array whose end was written past
---@field uploads table<switchcl.Snapshot, table>

---@param device switchcl.Device
---@param shared switchcl.Copies? whose arrays to use, where they are of the same snapshots
---@return switchcl.Copies
function Arguments:copy_to(device, shared)
  local values, copies = {}, {}
  for i = 1, self.count do
    local snapshot = self.arrays[i]
    if snapshot and not copies[snapshot] then
      copies[snapshot] = shared and shared.uploads[snapshot] or upload(device, snapshot)
    end
    values[i] = snapshot and copies[snapshot].array or self.values[i]
  end
  return {
    values = values,
    uploads = copies,
    reset = function()
      for _, copy in pairs(copies) do copy.whole:assign(copy.original) end
    end,
    overrun = function()
      for i = 1, self.count do
        local copy = copies[self.arrays[i]]
        if copy and copy.guard:to_bytes() ~= PATTERN then return i end
      end
    end,
  }
end

return Arguments
