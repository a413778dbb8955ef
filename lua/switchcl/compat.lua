--- What differs between LuaJIT and Lua 5.1 to 5.5. No other file asks which Lua runs it. Nothing
--- here changes a global or a standard library, since those are the host's.
local compat = {}

local HAS_INTEGERS = _VERSION >= "Lua 5.3"

local standard = _G
if not HAS_INTEGERS then
  local hosts_utf8 = package.loaded.utf8 -- LÖVE has its own
  local found, library = pcall(require, "compat53.module")
  package.loaded.utf8 = hosts_utf8
  if not found then
    error("switchcl: runtime: on LuaJIT, Lua 5.1 and Lua 5.2, switchcl needs lua-compat-5.3; " ..
      "install Debian's lua-compat53 or the rock compat53\n" .. tostring(library), 0)
  end
  standard = library
end

--- Lua 5.3's. Without an integer subtype, a whole number counts as an integer.
compat.number_type = standard.math.type ---@type fun(value: any): ("integer"|"float")?
compat.to_integer = standard.math.tointeger ---@type fun(value: number): integer?
compat.LEAST_INTEGER = standard.math.mininteger ---@type integer
compat.MOST_INTEGER = standard.math.maxinteger ---@type integer
compat.move, compat.unpack = standard.table.move, standard.table.unpack
compat.load, compat.searchpath = standard.load, standard.package.searchpath
compat.utf8 = standard.utf8
--- Unlike the method of strings in Lua 5.1, this takes any value for %s.
compat.format = standard.string.format
compat.atan2 = rawget(math, "atan2") or math.atan ---@type fun(y: number, x: number): number

--- A seed for an array, which math.randomseed decides.
---@return integer
function compat.random_seed()
  if _VERSION >= "Lua 5.4" then return math.random(0) end
  return math.random(0, 0x3ffffff) * 0x4000000 + math.random(0, 0x3ffffff)
end

--- Lua source for a string, a boolean or a finite number, as %q gives it since Lua 5.3. Lua 5.1
--- alone cannot read hexadecimal fractions.
---@param value string|number|boolean|nil
---@return string
function compat.quote(value)
  if HAS_INTEGERS or type(value) == "string" then return compat.format("%q", value) end
  if type(value) ~= "number" then return tostring(value) end
  local format = compat.to_integer(value) and "%d" or compat.load "return 0x1.8p0" and "%a"
  return ((format or "%.17g"):format(value):gsub("[^%w+-]+", "."))
end

-- ---- Closing

---@param objects any[]
local function close_all(objects)
  for i = #objects, 1, -1 do objects[i]:close() end
end

local function finish(objects, ok, ...)
  close_all(objects)
  if not ok then error((...), 0) end
  return ...
end

-- A to-be-closed variable keeps an error's traceback, and also works in an abandoned coroutine.
local closing =
  compat.load("local objects <close>, body, keep = ... return body(keep)", "=switchcl")
  or function(objects, body, keep) return finish(objects, pcall(body, keep)) end
local CLOSES_ALL = { __close = close_all }

--- Stands in for to-be-closed variables. It calls `body` with a function `keep`, which returns its
--- arguments. When `body` returns or raises, whatever `keep` got first is closed, the latest first.
---@param body fun(keep: fun(object: any, ...: any): any, ...: any): ...: any
---@return any ...
function compat.scope(body)
  local objects = setmetatable({}, CLOSES_ALL)
  return closing(objects, body, function(object, ...)
    objects[#objects + 1] = object or nil
    return object, ...
  end)
end

-- ---- For the C module, which cannot see into LuaJIT's cdata

---@return table?
local function ffi()
  return package.loaded.ffi or package.loaded.jit and require "ffi" or nil
end

--- A new int64_t or uint64_t, or nil if this Lua has none.
---@param is_unsigned boolean
---@return any
function compat.box(is_unsigned)
  local library = ffi()
  return library and library.new(is_unsigned and "uint64_t" or "int64_t")
end

--- Nil unless the cdata is a 64-bit integer.
---@param value any
---@return any copy, boolean? is_unsigned
function compat.unbox(value)
  local library = assert(ffi())
  if library.istype("uint64_t", value) then return library.new("uint64_t", value), true end
  if library.istype("int64_t", value) then return library.new("int64_t", value), false end
end

---@param value any
---@return any, integer?, boolean?
local function locate_cdata(value)
  local library = assert(ffi())
  local name = tostring(library.typeof(value)):gsub(" ?%(?&%)?", "") -- a reference is its target
  local is_pointer = name:find "%*[%a ]*>$" or name:find "%(%*[%a ]*%)%["
  if not (is_pointer or name:find "%]>$" or name:find "struct " or name:find "union ") then
    return nil
  end
  if tostring(value):find "^ctype<" then return nil end
  local writable = pcall(library.new, "void *", value) -- which may not discard a const
  return library.cast("void *", value), not is_pointer and library.sizeof(value) or nil, writable
end

--- Where the memory of a value is, or nil if it has none: an FFI pointer, array or struct, or an
--- object with LÖVE's methods getPointer and getSize.
---@param value any
---@return any address, integer? size, boolean? writable
function compat.locate(value)
  if type(value) == "cdata" then return locate_cdata(value) end
  if type(value) ~= "userdata" then return nil end
  local is_data, found = pcall(function() return value.getPointer and value.getSize end)
  if is_data and found then return value:getPointer(), value:getSize(), true end
end

return compat
