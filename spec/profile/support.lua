-- Reads reports and traces, for the profiler's specs.
local assert = require "luassert"
local json = require "dkjson"
local shell = require "spec.support.shell"

local support = {}

-- Those of a list that have all the fields of `wanted`.
function support.where(list, wanted)
  local found = {}
  for _, item in ipairs(list) do
    local matches = true
    for key, value in pairs(wanted) do matches = matches and item[key] == value end
    found[#found + 1] = matches and item or nil
  end
  return found
end

-- The one such row of a report.
function support.row(report, wanted)
  local found = support.where(report.rows, wanted)
  assert.equal(1, #found, tostring(report))
  return found[1]
end

-- Checks a trace, and returns its slices. Each also has its args and the name of its `track`.
function support.slices(path)
  assert.same({ "", 0 }, { shell.run(("%s spec/profile/check_trace.py %s"):format(
    os.getenv "PYTHON" or "/usr/bin/python3", shell.quote(path))) })
  local slices, tracks = {}, {}
  for _, event in ipairs(json.decode(shell.read(path)).traceEvents) do
    local track = event.pid .. " " .. event.tid
    if event.ph ~= "M" then
      event.track = tracks[track]
      for key, value in pairs(event.args) do event[key] = value end
      slices[#slices + 1] = event
    elseif event.name == "thread_name" then
      tracks[track] = event.args.name
    end
  end
  return slices
end

function support.slices_of(report)
  local path = shell.folder() .. "/trace.json"
  report:save(path)
  return support.slices(path)
end

return support
