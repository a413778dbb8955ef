--- Every trial as a row of RFC 4180.
local text = require "switchcl.tune.text"

--- A spreadsheet would run text that starts like a formula; an apostrophe keeps it text.
---@param value any
---@return string
local function cell(value)
  if type(value) ~= "string" then return value == nil and "" or text.value(value) end
  if value:find "^%s*[=+@-]" or value:find "^[\t\r]" then value = "'" .. value end
  return value:find '[",;\r\n]' and '"' .. value:gsub('"', '""') .. '"' or value
end

---@param result switchcl.TuneResult
---@return string
return function(result)
  local headings = result:headings { trial = true, status = true, seconds = true, checked = true,
    reason = true }
  local lines = { "trial," .. table.concat(headings, ",") .. ",status,seconds,checked,reason" }
  for number, trial in ipairs(result.trials) do
    local cells = { cell(number) }
    for i, name in ipairs(result.names) do cells[i + 1] = cell(trial.params[name]) end
    lines[number + 1] = table.concat({ table.concat(cells, ","), trial.status, cell(trial.time),
      cell(result.checked), cell(trial.reason) }, ",")
  end
  return table.concat(lines, "\r\n") .. "\r\n"
end
