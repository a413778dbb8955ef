--- What `switchcl doctor --thorough` adds: the conformance checks, and a report to send to us.
local conformance = require "switchcl.conformance"
local errors = require "switchcl.errors"
local output = require "switchcl.cli.output"
local write_report = require "switchcl.write_report"

local thorough = {}

--- Seconds that one wait may take, so that a kernel that hangs fails only its own check.
thorough.DEADLINE = 120

local PROPERTIES = { "name", "vendor", "platform", "version", "driver", "type", "compute_units",
  "clock_mhz", "max_group_size", "local_memory", "global_memory", "max_allocation", "extensions" }

---@param texts string[] a check's name must hold one of these, if there are any
---@return switchcl.Check[]
function thorough.choose(texts)
  local chosen = {}
  for _, check in ipairs(conformance.checks()) do
    local wanted = #texts == 0
    for _, text in ipairs(texts) do wanted = wanted or check.name:find(text, 1, true) ~= nil end
    chosen[#chosen + 1] = wanted and check or nil
  end
  if #chosen == 0 then errors.raise("argument", "no check has '%s' in its name", texts[1]) end
  return chosen
end

--- Adds `properties` and `checks` to what the doctor has found.
---@param device switchcl.Device
---@param checks switchcl.Check[]
---@param found table
---@param quiet boolean
function thorough.examine(device, checks, found, quiet)
  found.properties, found.checks = {}, {}
  for _, name in ipairs(PROPERTIES) do found.properties[name] = device[name] end
  local counts = { passed = 0, absent = 0, failed = 0 }
  if not quiet then print(("  Running %d checks. This takes some minutes."):format(#checks)) end
  for i, check in ipairs(checks) do
    io.stdout:flush()
    local result = conformance.run(device, check)
    found.checks[i], counts[result.verdict] = result, counts[result.verdict] + 1
    if result.verdict == "failed" and not quiet then
      print(("  FAILED  %s\n%s"):format(result.name, output.indent(tostring(result.detail), 10)))
    end
  end
  found.ok = found.ok and counts.failed == 0
  if quiet then return end
  print(("  %d passed, %d failed, and %d need what this device lacks.")
    :format(counts.passed, counts.failed, counts.absent))
end

--- Finds out before the checks, and not after them, that the report cannot be written.
---@param path string? by default a new file in the working directory
---@return string path
function thorough.reserve(path)
  path = path or os.date "switchcl-report-%Y%m%d-%H%M%S.json" --[[@as string]]
  write_report(path, "", "ab")
  return path
end

---@param path string
---@param report table
function thorough.save(path, report)
  write_report(path, output.json_text(report) .. "\n", "wb")
end

return thorough
