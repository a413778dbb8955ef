--- Makes records of the JSON files that CLBlast's own tuners write.
local Session = require "switchcl.tune.gemm.session"
local clblast = require "switchcl.tune.gemm.clblast"
local compat = require "switchcl.compat"
local errors = require "switchcl.errors"
local options = require "switchcl.tune.options"
local plans = require "switchcl.tune.gemm.plans"
local read_json = require "switchcl.tune.read_json"
local records = require "switchcl.tune.records"
local text = require "switchcl.tune.text"
local times = require "switchcl.tune.times"

local DTYPES = { [16] = "f16", [32] = "f32", [64] = "f64", [3232] = "c64", [6464] = "c128" }
local FAMILIES = { xgemm = true, xgemm_direct = true, copy = true, pad = true, transpose = true,
  padtranspose = true, gemm_routine = true }

--- Seconds for each multiplication. A time that cannot be true loses to any that can.
---@param file table
---@return number
local function cost_of(file)
  local sizes, seconds = {}, (tonumber(file.best_time) or 0) / 1e3
  for i, name in ipairs { "arg_m", "arg_n", "arg_k" } do sizes[i] = tonumber(file[name]) or 1 end
  return times.is_possible(seconds, sizes) and seconds / sizes[1] / sizes[2] / sizes[3] or math.huge
end

--- The winner in a file; nil if the file is about some other routine than GEMM.
---@param path string
---@param device switchcl.Device
---@return { family: string, dtype: string, cost: number, settings: table }?
local function read_winner(path, device)
  local file = read_json(path)
  local dtype = DTYPES[tonumber(file.precision)]
  if not dtype or type(file.kernel_family) ~= "string"
    or type(file.best_parameters) ~= "string" then
    errors.raise("argument", "%s is not from one of CLBlast's tuners: it needs kernel_family, "
      .. "precision and best_parameters", path)
  end
  local family = file.kernel_family:gsub("_%d+$", "")
  if not FAMILIES[family] then return nil end
  if text.trim(tostring(file.device)) ~= text.trim(device.name) then
    errors.raise("argument", "%s is for the device '%s', not %s; choose one with --runtime and "
      .. "--device", path, file.device, device)
  end
  local settings = plans.parse(file.best_parameters)
  settings.PRECISION = nil
  if not next(settings) then errors.raise("argument", "%s has no best_parameters", path) end
  local switch = settings.XGEMM_MIN_INDIRECT_SIZE
  settings.XGEMM_MIN_INDIRECT_SIZE = switch and clblast.nearest_switch(switch)
  return { family = family, dtype = dtype, settings = settings, cost = cost_of(file) }
end

--- What earlier imports have set.
---@param device switchcl.Device
---@param dtype string
---@return table
local function imported_before(device, dtype)
  for _, record in ipairs(records.list { device }) do
    if not record.problem and records.match(record, device) and record.type == dtype
      and record.shape == "any" and record.backend == "clblast" then
      return (plans.parse(record.kernel))
    end
  end
  return {}
end

---@param session switchcl.GemmSession
---@param dtype string
---@param winners table<string, table>
---@return string path
local function check_and_store(session, dtype, winners)
  local layers = { imported_before(session.device, dtype) }
  for _, winner in pairs(winners) do layers[#layers + 1] = winner.settings end
  local product = { m = 2, n = 2, k = 2, dtype = dtype, out = dtype }
  local kernel = plans.format("clblast", compat.unpack(layers))
  local _, message, kind = session:explain(product, { kernel = kernel })
  if kind then errors.raise(kind, "cannot import for %s: %s", dtype, message) end
  local fault = session:find_fault(product, clblast.paths(kernel))
  if fault then errors.raise("device", "cannot import for %s: it fails %s", dtype, fault) end
  return records.save(session.device,
    { type = dtype, shape = "any", backend = "clblast", kernel = kernel })
end

--- Stores a record for each type, for products of any shape, once its plan has been checked.
---@param device switchcl.Device
---@param paths string[]
---@return { records: string[], ignored: string[] }
return function(device, paths)
  local by_type, done = {}, { records = {}, ignored = {} }
  for _, path in ipairs(paths) do
    local winner = read_winner(path, device)
    if winner then
      by_type[winner.dtype] = by_type[winner.dtype] or {}
      local rival = by_type[winner.dtype][winner.family] -- Xgemm's tuner writes four files
      if not rival or winner.cost < rival.cost then
        by_type[winner.dtype][winner.family] = winner
      end
    else
      table.insert(done.ignored, path)
    end
  end
  local common = options.read({ timeout = 120 }, {}, "import", function() return device end)
  return compat.scope(function(keep)
    local session = keep(Session.new(common))
    for i, dtype in ipairs(text.keys(by_type)) do
      done.records[i] = check_and_store(session, dtype, by_type[dtype])
    end
    return done
  end)
end
