--- OpenCL for Lua. Requiring this opens no driver. See docs/lua.md.
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"

---@class switchcl: switchcl.Operations
local cl = {
  version = core.version,
  runtimes = core.runtimes,
  open = core.open,
  wrap_queue = core.wrap_queue,
  now = core.now,
  profile = core.run_profiled,
  elementwise = core.elementwise,
  gemm = core.gemm,
  explain_gemm = core.explain_gemm,
  gemm_families = core.gemm_families,
  blas = core.blas,
  linalg = core.linalg,
  struct = core.struct,
  memory = core.memory,
  list_arrays = core.list_arrays,
  save_arrays = core.save_arrays,
  store = core.store,
  clear_cache = core.clear_cache,
}

core.note_own_files()
core.array.metatable.__tostring = require "switchcl.display"

for name, operation in pairs(core.functions) do cl[name] = operation end

local Array = core.array.methods --[[@as switchcl.Array]]

--- Fourier transforms. See docs/fourier.md.
cl.fft = { fft = Array.fft, ifft = Array.ifft, rfft = Array.rfft, irfft = Array.irfft }

local NO_SHAPE = {}

---@param value any
---@return integer[] empty unless it is an array with dimensions
local function shape_of(value)
  local metatable = getmetatable(value)
  local is_array = metatable == core.array.metatable or metatable == core.traced_metatable
  return is_array and value.shape or NO_SHAPE
end

function core.array.metatable.__mul(a, b)
  local left, right = shape_of(a), shape_of(b)
  if #left == 0 or #right == 0 then return core.functions.mul(a, b) end
  if left[#left] == right[math.max(#right - 1, 1)] then return core.gemm(a, b) end
  local ok, result = pcall(core.gemm, a, b)
  return ok and result or error(result .. "; for the elementwise product, use a:mul(b)", 0)
end

for _, name in ipairs { "lt", "le" } do
  core.array.metatable["__" .. name] = function()
    errors.raise("argument", "Lua's comparisons cannot give an array; use a:lt(b) and its kin")
  end
end

-- Each has the place of its seed among its arguments, and how many of those it takes.
local SEEDED = { random = { 4, 4 }, normal = { 4, 5 }, integers = { 6, 6 }, permutation = { 4, 4 } }

for name, places in pairs(SEEDED) do
  local seeded, seed = core.device.methods[name], places[1]
  core.device.methods[name] = function(...)
    local arguments = { ... }
    if arguments[seed] == nil then arguments[seed] = compat.random_seed() end
    return seeded(compat.unpack(arguments, 1, places[2]))
  end
end

---@type switchcl.Device?
local default

--- Makes a device the default for new objects. Those that exist stay where they are.
---@param device switchcl.Device
---@return switchcl.Device
function cl.use(device)
  if getmetatable(device) ~= core.device.metatable then
    errors.raise("argument", "use takes a device from cl.open, got %s", type(device))
  end
  if device.closed then errors.raise("closed", "%s cannot be the default", device) end
  default = device
  return device
end

--- The default device. If none was chosen, the best one is opened now.
---@return switchcl.Device
function cl.device()
  default = default or errors.check(core.open())
  return default
end

local ON_DEFAULT = {
  "array", "empty", "zeros", "ones", "full", "eye", "range", "random", "normal", "from_bytes",
  "load", "structs", "svm", "build", "compile", "link", "image", "sampler",
  "linspace", "integers", "permutation", "load_arrays",
}

-- After a tail call, a profile could not tell which of these the script had called.
local function pass(...) return ... end

for _, name in ipairs(ON_DEFAULT) do
  cl[name] = function(...)
    local device = cl.device()
    return pass(device[name](device, ...))
  end
end

--- The value to pass for a `local` pointer.
---@param bytes integer
---@return { local_bytes: integer }
function cl.local_memory(bytes)
  local count = type(bytes) == "number" and bytes % 1 == 0 and bytes < 2 ^ 63 and math.floor(bytes)
  if not count or count < 1 then
    errors.raise("argument", "local memory takes a positive number of bytes, got %s", bytes)
  end
  return { local_bytes = count }
end

--- Makes a function of arrays run as few kernels, often one. See docs/arrays.md.
---@generic F: function
---@param action F
---@return F
function cl.fuse(action)
  return require "switchcl.fuse"(action)
end

--- Finds the fastest correct configuration of a kernel. See docs/tuning.md.
---@param options switchcl.TuneOptions
---@return switchcl.TuneResult
function cl.tune(options)
  return require "switchcl.tune"(options, cl.device)
end

--- Tunes GEMM, and stores what is faster for later products. See docs/tuning-gemm.md.
---@param options switchcl.TuneGemmOptions?
---@return switchcl.GemmTuning[]
function cl.tune_gemm(options)
  return require "switchcl.tune.gemm"(options or {}, cl.device)
end

return cl
