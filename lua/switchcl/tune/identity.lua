--- Describes the search of a user's kernel to its journal, so that a later run can tell which of
--- the trials there still hold. In each function, `further` has the options at each of `check_at`.
local Arguments = require "switchcl.tune.arguments"
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local text = require "switchcl.tune.text"

local MAX_INCLUDES = 256

local identity = {}

--- "global 64x2 group 8x1". Nil for a range so malformed that it has no sizes.
---@param range any
---@return string?
local function describe_range(range)
  local words = {}
  for _, name in ipairs(type(range) == "table" and { "global", "group", "offset" } or {}) do
    local given, sizes = range[name], {}
    for i, size in ipairs(type(given) == "table" and given or { given }) do
      sizes[i] = type(size) == "number" and text.value(size) or "?"
    end
    words[#words + 1] = sizes[1] and name .. " " .. table.concat(sizes, "x")
  end
  return words[1] and table.concat(words, " ")
end

--- A checksum of the source, its options, and the headers that it names.
---@param given switchcl.TuneOptions
---@param main string
---@return string
local function fingerprint(given, main)
  local include = type(given.include) == "table" and given.include or { given.include }
  local texts, seen = { main }, {}
  local folders = { given.name and given.name:match "^(.*)[/\\]" or "." }
  for i, source in ipairs(texts) do -- the list grows
    texts[i] = source:gsub("^\239\187\191", ""):gsub("\r\n?", "\n") -- as the compiler gets it
    for header in source:gmatch '#%s*include%s*["<]([^">\n]+)' do
      for _, folder in ipairs { folders[i], compat.unpack(include --[[@as string[] ]]) } do
        local path = header:find "^/" and header or ("%s/%s"):format(folder, header)
        local file = not seen[path] and #texts <= MAX_INCLUDES and core.open_file(path, "rb")
        local contents = file and file:read(16 * 2 ^ 20)
        if file then file:close() end
        if contents then texts[#texts + 1], folders[#texts + 1] = contents, path:match "^(.*)/" end
        seen[path] = true
      end
    end
  end
  return core.checksum(text.literal { texts, given.defines, given.options })
end

--- What must be unchanged for a journal to be used at all.
---@param given switchcl.TuneOptions
---@param further switchcl.TuneOptions[]
---@return table<string, string>
function identity.search(given, further)
  local checks, sizes = (given.expect or given.reference) and "checked" or "not checked", {}
  for i, other in ipairs(further) do
    sizes[i] = { Arguments.describe(other.args), other.defines, describe_range(other.launch) }
  end
  return { source = fingerprint(given, given.source), kernel = given.kernel,
    ["input size"] = Arguments.describe(given.args),
    check = "results " .. checks
      .. (sizes[1] and ", with check_at " .. core.checksum(text.literal(sizes)) or "") }
end

--- What the functions in `check_at` give for a configuration, which `search` cannot know.
---@param further switchcl.TuneOptions[]
---@param params switchcl.Params
---@return string
local function describe_further(further, params)
  local sizes = {}
  for i, other in ipairs(further) do
    sizes[i] = errors.attempt(function()
      return { describe_range(Arguments.range(other.launch, params)),
        Arguments.describe(Arguments.resolve(other.args, params)) }
    end) or false
  end
  return sizes[1] ~= nil and ", check_at " .. core.checksum(text.literal(sizes)) or ""
end

--- What must be unchanged for one trial to count. Nil if its range has no sizes.
---@param given switchcl.TuneOptions
---@param further switchcl.TuneOptions[]
---@param params switchcl.Params
---@param range any
---@param args any[]
---@return string?
function identity.launch(given, further, params, range, args)
  local launch = describe_range(range)
  if launch and Arguments.vary(given.args) then
    launch = ("%s with %s"):format(launch, text.clean(Arguments.describe(args), 1000))
  end
  return launch and launch .. describe_further(further, params)
end

--- A checksum of any data, the elements of arrays included. All functions look alike.
---@param value any
---@return string
local function digest(value)
  if Arguments.is_array(value) then return value.dtype .. core.checksum(value:to_bytes()) end
  if type(value) == "string" then return core.checksum(value) end
  if type(value) == "function" or type(value) == "userdata" then return type(value) end
  if type(value) ~= "table" then return text.value(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = text.value(key) .. "=" .. digest(item) end
  table.sort(parts)
  return core.checksum(table.concat(parts, " "))
end

---@param options switchcl.TuneOptions
---@return table?
local function describe_reference(options)
  local reference = options.reference
  if not reference then return nil end
  local params = reference.params or {}
  return { params = params, kernel = reference.kernel,
    source = reference.source and fingerprint(options, reference.source),
    launch = reference.launch and describe_range(Arguments.range(reference.launch, params)),
    args = reference.args and Arguments.describe(Arguments.resolve(reference.args, params)) }
end

--- How results are judged, as three checksums.
---@class switchcl.CheckIdentity
---@field rules string of the kind of check, the tolerance and the reference kernel
---@field inputs string of the kernel's arguments
---@field expected string of the expected values, or of the reference's own arguments

---@param given switchcl.TuneOptions
---@param further switchcl.TuneOptions[]
---@return switchcl.CheckIdentity
function identity.check(given, further)
  local rules, inputs, expected = {}, {}, {}
  for i, options in ipairs { given, compat.unpack(further) } do
    local expect = options.expect
    rules[i] = { expect = type(expect) == "table" and text.keys(expect) or expect or nil,
      tolerance = options.tolerance or {}, reference = describe_reference(options) }
    inputs[i], expected[i] = options.args, expect or options.reference and options.reference.args
  end
  return { rules = digest(rules), inputs = digest(inputs), expected = digest(expected) }
end

--- Whether a verdict that was given under the check `old` holds under `new`. Other inputs have
--- other results, so a script whose input is random can resume. Release 0.1.0 recorded no check.
---@param old any
---@param new switchcl.CheckIdentity?
---@return boolean
function identity.is_same_check(old, new)
  if type(old) ~= "table" or not new then return true end
  return old.rules == new.rules and (old.expected == new.expected or old.inputs ~= new.inputs)
end

return identity
