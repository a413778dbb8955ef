--- The fastest trials and the causes of failure, for a terminal.
local compat = require "switchcl.compat"
local text = require "switchcl.tune.text"

local SHOWN = 10

---@param rows string[][]
---@param lines string[]
local function align(rows, lines)
  local widths = {}
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do
      row[i] = text.clean(cell, 200):gsub("\n", " ")
      widths[i] = math.max(widths[i] or 0, compat.utf8.len(row[i]) or 0)
    end
  end
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do row[i] = (" "):rep(widths[i] - compat.utf8.len(cell)) .. cell end
    lines[#lines + 1] = table.concat(row, "  ")
  end
end

---@param result switchcl.TuneResult
---@return string
return function(result)
  local ranking = result:ranking()
  local lines = { ("%s on %s: %d trials, %d ok, %s search, %s"):format(result.title, result.device,
    #result.trials, #ranking, result.strategy, text.duration(result.seconds)) }
  if not result.checked then
    lines[2] = "Results were not checked: give `expect` or `reference`."
  end
  local rows = { { "time", compat.unpack(result:headings { time = true }) } }
  for i = 1, math.min(#ranking, SHOWN) do
    rows[i + 1] = { text.duration(ranking[i].time) }
    for j, name in ipairs(result.names) do
      rows[i + 1][j + 1] = text.value(ranking[i].params[name])
    end
  end
  if result.best then
    align(rows, lines)
  else
    lines[#lines + 1] = "No trial was ok, so there is no best."
  end
  for _, cause in ipairs(result:failures()) do
    local summary = cause.example.reason:match "[^\n]*\n?[^\n]*":gsub("\n", " ")
    lines[#lines + 1] = ("%d %s, such as %s: %s"):format(cause.count, cause.status,
      text.clean(text.settings(cause.example.params), 400), summary)
  end
  return table.concat(lines, "\n") .. "\n"
end
