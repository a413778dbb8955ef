-- What is stored, the profiler and the tuner.
local cl = require "switchcl"
local common = require "spec.harden.scenarios.common"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local records = require "switchcl.tune.records"

local scenario, matrix = common.scenario, common.matrix
local folder = common.folder
local IN_PROCESS = common.IN_PROCESS

scenario("saving and loading", function(device)
  local a, path = matrix(device), folder .. "/a.npy"
  return function()
    a:t():save(path)
    a:slice { 1, 2 }:save(path)
    return device:load(path):to_table()
  end
end)

scenario("saving and loading several arrays", function(device)
  local arrays = { a = matrix(device) }
  return function()
    local loaded = {}
    for format, metadata in pairs { npz = {}, safetensors = { key = "value" } } do
      cl.save_arrays(folder .. "/a." .. format, arrays, { metadata = metadata })
      loaded[format] = device:load_arrays(folder .. "/a." .. format).a:to_table()
    end
    return loaded
  end
end, IN_PROCESS)

scenario("keeping records and verdicts", function(device)
  return function()
    local path = records.save(device, { type = "f64", shape = "small-small-small",
      backend = "native", kernel = "gpu BM=16 BN=32 BK=4 TM=4 TN=4 SPLIT=0", size = "4x4x4" }, 1)
    local read = core.read_records()[1]
    if read.problem then errors.raise("runtime", "%s", read.problem) end
    core.forget_record(path)
    device:set_verdict("sweep", true, "it ran")
    return { read.kernel, device:verdict "sweep", #cl.gemm_families(), cl.store().limit }
  end
end)

-- A record or a time for which there is no room is left out, so only the work's result is compared.
scenario("profiling", function(device)
  local a = matrix(device)
  return function()
    local report, elements = cl.profile(function() return a:t():to_table() end)
    report:save(folder .. "/trace.json")
    return { elements, type(report.rows), type(report.totals), tostring(report):match " in all" }
  end
end)

-- The rest of the tuner, like the commands, is Lua over the calls above.
scenario("helping the tuner", function()
  return function()
    local crew = core.crew()
    local answers = crew:run("return string.upper", { "a", "b" }, 60)
    crew:close()
    local bytes = ("ff"):pack(1, 2)
    return { not answers[1] or answers[1] == "A", core.typical_magnitude("f32", bytes),
      core.compare("f32", bytes, ("ff"):pack(1, 3), 0, 0) }
  end
end, IN_PROCESS)
