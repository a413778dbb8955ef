--- The user's tuning records. The library reads and writes them; see src/store/records.c.
local core = require "switchcl.core"
local plans = require "switchcl.tune.gemm.plans"
local text = require "switchcl.tune.text"
local times = require "switchcl.tune.times"

local KEY = { "device", "platform", "version", "driver", "type", "shape", "backend" }

local records, trim = {}, text.trim

---@param device switchcl.Device
---@param record switchcl.Record without its device
---@param time number?
---@return string path
function records.save(device, record, time)
  record.device, record.platform = device.name, device.platform
  record.version, record.driver = device.version, device.driver
  record.seconds = time and text.number("%.6g", time)
  return core.save_record(record)
end

---@param record switchcl.Record
---@param device switchcl.DeviceInfo
---@return boolean same_device, boolean same_driver
function records.match(record, device)
  local function same(field, own) return trim(record[field]) == trim(device[own or field]) end
  return same("device", "name") and same "platform", same "version" and same "driver"
end

---@param record switchcl.Record
---@param devices switchcl.DeviceInfo[]
---@return string?
local function find_problem(record, devices)
  local settings, family = plans.parse(record.kernel or "")
  local parameters = plans.parameters(family)
  if not parameters then return ("outdated: there is no family '%s'"):format(family) end
  for _, name in ipairs(text.keys(settings)) do
    if not parameters[name] then
      return ("outdated: the family %s has no parameter %s"):format(family, name)
    end
  end
  local problem
  for _, device in ipairs(devices) do
    local same_device, same_driver = records.match(record, device)
    if same_device and same_driver then return nil end
    if same_device then
      problem = ("outdated: it is for driver %s, not %s"):format(record.driver, device.driver)
    end
  end
  return problem
end

--- Every stored record, with a `problem` if it is damaged, or outdated for one of these devices.
---@param devices switchcl.DeviceInfo[]
---@return switchcl.Record[]
function records.list(devices)
  local all = core.read_records()
  for _, record in ipairs(all) do
    record.problem = record.problem or find_problem(record, devices)
  end
  return all
end

---@param record switchcl.Record
---@return string
local function key_of(record)
  local parts = {}
  for i, name in ipairs(KEY) do parts[i] = record[name] or "" end
  return table.concat(parts, "\n")
end

--- Nil for a record that has no time, as an imported one has not.
---@param record switchcl.Record
---@return string?
local function find_false_time(record)
  local sizes = {}
  for size in (record.size or ""):gmatch "%d+" do sizes[#sizes + 1] = tonumber(size) end
  if not record.seconds or times.is_possible(tonumber(record.seconds), sizes) then return nil end
  return ("its time of %s seconds cannot be true"):format(text.clean(record.seconds, 40))
end

--- Stores a file's records. One that is already there gives way only to a faster one of its size,
--- unless its time cannot be true.
---@param path string
---@return { added: integer, kept: integer, problems: string[] }
function records.merge(path)
  local incoming, stored = core.read_records(path), {}
  local tally = { added = 0, kept = 0, problems = {} }
  for _, record in ipairs(records.list {}) do
    if not (record.problem or find_false_time(record)) then stored[key_of(record)] = record end
  end
  for number, record in ipairs(incoming) do
    local problem = record.problem or find_problem(record, {}) or find_false_time(record)
    local old = stored[key_of(record)]
    if problem then
      table.insert(tally.problems, ("%s, record %d: %s"):format(path, number, problem))
    elseif not old or old.size == record.size
      and (tonumber(record.seconds) or math.huge) < (tonumber(old.seconds) or 0) then
      core.save_record(record)
      stored[key_of(record)], tally.added = record, tally.added + 1
    else
      tally.kept = tally.kept + 1
    end
  end
  return tally
end

return records
