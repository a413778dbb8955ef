--- A value in a T1 file, which knows where it stands, so that an error can say so.
local compat = require "switchcl.compat"
local errors = require "switchcl.errors"
local expression = require "switchcl.tune.t1.expression"
local json = require "dkjson"
local read_json = require "switchcl.tune.read_json"
local text = require "switchcl.tune.text"

---@class switchcl.Field
---@field value any nil if it is missing or null
---@field file string
---@field path string such as "KernelSpecification.Arguments[0].Size"
local Field = {}
Field.__index = Field

---@param file string
---@return switchcl.Field
function Field.read(file)
  return setmetatable({ value = read_json(file, json.null), file = file, path = "" }, Field)
end

---@return string
function Field:place()
  return self.path == "" and self.file or self.file .. ": " .. self.path
end

---@param kind switchcl.Kind
---@param format string
---@param ... any
function Field:fail(kind, format, ...)
  errors.raise(kind, "%s %s", self:place(), text.clean(compat.format(format, ...), 500))
end

--- Calls a function, and names this field in an error of the library's that names none.
---@param action function
---@param ... any
---@return any
function Field:blamed(action, ...)
  local result, message, kind = errors.attempt(action, ...)
  if not kind then return result end
  ---@cast message string
  if message:sub(1, #self.file + 1) == self.file .. ":" then errors.raise(kind, "%s", message) end
  errors.raise(kind, "%s: %s", self:place(), text.clean(message, 500))
end

---@param value any
---@return string
local function type_of(value)
  if type(value) == "table" then return getmetatable(value).__jsontype end
  return type(value)
end

--- The value, which must be of that type of JSON's. Without a default, it must be there.
---@param wanted "string"|"number"|"object"|"array"
---@param default any
---@return any
function Field:as(wanted, default)
  if self.value == nil and default == nil then self:fail("argument", "is missing") end
  if self.value == nil then return default end
  if type_of(self.value) ~= wanted then
    self:fail("argument", "must be of type %s, not %s", wanted, type_of(self.value))
  end
  if wanted == "number" and self.value - self.value ~= 0 then
    self:fail("argument", "is too large")
  end
  return self.value
end

---@private
---@param value any
---@param path string
---@return switchcl.Field
function Field:child(value, path)
  if value == json.null then value = nil end
  return setmetatable({ value = value, file = self.file, path = path }, Field)
end

--- A missing object has only missing members.
---@param name string
---@return switchcl.Field
function Field:get(name)
  local path = self.path == "" and name or self.path .. "." .. name
  return self:child(self:as("object", {})[name], path)
end

--- A missing array has none.
---@return switchcl.Field[]
function Field:items()
  local items = {}
  for i, value in ipairs(self:as("array", {})) do
    items[i] = self:child(value, ("%s[%d]"):format(self.path, i - 1))
  end
  return items
end

--- What `meanings` has for the string. False there marks a word of the format that we cannot serve.
---@param meanings table<string, any>
---@param default string?
---@return any
function Field:choice(meanings, default)
  local word, known = self:as("string", default), {}
  if meanings[word] then return meanings[word] end
  for _, name in ipairs(text.keys(meanings)) do
    known[#known + 1] = meanings[name] and name or nil
  end
  self:fail(meanings[word] == false and "unsupported" or "argument", "is '%s'; switchcl takes %s",
    word:sub(1, 40), table.concat(known, ", "))
end

--- A file's name is relative to the problem's directory.
---@return string
function Field:file_name()
  local name = self:as "string"
  if name:find "%c" then self:fail("argument", "holds a control character") end
  if name:find "^[/\\]" or name:find "^%a:[/\\]" then return name end
  return (self.file:match "^.*[/\\]" or "") .. name
end

---@param scope switchcl.Scope
---@return switchcl.Evaluator, boolean varies
function Field:expression(scope)
  return expression(self:as "string", self:place(), scope)
end

--- A number, or an expression that gives one.
---@param scope switchcl.Scope
---@param default number?
---@return fun(variables: table): number
---@return boolean varies
function Field:number(scope, default)
  if type(self.value) ~= "string" then
    local value = self:as("number", default)
    return function() return value end, false
  end
  local evaluate, varies = self:expression(scope)
  return function(variables)
    local value = evaluate(variables)
    if type(value) ~= "number" then self:fail("argument", "must give a number") end
    return value
  end, varies
end

--- The same for a size. A fraction is dropped, as it is by Kernel Tuner.
---@param scope switchcl.Scope
---@param default integer?
---@return fun(variables: table): integer
---@return boolean varies
function Field:size(scope, default)
  local evaluate, varies = self:number(scope, default)
  return function(variables)
    local size = evaluate(variables)
    if size < 1 or size > 2 ^ 40 then
      self:fail("argument", "must be from 1 to 2^40, not %s", text.value(size))
    end
    return math.floor(size)
  end, varies
end

return Field
