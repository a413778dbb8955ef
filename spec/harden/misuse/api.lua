-- Every public function, with the kinds of its parameters. `uncalled` says why one is not also
-- called with good values.
local P = require "spec.harden.misuse.parameters"
local cl = require "switchcl"
local core = require "switchcl.core"
local shell = require "spec.support.shell"

local optional, options, kind = P.optional, P.options, P.kind
local api = {}

local folder = shell.folder()
local SOURCE = "kernel void k(global float *x, int n, float2 pair, local int *spare) {}"
local built = assert(P.dev:build(SOURCE))

local device, matrix, vector = P.device, P.array(), P.array { 2 }
local program = P.object(function(owner) return owner:build(SOURCE) end)
local kernel = P.object(function() return built:kernel "k" end)
local event = P.object(function(owner) return owner:time(owner.finish, owner) end)
local expression = P.object(function() return cl.elementwise "y = a * x" end)
local dtype, seed, timeout = optional(P.dtype), optional(P.integer, 1), optional(P.seconds)

local function describe() return cl.struct("Pair", "int n; float xy[2];") end
local Pair = describe()
local struct_type, struct_value = P.object(describe), P.object(function() return Pair {} end)
local struct_array = P.object(function(owner) return owner:structs(2, Pair) end)

for name, object in pairs { device = P.closable_device, array = matrix, program = program,
  kernel = kernel, event = event, expression = expression, struct_type = struct_type,
  struct_value = struct_value, struct_array = struct_array } do
  api[name .. ".close"] = { P.open_or_closed(object) }
end

-- ---- Runtimes and devices

local env = kind(nil, optional(kind(nil, P.other_than "table")), {
  { { "A=1" }, "number" }, { { A = {} }, "table" }, { { ["A=B"] = "1" }, "A=B" } })

for _, name in ipairs { "now", "store", "gemm_families", "device" } do api["cl." .. name] = {} end
api["cl.clear_cache"] = { uncalled = "other specs share the cache" }
api["cl.runtimes"] = { optional(options { remote = optional(P.text()), timeout = timeout,
  env = env }), uncalled = "slow" }

local opening = options { runtime = optional(P.text(), "oclgrind"), device = optional(P.count),
  remote = optional(P.text()), isolate = optional(P.boolean, false), timeout = timeout, env = env }
api["cl.open"] = { optional(P.without(opening, "string"), opening.good) }
api["cl.use"] = { device }
api["cl.wrap_queue"] = { P.with(P.handle, P.dev:handles().queue) }

api["device.finish"] = { device }
api["device.handles"] = { device }
api["device.output"] = { P.open_or_closed(device) }
api["device.verdict"] = { P.open_or_closed(device), P.text "misuse" }
api["device.set_verdict"] = { device, P.text "misuse", P.truth, optional(P.text()) }
api["device.time"] = { device, P.callback }
api["event.seconds"] = { event }
api["probes.run"] = { device, uncalled = "slow", optional(kind(nil, P.other_than "table", {
  { { "nonesuch" }, "nonesuch" }, { { kernel = true }, "list" } })) }

-- ---- Making arrays

local lent = P.dev:zeros(4)
local missing = { { folder .. "/missing/a.npy", "No such file" } }
P.dev:zeros(1):save(folder .. "/a.npy")

for _, name in ipairs { "empty", "zeros", "ones", "eye" } do
  api["device." .. name] = { device, P.shape, dtype }
end
api["device.full"] = { device, P.shape, P.without(P.scalar, "boolean"), dtype }
api["device.random"] = { device, P.shape, dtype, seed }
api["device.normal"] = { device, P.shape, dtype, seed,
  optional(options { fast = optional(P.boolean) }) }
api["device.integers"] = { device, P.shape, kind(1, P.scalar, { { 1.5, "1.5" }, { 9, "greater" } }),
  kind(6, P.scalar, { { 2 ^ 70, "out of range" } }), kind(nil, dtype, { { "f32", "f32" } }), seed }
api["device.permutation"] = { device, P.count, kind(nil, dtype, { { "f32", "f32" } }), seed }
api["device.linspace"] = { device, P.scalar, kind(2, P.scalar, { { math.huge, "finite" } }),
  P.count, dtype }
api["device.set_host_fill_limit"] = { device, P.with(P.count, 2 ^ 30) }
api["device.range"] = { device, P.number, kind(3, P.number, { { math.huge, "finite" },
  { 0 / 0, "finite" }, { math.maxinteger, "overflow" } }),
  kind(1, optional(P.without(P.number, "string")), { { 0, "cannot be 0" } }), dtype }
api["device.array"] = { device, kind({ 1 }, P.other_than "number table", P.NESTED), dtype }
api["device.from_bytes"] = { device, kind(("\0"):rep(16), P.string(), { { "short", "5" } }),
  P.shape, dtype }
api["device.wrap"] = { device, P.with(P.handle, (lent:handle())), P.shape, dtype, keeps = lent }
api["device.load"] = { device, kind(folder .. "/a.npy", P.text(), missing) }

local archive = kind(folder .. "/a.npz", P.text(), missing)
cl.save_arrays(archive.good, { a = lent })
api["cl.list_arrays"] = { archive }
api["device.load_arrays"] = { device, archive, optional(kind(nil, P.other_than "table", {
  { { 1 }, "number" }, { { "nonesuch" }, "nonesuch" } })) }
api["cl.save_arrays"] = { kind(folder .. "/b.safetensors", P.text(), { { "b", ".npz" } }),
  kind({ a = lent }, P.other_than "table", { { { lent }, "number" }, { { a = 1 }, "number" },
    { { ["a\0"] = lent }, "NUL" }, { { ["\255"] = lent }, "UTF-8" } }),
  optional(options { format = optional(P.choice()),
    compress = optional(kind(nil, P.boolean, { { true, "compressed" } })),
    metadata = optional(kind(nil, P.other_than "table", { { { a = 1 }, "number" } })) }) }

-- ---- Arrays

local index = kind(1, P.without(P.integer, "table"), {
  { 0, "outside" }, { 3, "outside" }, { math.mininteger, "outside" },
  { { 1, 2, 0 }, "cannot be 0" },
  { { 1, 9 }, "outside" }, { { 1, 1.5 }, "1.5" }, { { frist = 1 }, "key" }, { P.CYCLIC, "table" } })
local value = kind(1, P.other_than "number table string boolean", P.NESTED, { { "x", "bytes" } })
local NO_AXIS = { { 0, "axis 0" }, { 3, "axis 3" }, { math.mininteger, "no axis" } }

for _, name in ipairs { "to_table", "to_bytes", "handle", "__len" } do
  api["array." .. name] = { matrix }
end
api["array.to"] = { matrix, device }
api["array.save"] = { matrix, kind(folder .. "/b.npy", P.text(), missing) }
api["array.read_into"] = { matrix, kind(cl.memory(16), P.other_than "string", {
  { "text", "read-only" }, { cl.memory(5), "5" }, { cl.memory(16).pointer, "no length" } }) }
api["cl.memory"] = { kind(cl.memory(16), P.other_than "string number", { { 8, "not a pointer" } }),
  kind(8, P.count, { { 17, "do not fit" } }), kind(0, optional(P.count), { { 9, "do not fit" } }) }
api["memory.to_bytes"] = { kind(cl.memory(16), P.other_than "") }
api["array.assign"] = { matrix, value }
api["array.get"] = { matrix, index, index }
api["array.set"] = { matrix, index, value }
api["array.__newindex"] = { matrix, P.without(index, "table"), value }
api["array.view"] = { matrix, P.mentioning("a view needs", options { shape = P.with(P.shape, 2),
  strides = kind(1, P.integers(), { { math.maxinteger, "outside", "overflow" } }),
  offset = kind(0, optional(P.integer), { { math.maxinteger, "outside", "overflow" } }) }) }

-- ---- Computing

local operand = kind(P.value(P.array(0)), P.without(P.array(0), "number boolean"))
local second = kind(operand.good, P.without(P.second_array(0), "number boolean"),
  { { P.value(P.array(3)), "shape", "broadcast" } })
local TYPED = "most need types of their own"

-- The kinds of the operations' parameters, by what they take or else by their name.
local KINDS = {
  array = matrix, array_or_number = operand, output = P.array(0), flag = P.boolean, dtype = P.dtype,
  arrays = kind({ P.value(matrix) }, P.mentioning("list", P.other_than "table"), {
    { { 1 }, "number" },
    { { P.value(matrix), P.value(vector) }, "shape" }, { P.CYCLIC, "table" },
    { { P.value(matrix), [3] = P.value(matrix) }, "list", "nil" } }),
  ddof = kind(1, P.integer, { { -1, "negative" } }),
  new_axis = kind(1, P.integer, { { 0, "axis 0" }, { 4, "axis 4" } }), offset = P.integer,
  pairs = kind(1, P.integers(nil, P.without(P.count, "table")), { { { 1, 1, 1 }, "pairs" } }),
  shift = P.integers(1),
  repeats = P.integers(2, P.count), number = P.without(P.scalar, "boolean"),
  n = kind(nil, P.integers(), { { 0, "positive" }, { { 2, 2 }, "axes" }, { 2 ^ 40, "2^30" } }),
  word = kind(nil, P.text(), { { "nonesuch", "nonesuch" } }),
  axis = kind(1, P.integer, NO_AXIS),
  axes = kind(nil, P.integers(), NO_AXIS, P.FRACTIONAL, { { { 1, 1 }, "twice", "once" } }),
  shape = kind(4, P.integers(), { { { -3 }, "-3", "negative" },
    { { 2 ^ 40, 2 ^ 40 }, "overflow", "4 elements" }, { 5, "5" }, { { -1, -1 }, "-1" } }),
}

KINDS.k = kind(1, P.count, { { 3, "3" } })
KINDS.minlength = P.count
KINDS.norm = kind(nil, P.without(P.text(), "number"), { { "nonesuch", "nonesuch" } })

-- Operands that must be of some type or shape, by operation and position.
local indices = kind(P.second_array(nil, "i32").good, P.second_array(nil, "i32"),
  { { P.value(matrix), "integers" } })
local numbers = kind(1, P.without(P.second_array(2), "number boolean"))
local OPERANDS = {
  take = { matrix, indices }, take_along_axis = { matrix, indices },
  put = { matrix, indices, numbers }, searchsorted = { vector, numbers },
  histogram = { matrix, kind(2, numbers, { { 0, "whole" }, { 0 / 0, "whole" } }) },
  quantile = { matrix, kind(1, numbers, { { 2, "0 to 1" }, { 0 / 0, "0 to 1" } }) },
  bincount = { P.array(nil, "i32") },
}

local function kind_of(operation, position)
  local parameter, own = operation.parameters[position], OPERANDS[operation.name]
  if own and own[position] then return own[position] end
  if position == 2 and operation.name == "add" then return second end
  if position == 3 and operation.name == "roll" then -- where an axis may be repeated
    return optional(kind(nil, P.integers(), NO_AXIS))
  end
  if position > 1 and parameter.takes == "array" then return P.second_array() end
  local found = KINDS[parameter.takes] or KINDS[parameter.name]
  assert(found, "KINDS has nothing for the parameter " .. parameter.name)
  if parameter.given == "always" then return found end
  return optional(found, parameter.takes == "axis" and found.good or nil)
end

local function why_uncalled(operation)
  if operation.family == "elementwise" then return operation.name ~= "add" and TYPED or nil end
  if operation.family == "fourier" or operation.family == "linalg" then
    return "each builds kernels"
  end
  local folds = operation.family == "reduction" or operation.family == "scan"
    or operation.family == "softmax" or operation.family == "order"
  return folds and not operation.name:find "sum$" and operation.name ~= "dot"
    and "each builds a kernel" or nil
end

-- The types that may stand in the place of a table of options.
local BARE = { word = "string", norm = "string number" }

local function entry_for(operation)
  local parameters, keys, bare = operation.parameters, {}, ""
  local entry, has_table = { uncalled = why_uncalled(operation) },
    parameters[#parameters].given == "by_name"
  for i, parameter in ipairs(parameters) do
    if parameter.takes == "slices" then
      entry[i], entry[i + 1] = index, index
    elseif parameter.given == "always" or not has_table then
      entry[i] = kind_of(operation, i)
    else
      keys[parameter.name] = kind_of(operation, i)
      if parameter.given == "by_position" then bare = BARE[parameter.takes] or "number" end
    end
  end
  entry[#entry + 1] = has_table and optional(P.without(options(keys), bare)) or nil
  return entry
end

for _, operation in ipairs(core.operations()) do
  local name, entry = operation.name, entry_for(operation)
  api["array." .. name] = core.array.methods[name] and entry
  api["cl." .. name] = (core.functions[name] or operation.family == "linalg") and entry or nil
  api["cl.fft." .. name] = cl.fft[name] and entry
end
for name in ("add sub mul div idiv mod pow band bor bxor shl shr"):gmatch "%l+" do
  api["array.__" .. name] = { operand, operand, uncalled = TYPED }
end
api["array.__lt"] = { uncalled = "it always raises", { { operand.good, "a:lt(b)" } } }
api["array.__le"] = api["array.__lt"]
api["array.__unm"] = { operand }
api["array.__bnot"] = { operand, uncalled = TYPED }

api["cl.elementwise"] = { kind("x + 1", P.string(), { { "x +", "end" }, { "nope(x)", "nope" },
  { ("("):rep(1000) .. "x" .. (")"):rep(1000), "nest", "deep" },
  { (" "):rep(2 ^ 20), "at most" } }) }
api["cl.fuse"] = { kind(print, P.other_than "function") }
api["expression.__call"] = { expression, P.without(options {
  a = P.without(P.scalar, "boolean nil"), x = P.without(operand, "nil"),
  y = optional(P.without(P.array(0), "number boolean")) }, "nil number boolean") }

-- ---- Structs

local fields = kind({ n = 1 }, P.other_than "table", { { { nn = 1 }, "nn" },
  { { n = 1.5 }, "1.5" }, { { n = 1099511627776 }, "1099511627776" }, { { n = "1" }, "string" },
  { { xy = { 1 } }, "list of 2" }, { { xy = { P.CYCLIC, P.DEEP } }, "xy[1]" },
  { P.CYCLIC, "no field" } })
local place = kind(1, P.integer, { { 0, "0" }, { 4, "4" }, { math.mininteger, "-922" } })

api["cl.struct"] = { kind("T", P.text(), { { "a b", "a b" } }),
  kind("int x;", P.text(), { { "int x[-3];", "-" }, { "int x[1.5];", "." }, { "nope x;", "nope" },
    { "int x[4294967296][4294967296];", "large", "MiB", "at most" }, { "T self;", "itself" } }),
  struct_type }
api["struct_type.__call"] = { struct_type, optional(fields) }
api["struct_type.__eq"] = {} -- anything can be compared
api["struct_value.to_table"] = { struct_value }
api["struct_value.to_bytes"] = { struct_value }
api["device.structs"] = { device, kind(2, P.without(P.count, "table"), {
  { math.maxinteger, "cannot have 92" }, { { {}, [3] = {} }, "gap", "nil" }, { { 1 }, "values[1]" },
  { P.CYCLIC, "no field" }, { P.DEEP, "no field" } }), struct_type }
api["device.svm"] = { device, P.shape, dtype, uncalled = "Oclgrind has no SVM" }
api["array.address"] = { matrix }
for _, name in ipairs { "to_table", "bytes", "address", "__len" } do
  api["struct_array." .. name] = { struct_array }
end
api["struct_array.get"] = { struct_array, place }
api["struct_array.set"] = { struct_array, place, fields }
api["struct_array.slice"] = { struct_array, index }
api["struct_array.field"] = { struct_array, P.choice "n" }

-- ---- Linear algebra

local factor = optional(P.scalar)
local product = options { c = optional(P.second_array()), alpha = factor, beta = factor,
  dtype = dtype, backend = optional(P.choice()), math = optional(P.choice()),
  kernel = optional(P.choice()), conjugate_a = optional(P.boolean),
  conjugate_b = optional(P.boolean) }
api["cl.gemm"] = { matrix, kind(matrix.good, P.second_array(), { { P.value(P.array { 3, 2 }), "3" },
  { P.value(P.array(nil, "i32")), "i32" } }), optional(product) }
api["cl.explain_gemm"] = api["cl.gemm"]

local BLAS_OPTIONS = { alpha = factor, beta = factor, triangle = optional(P.choice(), "upper"),
  side = optional(P.choice()), diagonal = optional(P.choice()), conjugate = optional(P.boolean),
  backend = optional(P.choice()), math = optional(P.choice()) }
local NOT_DEFAULT = { alpha = 2, beta = 2, triangle = "upper", side = "right", diagonal = "unit",
  conjugate = true, math = "tf32" }

-- The operands (Matrix or Vector; in lower case if it may be left out), and the options. A routine
-- must refuse those of the others.
for name, signature in pairs {
  axpy = "VV alpha", scal = "V alpha", gemv = "MVv alpha beta conjugate",
  ger = "VVm alpha conjugate", symm = "MMm alpha beta triangle side math",
  hemm = "MMm alpha beta triangle side math", syrk = "Mm alpha beta triangle math",
  herk = "Mm alpha beta triangle conjugate math", trsv = "MV triangle diagonal conjugate",
  trmm = "MM alpha triangle diagonal side conjugate math",
  trsm = "MM alpha triangle diagonal side conjugate math",
} do
  local entry, keys = { uncalled = name ~= "axpy" and "each builds kernels" or nil }, {}
  for letter in signature:match "%a+":gmatch "." do
    local array = (#entry == 0 and P.array or P.second_array)(letter:find "[Vv]" and 2 or nil)
    entry[#entry + 1] = letter:find "%l" and optional(array, array.good) or array
  end
  for key, other in pairs(NOT_DEFAULT) do keys[key] = kind(nil, { { other, "no option" } }) end
  for key in (signature .. " backend"):gmatch " (%l+)" do keys[key] = BLAS_OPTIONS[key] end
  entry[#entry + 1] = optional(options(keys), options(keys).good)
  api["cl.blas." .. name] = entry
end

-- ---- Programs and kernels

local building = {
  timeout = timeout,
  name = optional(P.text()), options = kind(nil, optional(P.text()), { { "-D", "-D" } }),
  include = kind(nil, optional(kind(nil, P.other_than "string table")), {
    { { 1 }, "number" }, { P.CYCLIC, "table" }, { { folder = "x" }, "list" } }),
  defines = kind(nil, optional(kind(nil, P.other_than "table")), { { { "A" }, "number" },
    { { A = P.CYCLIC }, "table" }, { { A = P.DEEP }, "table" }, { { ["A B"] = 1 }, "A B" } }),
}
local events = kind(event.good, P.without(event, "table"), { { { 1 }, "number" } })
local sizes = kind(2, P.integers(nil, P.count), P.FRACTIONAL)
local launch = P.mentioning("needs a global", options { global = sizes,
  group = kind(nil, optional(sizes), { { 0, "at least 1" }, { { 1, 1 }, "dimensions" } }),
  offset = optional(sizes), event = P.truth, after = optional(events) })

api["device.build"] = { device, P.string(SOURCE), optional(options(building)) }
api["device.build_later"] = api["device.build"]
api["device.compile"] = api["device.build"]
local compiled = P.object(function(owner) return owner:compile(SOURCE) end)
api["device.link"] = { device, kind({ P.value(compiled) },
  P.mentioning("list", P.other_than "table"),
  { { {}, "no objects" }, { { 1 }, "number" }, { { built }, "compile" }, { P.CYCLIC, "table" },
    { { P.value(compiled), [3] = P.value(compiled) }, "nil" } }),
  optional(options { timeout = timeout, options = optional(P.choice()) }) }
api["program.binary"] = { program }
api["device.info"] = { device, P.choice "CL_DEVICE_NAME" }
api["kernel.info"] = { kernel, P.choice "CL_KERNEL_NUM_ARGS", kind(nil,
  optional(P.integers(nil, P.count)), { { 1, "no sizes" } }) }
api["program.kernel"] = { program, P.choice "k" }
api["cl.local_memory"] = { P.count }

local queue = P.object(function(owner) return owner:queue() end)
local transfer = P.object(function(owner) return owner:ones(2):read_later() end)
local pending_build = P.object(function(owner) return owner:build_later(SOURCE) end)
for name, object in pairs { queue = queue, transfer = transfer, pending_build = pending_build } do
  api[name .. ".close"] = { P.open_or_closed(object) }
end
api["device.queue"], api["device.mark"] = { device }, { device }
api["device.pinned"] = { device, P.count }
api["device.after"] = { device, events }
api["queue.run"], api["queue.finish"] = { queue, P.callback }, { queue }
api["event.wait"], api["pending_build.wait"] = { event }, { pending_build }
api["transfer.wait"], api["transfer.to_table"] = { transfer }, { transfer }
api["array.read_later"] = { matrix, optional(api["array.read_into"][2]) }
api["array.write_later"] = { matrix, kind(cl.memory(16), P.string(), { { "short", "5" } }) }

local profile = P.object(function() return (cl.profile(function() end)) end)
api["cl.profile"], api["profile.close"] = { P.callback }, { P.open_or_closed(profile) }
api["profile.save"] = { profile, kind(folder .. "/trace.json", P.text(), missing) }

api["kernel.__call"] = { kernel, launch,
  P.mentioning("expected an array", P.second_array()),
  P.mentioning("expected a number", kind(1, P.integer, { { 1099511627776, "1099511627776" } })),
  P.mentioning(" numbers, got", kind({ 1, 2 }, P.other_than "",
    { { { 1, 2, 3 } }, { { 1, "2" } }, { P.CYCLIC }, { P.DEEP } })),
  P.mentioning("local memory", kind(cl.local_memory(4), P.other_than "",
    { { { local_bytes = -1 } }, { { local_bytes = 1.5 } }, { cl.local_memory(2 ^ 60) } })) }

-- ---- Images and samplers

local image = P.object(function(owner) return owner:image { 2, 2 } end)
local sampler = P.object(function(owner) return owner:sampler() end)
local pixels = kind(matrix.good, P.second_array(), { { P.value(vector), "2x2" } })

api["device.image"] = { device,
  kind(matrix.good, P.without(P.second_array(), "number table"), P.shape),
  optional(options { kind = optional(P.choice()), order = optional(P.choice()),
    access = optional(P.choice()), normalized = optional(P.boolean),
    dtype = kind(nil, dtype, { { "u8", "cast" } }) }) }
api["image.assign"] = { image, pixels }
api["image.to_array"] = { image, optional(pixels) }
api["image.close"] = { P.open_or_closed(image) }
api["device.sampler"] = { device, optional(options { filter = optional(P.choice()),
  address = kind(nil, optional(P.choice()), { { "repeat", "normalized" } }),
  normalized = optional(P.boolean) }) }
api["sampler.close"] = { P.open_or_closed(sampler) }

-- ---- Tuning

local function plus(keys, more)
  for name, option in pairs(more) do keys[name] = option end
  return keys
end

local function table_of(good, cases) return kind(good, P.other_than "table", cases or {}) end

local budget = options { seconds = timeout, trials = optional(P.count) }
local searching = { device = optional(device, P.dev), timeout = timeout, seed = seed,
  budget = kind(nil, optional(P.without(budget, "number")), { { -3, "-3" } }),
  strategy = optional(P.choice()), journal = optional(P.text()), jobs = optional(P.count, 1),
  progress = optional(kind(nil, P.other_than "boolean function")) }

local table_or_function = optional(kind(nil, P.other_than "table function"))
local limit = kind(0, optional(P.number), { { -3, "at least" }, { 0 / 0, "at least" } })

-- What only dev:build can judge becomes the reason of each trial.
local tuning = options(plus({
  name = optional(P.string()), options = optional(P.string()),
  include = optional(kind(nil, P.other_than "string table")),
  defines = optional(table_of(nil, { { { A = P.CYCLIC }, "table" }, { { A = P.DEEP }, "table" } })),
  source = P.string "kernel void k(global float *x) {}", kernel = P.string "k",
  params = table_of({ N = { 1 } }, { { {}, "parameters" }, { { N = 1 }, "list" },
    { { N = P.CYCLIC }, "table" }, { { N = P.DEEP }, "table" }, { { ["N M"] = { 1 } }, "N M" } }),
  where = optional(P.callback),
  args = kind({ P.value(matrix) }, P.other_than "table function"),
  launch = kind({ global = 1 }, P.other_than "table function"),
  expect = optional(kind(nil, P.other_than "table function", { { { P.CYCLIC }, "cyclic" },
    { { P.DEEP }, "deep" }, { { { { 1, 2 }, { 3 } } }, "ragged" }, { { [9] = 1 }, "9" } })),
  reference = optional(options { source = optional(P.string()), kernel = optional(P.string()),
    params = optional(table_of()), launch = table_or_function, args = table_or_function }),
  tolerance = optional(options { relative = limit, absolute = limit, total = limit }),
  check_at = optional(table_of(nil, { { { 1 }, "check_at[1]" }, { { args = {} }, "list" } })),
  start = optional(table_of(nil, { { { { N = 2 } }, "start[1]" } })),
}, searching))
api["cl.tune"] = { tuning }
local result = kind(cl.tune(P.value(tuning)))
api["tuning.report"] = { result, P.choice "csv" }
api["tuning.save"] = { result, kind(folder .. "/report.csv", P.string(), { { "a.doc", ".csv" },
  { folder .. "/missing/a.csv", "No such file" }, { folder .. "/a\0.csv", "NUL" } }) }
api["cl.tune_gemm"] = { uncalled = "slow", optional(options(plus({
  dtype = dtype, out = dtype, math = optional(P.choice()), backend = optional(P.choice()),
  batch = optional(P.count), shape = optional(table_of(nil, { { { 8, 8 }, "m, n, k" },
    { { 8, -3, 8 }, "-3" }, { { 8, 8, 1.5 }, "1.5" }, { { 2 ^ 62, 8, 8 }, "whole number" } })),
}, searching))) }

-- The methods of the default device.
for name in pairs(cl) do
  local method = api["device." .. name]
  if method and not api["cl." .. name] then
    api["cl." .. name] = { uncalled = method.uncalled, table.unpack(method, 2) }
  end
end

return api
