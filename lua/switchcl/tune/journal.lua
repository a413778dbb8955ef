--- A line of JSON for each trial, written as it ends. The file is only ever added to.
--- docs/tuning.md has its format.
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local json = require "dkjson"
local text = require "switchcl.tune.text"
local times = require "switchcl.tune.times"

local FORMAT, VERSION = "switchcl journal", 1
local MAX_BYTES, MAX_LINE, MAX_BRACKETS = 256 * 2 ^ 20, 2 ^ 20, 2100
local ORDER = { "format", "version", "identity", "batch", "params", "status", "time", "reason",
  "point", "launch", "samples", "build_time", "elapsed", "date", "finalists", "revised",
  "partly_checked", "unconfirmed", "check", "rules", "inputs", "expected" }
local STATUSES = { ok = true, build = true, launch = true, crash = true, timeout = true,
  wrong = true }

---@class switchcl.Journal
---@field entries table[] the lines that were there, after the first
---@field batch integer how many trials the run that began it proposed at a time
---@field private path string?
---@field private file file*?
local Journal = {}
Journal.__index = Journal

---@param batch integer
---@return switchcl.Journal
function Journal.new(batch)
  return setmetatable({ entries = {}, batch = batch }, Journal)
end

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

--- A trial's time is the median of its samples, so it lies among them.
---@param entry table
---@return boolean
local function is_timed(entry)
  if not times.is_possible(entry.time) then return false end
  local least, most = math.huge, 0
  return is_list(entry.samples, function(seconds)
    if not times.is_possible(seconds) then return false end
    least, most = math.min(least, seconds), math.max(most, seconds)
    return true
  end) and entry.time >= least and entry.time <= most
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
  local elapsed = type(entry.elapsed) == "number" and entry.elapsed or -1
  if not STATUSES[entry.status] or elapsed < 0 or elapsed == math.huge then return false end
  if entry.status ~= "ok" then return type(entry.reason) == "string" and not entry.time end
  return not entry.reason and is_timed(entry)
end

---@param path string
---@param header table?
---@param identity table<string, string>
local function check_header(path, header, identity)
  local function refuse(format, ...)
    errors.raise("argument", "the journal %s %s; name another file, or remove it", path,
      compat.format(format, ...))
  end
  if not header or header.format ~= FORMAT or type(header.identity) ~= "table" then
    return refuse "is not a journal of switchcl's"
  end
  if type(header.version) ~= "number" then refuse "has a damaged first line" end
  if header.version ~= VERSION then
    refuse("has format version %s, not %d", text.value(header.version), VERSION)
  end
  if compat.number_type(header.batch) ~= "integer" or header.batch < 1 or header.batch > 64 then
    refuse "has a damaged first line"
  end
  for _, name in ipairs(text.keys(identity)) do
    if header.identity[name] ~= identity[name] then
      refuse("is from another %s (%s, not %s)", name, header.identity[name], identity[name])
    end
  end
end

--- Opens the file for this run alone, and returns what it holds.
---@private
---@return string
function Journal:claim()
  local file, problem = core.open_file(self.path, "a+b")
  if not file then errors.raise("argument", "cannot open the journal %s", problem) end
  self.file = assert(file)
  if not core.lock_file(self.file) then
    errors.raise("argument", "the journal %s is in use by another search; wait for that to end, "
      .. "or name another file", self.path)
  end
  local size = self.file:seek "end"
  if not size or size > MAX_BYTES then
    errors.raise("argument", "the journal %s is not a file of at most 256 MiB", self.path)
  end
  self.file:seek "set"
  local contents = size > 0 and self.file:read(size) or ""
  self.file:seek "end" -- C needs one between a read and a write
  return (contents:gsub("^\239\187\191", ""))
end

--- Reads and checks what is there. With no path, the journal keeps nothing.
---@param path string?
---@param identity table<string, string> what must be the same for its trials to count
---@param space switchcl.Space
function Journal:open(path, identity, space)
  if not path then return end
  self.path = path
  local order = text.keys(identity)
  compat.move(ORDER, 1, #ORDER, #order + 1, order)
  local own = { format = FORMAT, version = VERSION, identity = identity, batch = self.batch }
  local first = json.encode(own, { keyorder = order }) .. "\n"
  local contents = self:claim()
  local written = contents:match "%S.*" or ""
  if first:sub(1, #written) == written then -- new, or torn at birth
    return self:write(first:sub(#written + 1))
  end
  local lines = contents:gmatch "%S[^\r\n]*"
  local header = decode(lines())
  check_header(path, header, identity)
  self.batch = assert(header).batch
  for line in lines do
    local entry = decode(line)
    if is_sound(entry, space) then self.entries[#self.entries + 1] = entry end
  end
  self:write(contents:sub(-1) == "\n" and "" or "\n")
end

---@private
---@param bytes string
function Journal:write(bytes)
  local ok, problem = core.may_write(bytes, self.file) ---@type any, string?
  if ok then ok, problem = self.file:write(bytes) end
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

function Journal:close()
  if self.file then self.file:close() end
end

return Journal
