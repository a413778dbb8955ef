--- What a search found, and the reports that it can be written as.
local errors = require "switchcl.errors"
local write_report = require "switchcl.write_report"

---@class switchcl.Trial
---@field params switchcl.Params
---@field status switchcl.Status
---@field reason string? unless it is ok
---@field time number? seconds, if it is ok
---@field samples number[]?
---@field partly_checked boolean? it was never fast enough to be run at the sizes of `check_at`
---@field build_time number?
---@field elapsed number seconds into the search
---@field date string?
---@field point switchcl.Point

---@class switchcl.TuneResult
---@field title string
---@field device string
---@field driver string
---@field names string[] of the parameters
---@field values any[][]
---@field strategy string
---@field checked boolean whether results were compared with anything
---@field trials switchcl.Trial[] in the order that they ran
---@field best switchcl.Trial?
---@field resumed integer how many trials came from the journal
---@field seconds number
local Result = {}
Result.__index = Result

local REPORTS = { txt = "table", table = "table", csv = "csv", json = "t4", t4 = "t4",
  html = "html" }

---@param fields table
---@return switchcl.TuneResult
function Result.new(fields)
  return setmetatable(fields, Result)
end

--- The trials that are ok: the best, and then the others from fast to slow.
---@return switchcl.Trial[]
function Result:ranking()
  local ranking = {}
  for _, trial in ipairs(self.trials) do
    if trial.time and trial ~= self.best then ranking[#ranking + 1] = trial end
  end
  table.sort(ranking, function(a, b) return a.time < b.time end)
  if self.best then table.insert(ranking, 1, self.best) end
  return ranking
end

--- The failures by status and the first line of their reason, the commonest first. Reasons that
--- differ only in their numbers are one cause.
---@return { status: switchcl.Status, count: integer, example: switchcl.Trial }[]
function Result:failures()
  local causes, by_key = {}, {}
  for _, trial in ipairs(self.trials) do
    if trial.reason then
      local key = trial.status .. trial.reason:match "[^\n]*":gsub("%-?%d[%d.e+-]*", "")
      if not by_key[key] then
        by_key[key] = { status = trial.status, count = 0, example = trial, first = #causes }
        causes[#causes + 1] = by_key[key]
      end
      by_key[key].count = by_key[key].count + 1
    end
  end
  table.sort(causes, function(a, b)
    return a.count > b.count or a.count == b.count and a.first < b.first
  end)
  return causes
end

--- The parameters' names as headings beside a report's own. One that would clash gets a prefix.
---@param own table<string, true>
---@return string[]
function Result:headings(own)
  local headings, taken = {}, setmetatable({}, { __index = own })
  for _, name in ipairs(self.names) do taken[name] = true end
  for i, name in ipairs(self.names) do
    headings[i] = name
    while own[name] and taken[headings[i]] do headings[i] = "param_" .. headings[i] end
  end
  return headings
end

---@param format "table"|"csv"|"t4"|"html"
---@return string
function Result:report(format)
  if not REPORTS[format] then
    errors.raise("argument", "a report is a table, csv, t4 or html, not '%s'", format)
  end
  return require("switchcl.tune.report." .. REPORTS[format])(self)
end

--- Writes the report that the name ends in: .txt, .csv, .json (T4) or .html.
---@param path string
function Result:save(path)
  local format = REPORTS[(tostring(path):match "%.(%w+)$" or ""):lower()]
  if not format then
    errors.raise("argument", "a report's name must end in .txt, .csv, .json or .html, got %s", path)
  end
  write_report(path, self:report(format), "wb")
end

function Result:__tostring()
  return (self:report "table":gsub("\n$", ""))
end

return Result
