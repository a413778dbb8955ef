--- cl.tune_gemm. See docs/tuning-gemm.md.
local Session = require "switchcl.tune.gemm.session"
local clblast = require "switchcl.tune.gemm.clblast"
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local native = require "switchcl.tune.gemm.native"
local operands = require "switchcl.tune.gemm.operands"
local options = require "switchcl.tune.options"
local probes = require "switchcl.probes"
local records = require "switchcl.tune.records"

---@class switchcl.TuneGemmOptions: switchcl.SearchOptions
---@field dtype string? "f32" by default
---@field out string? the type of c, if it is not `dtype`
---@field math string?
---@field shape integer[]? { m, n, k }
---@field batch integer?
---@field backend ("auto"|"native"|"clblast")? "auto" tunes both

--- What came of one shape and one back end.
---@class switchcl.GemmTuning
---@field backend string
---@field dtype string
---@field shape integer[]
---@field kernel string? what the back end uses from now on
---@field time number? seconds, of the best kernel that was found
---@field previous_time number? of the kernel that was in use
---@field record string? the path of the record, if one was stored; else
---@field reason string? why not
---@field is_default boolean? whether products that name no back end now use `kernel`
---@field searches switchcl.TuneResult[]

local TYPES = { dtype = "string?", out = "string?", math = "string?", shape = "table?",
  batch = "number?", backend = "string?" }
local BACKENDS = { auto = { "native", "clblast" }, native = { "native" }, clblast = { "clblast" } }
local DEFAULT_SECONDS = 120
local LEAST_SECONDS = 15 -- for each shape and back end: less goes mostly on first builds and checks
local NO_TIME = "the budget was too short for a trial"

---@param device switchcl.Device
---@return integer[] sizes one in each class of square products that the device runs in a moment
local function default_sizes(device)
  if device.type == "simulator" then return { 32 } end
  if device.type == "cpu" then return device.vector_width > 1 and { 1280, 512, 128 } or { 128 } end
  return { device.unified_memory and 1536 or 4096, 768, 192 }
end

---@param given switchcl.TuneGemmOptions
---@param device switchcl.Device
---@return switchcl.Product[]
local function products_of(given, device)
  if given.math == "split" then
    errors.raise("argument", "split math uses products of f16 into f32, so tune those instead")
  end
  local dtype, shapes, products = given.dtype or "f32", { given.shape }, {}
  for i, size in ipairs(given.shape and {} or default_sizes(device)) do
    shapes[i] = { size, size, size }
  end
  for i, shape in ipairs(shapes) do
    if #shape ~= 3 then errors.raise("argument", "shape must be { m, n, k }") end
    products[i] = { dtype = dtype, out = given.out or dtype, math = given.math,
      batch = options.integer(given.batch, "batch", 1, 65536) }
    for j, name in ipairs { "m", "n", "k" } do
      products[i][name] = options.integer(shape[j], name, 1, 16777216)
    end
  end
  return products
end

--- Their verdicts keep GEMM's families, and so the search, from what this driver gets wrong.
---@param device switchcl.Device
---@param dtype string
local function run_probes(device, dtype)
  local double, missing = (dtype == "f64" or dtype == "c128") and "f64" or nil, {}
  for _, name in ipairs { "vector-arrays", "odd-unroll", double } do
    if device:verdict(name) == nil then missing[#missing + 1] = name end
  end
  if #missing > 0 then probes.run(device, missing) end
  if double and (not device.fp64 or device:verdict "f64" == false) then
    errors.raise("unsupported", "%s has no working double precision, which %s needs", device, dtype)
  end
end

--- A complex product is filed under a real type unless CLBlast runs it; `filed_as` decides.
---@param session switchcl.GemmSession
---@param product switchcl.Product
---@param filed_as string a kernel
---@param record table with a back end and a kernel
---@param time number?
---@return string path
local function store(session, product, filed_as, record, time)
  local key = assert(session:explain(product, { kernel = filed_as }))
  record.type, record.shape, record.size = key.type, key.shape_class, operands.size(product)
  return records.save(session.device, record, time)
end

--- With no record of its own, "auto" follows the native back end. CLBlast's sums in f16 are far
--- less accurate, so only a product that asks for CLBlast gets them.
---@param session switchcl.GemmSession
---@param product switchcl.Product
---@param kernel string
local function offer_as_default(session, product, kernel)
  if product.dtype == "f16" and kernel:find "^clblast" then return end
  local holder = assert(session:explain(product, {})).kernel
  local duel = session:duel(product, kernel, holder)
  if not duel.wins then return end
  local filed_as = holder:find "^clblast" and holder or kernel
  store(session, product, filed_as, { backend = "auto", kernel = kernel }, duel.time)
end

---@param session switchcl.GemmSession
---@param product switchcl.Product
---@param tuning switchcl.GemmTuning
local function tune(session, product, tuning)
  local is_native, current = tuning.backend == "native", assert(tuning.kernel)
  local baseline = session:try(product, current) -- also fills the cache with what trials share
  tuning.previous_time, tuning.reason = baseline.time, "no trial was ok"
  for _, found in ipairs((is_native and native or clblast.tune)(session, product, current)) do
    local kernel = assert(session:explain(product, { kernel = found })).kernel
    local duel = session:duel(product, kernel, current)
    tuning.time = duel.time or baseline.time
    tuning.previous_time = duel.holder_time or baseline.time
    tuning.reason = baseline.reason or "nothing beat the current kernel beyond noise"
    if not duel.wins then break end
    local fault = session:find_fault(product, is_native and { kernel } or clblast.paths(kernel))
    tuning.reason = fault and ("%s failed %s"):format(kernel, fault)
    if not fault then
      local record = { backend = tuning.backend, kernel = kernel }
      tuning.kernel, tuning.record = kernel, store(session, product, kernel, record, duel.time)
      break
    end
    if session:is_overdue() then break end
  end
  tuning.searches = session.searches
  if #tuning.searches == 0 and session:is_spent() then
    tuning.reason = NO_TIME
    return
  end
  offer_as_default(session, product, tuning.kernel)
end

--- A short budget goes to the first few jobs, instead of being too little for any.
---@param session switchcl.GemmSession
---@param jobs [switchcl.Product, switchcl.GemmTuning][]
---@param due number?
---@param trials integer?
local function share_out(session, jobs, due, trials)
  local shortest = math.huge -- of the jobs so far
  for i, job in ipairs(jobs) do
    local began = core.now()
    local left = due and due - began
    if left and left <= (i > 1 and math.min(shortest, LEAST_SECONDS) / 2 or 0) then
      job[2].reason = NO_TIME
    else
      local turns = left and math.max(1, math.min(#jobs - i + 1, math.floor(left / LEAST_SECONDS)))
      session:allow(left and left / turns, trials and math.ceil(trials / #jobs))
      tune(session, job[1], job[2])
      shortest = math.min(shortest, core.now() - began)
    end
  end
end

---@param given switchcl.TuneGemmOptions
---@param default_device fun(): switchcl.Device
---@return switchcl.GemmTuning[]
return function(given, default_device)
  local common = options.read(given, TYPES, "tune_gemm", default_device)
  local backends = BACKENDS[given.backend or "auto"]
    or errors.raise("argument", "backend must be auto, native or clblast, not '%s'", given.backend)
  local products, budget, began = products_of(given, common.device), common.budget, core.now()
  local seconds = budget.seconds or not budget.trials and DEFAULT_SECONDS or nil
  run_probes(common.device, products[1].dtype)
  return compat.scope(function(keep)
    local session = keep(Session.new(common))
    local tunings, jobs, natives = {}, {}, 0
    for _, product in ipairs(products) do
      for _, backend in ipairs(backends) do
        local choice, message, kind = session:explain(product, { backend = backend })
        if kind and (#backends == 1 or backend == "native") then
          errors.raise(kind, "%s", message)
        end
        tunings[#tunings + 1] = { backend = backend, dtype = product.dtype, searches = {},
          shape = { product.m, product.n, product.k }, kernel = choice and choice.kernel,
          reason = message }
        if choice then -- the native ones go first, as most products use them
          natives = natives + (backend == "native" and 1 or 0)
          local place = backend == "native" and natives or #jobs + 1
          table.insert(jobs, place, { product, tunings[#tunings] })
        end
      end
    end
    share_out(session, jobs, seconds and began + seconds, budget.trials)
    for _, job in ipairs(jobs) do
      job[2].is_default = assert(session:explain(job[1], {})).kernel == job[2].kernel
    end
    return tunings
  end)
end
