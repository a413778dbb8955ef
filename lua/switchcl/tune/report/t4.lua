--- The Open Autotuning Results Schema ("T4") 1.0.0, with the keys that Kernel Tuner writes.
local as_utf8 = require "switchcl.as_utf8"
local json = require "dkjson"

local INVALIDITY = { ok = "correct", build = "compile", launch = "runtime", crash = "runtime",
  timeout = "timeout", wrong = "correctness" }
local ORDER = { "schema_version", "metadata", "results", "timestamp", "configuration", "times",
  "invalidity", "correctness", "measurements", "objectives", "name", "value", "unit" }

---@param trial switchcl.Trial
---@return table
local function convert(trial)
  local runtimes, total = {}, 0
  for i, seconds in ipairs(trial.samples or {}) do
    runtimes[i], total = 1e3 * seconds, total + 1e3 * seconds
  end
  local failure = trial.status == "build" and "CompilationFailedConfig" or "RuntimeFailedConfig"
  local measurements =
    { { name = "time", value = trial.time and 1e3 * trial.time or failure, unit = "ms" } }
  measurements[2] = trial.reason and { name = "reason", value = trial.reason, unit = "" }
  return {
    timestamp = trial.date,
    configuration = trial.params,
    -- Kernel Tuner's reader needs all five; the last three are not measured apart here.
    times = { runtimes = runtimes, compilation = 1e3 * (trial.build_time or 0), benchmark = total,
      framework = 0, search_algorithm = 0, validation = 0 },
    invalidity = INVALIDITY[trial.status],
    correctness = trial.status == "ok" and 1 or 0,
    measurements = measurements,
    objectives = { "time" },
  }
end

---@param result switchcl.TuneResult
---@return string
return function(result)
  local results = {}
  for i, trial in ipairs(result.trials) do results[i] = convert(trial) end
  local metadata = { timeunit = "milliseconds", kernel = result.title, device = result.device,
    driver = result.driver, checked = result.checked }
  local encoded = json.encode({ schema_version = "1.0.0", metadata = metadata, results = results },
    { indent = true, keyorder = ORDER })
  return as_utf8(encoded .. "\n", "?") -- a parameter's value can be any bytes
end
