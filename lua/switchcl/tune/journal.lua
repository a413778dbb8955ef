--- A line of JSON for each trial, written as it ends. The file is only ever added to.
--- docs/tuning.md has its format.
local errors = require "switchcl.errors"
local json = require "dkjson"
local text = require "switchcl.tune.text"

local FORMAT, VERSION = "switchcl journal", 1
local MAX_BYTES, MAX_LINE, MAX_BRACKETS = 256 << 20, 1 << 20, 2100
local ORDER = { "format", "version", "identity", "batch", "params", "status", "time", "reason",
  "point", "samples", "build_time", "elapsed", "date", "finalists", "revised" }
local STATUSES = { ok = true, build = true, launch = true, crash = true, timeout = true,
  wrong = true }

---@class switchcl.Journal
---@field entries table[] the lines that were there, after the first
---@field batch integer how many trials the run that began it proposed at a time
---@field private path string?
---@field private file file*?
local Journal = {}
Journal.__index = Journal

---@param line string
---@return table?
local function decode(line)
  -- dkjson recurses, and a reason has at most 2,000 bytes.
  if #line > MAX_LINE or select(2, line:gsub("[%[{]", "")) > MAX_BRACKETS then return nil end
  local ok, value, rest = pcall(json.decode, line)
  return ok and type(value) == "table" and not line:find("%S", rest) and value or nil
end

---@param list any
---@param is_item fun(item: any, index: integer): boolean
---@return boolean
local function is_list(list, is_item)
  if type(list) ~= "table" or #list == 0 then return false end
  for i = 1, #list do
    if not is_item(list[i], i) then return false end
  end
  return true
end

local function is_time(value)
  return type(value) == "number" and value > 0 and value < math.huge
end

--- A line that is torn or makes no sense is passed over, and its trial runs again.
---@param entry any
---@param space switchcl.Space
---@return boolean
local function is_sound(entry, space)
  if type(entry) ~= "table" then return false end
  if entry.finalists then
    return is_list(entry.finalists, function(one)
      return is_sound(one, space) and one.status == "ok" and not one.finalists
    end)
  end
  local function is_index(index, i)
    return space.values[i] ~= nil and space.values[i][index] ~= nil
  end
  if not is_list(entry.point, is_index) or #entry.point ~= #space.names then return false end
  if not STATUSES[entry.status] or type(entry.elapsed) ~= "number" then return false end
  if entry.status ~= "ok" then return type(entry.reason) == "string" and not entry.time end
  return not entry.reason and is_time(entry.time) and is_list(entry.samples, is_time)
end

---@param path string
---@param header table?
---@param identity table<string, string>
local function check_header(path, header, identity)
  local function refuse(format, ...)
    errors.raise("argument", "the journal %s %s; name another file, or remove it", path,
      format:format(...))
  end
  if not header or header.format ~= FORMAT or type(header.identity) ~= "table" then
    return refuse "is not a journal of switchcl's"
  end
  if header.version ~= VERSION then
    refuse("has format version %s, not %d", json.encode(header.version), VERSION)
  end
  if math.type(header.batch) ~= "integer" or header.batch < 1 or header.batch > 64 then
    refuse "has a damaged first line"
  end
  for _, name in ipairs(text.keys(identity)) do
    if header.identity[name] ~= identity[name] then
      refuse("is from another %s (%s, not %s)", name, header.identity[name], identity[name])
    end
  end
end

---@param path string
---@return string
local function read(path)
  local file <close>, problem, code = io.open(path, "rb")
  if not file and code == 2 then return "" end -- ENOENT
  if not file then errors.raise("argument", "cannot read the journal %s", problem) end
  ---@cast file file*
  if (file:seek "end" or 0) > MAX_BYTES then
    errors.raise("argument", "the journal %s is not a file of at most 256 MiB", path)
  end
  file:seek "set"
  return ((file:read "a" or ""):gsub("^\u{feff}", ""))
end

--- With no path, the journal keeps nothing.
---@param path string?
---@param identity table<string, string> what must be the same for its trials to count
---@param space switchcl.Space
---@param batch integer
---@return switchcl.Journal
function Journal.open(path, identity, space, batch)
  local self = setmetatable({ path = path, entries = {}, batch = batch }, Journal)
  if not path then return self end
  local order = text.keys(identity)
  table.move(ORDER, 1, #ORDER, #order + 1, order)
  local own = { format = FORMAT, version = VERSION, identity = identity, batch = batch }
  local first = json.encode(own, { keyorder = order }) --[[@as string]]
  local contents = read(path)
  local is_new = not contents:find "%S" or first:sub(1, #contents) == contents -- or torn at birth
  if not is_new then
    local lines = contents:gmatch "%S[^\r\n]*"
    local header = decode(lines())
    check_header(path, header, identity)
    self.batch = assert(header).batch
    for line in lines do
      local entry = decode(line)
      if is_sound(entry, space) then self.entries[#self.entries + 1] = entry end
    end
  end
  local problem
  self.file, problem = io.open(path, is_new and "wb" or "ab")
  if not self.file then errors.raise("argument", "cannot write the journal %s", problem) end
  self:write(is_new and first .. "\n" or contents:sub(-1) == "\n" and "" or "\n")
  return self
end

---@private
---@param bytes string
function Journal:write(bytes)
  local ok, problem = self.file:write(bytes)
  if ok then ok, problem = self.file:flush() end
  if not ok then errors.raise("runtime", "cannot write the journal %s: %s", self.path, problem) end
end

--- Returns the entry as a later run will read it, which has fewer digits.
---@param entry table
---@return table
function Journal:add(entry)
  local line = json.encode(entry, { keyorder = ORDER }) --[[@as string]]
  if self.file then self:write(line .. "\n") end
  return (json.decode(line)) --[[@as table]]
end

function Journal:__close()
  if self.file then self.file:close() end
end

return Journal
