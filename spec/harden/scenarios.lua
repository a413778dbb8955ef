-- Short uses of the public API, for sweep.lua. Each `prepare(device, opening)` returns the action
-- whose calls are to fail, and that returns something which shows whether it worked.
--
-- `opening` holds the options that opened the device. A scenario may have a `place` ("isolated" or
-- "in process"), a `runtime` other than Oclgrind, and be `slow`, which leaves it to a thorough run.
local cl = require "switchcl"
local core = require "switchcl.core"
local compat = require "switchcl.compat"
local errors = require "switchcl.errors"
local records = require "switchcl.tune.records"
local shell = require "spec.support.shell"

local scenarios = {}
local function scenario(name, prepare, traits)
  scenarios[#scenarios + 1] = setmetatable({ name = name, prepare = prepare }, { __index = traits })
end
local ISOLATED, IN_PROCESS = { place = "isolated" }, { place = "in process" }

local folder = shell.folder()
local SOURCE = [[
  typedef struct { int a, b; } pair;
  kernel void add(global int *x, local int *spare, int2 by, pair more) {
    x[get_global_id(0)] += by.x + more.b;
  } ]]

local function build(device, source, options)
  return errors.check(device:build(source, options))
end

local function launch(kernel, x, event)
  return kernel({ global = 4, group = 2, event = event }, x, cl.local_memory(8), { 1, 2 },
    ("ii"):pack(3, 4))
end

local function matrix(device, dtype)
  return device:array({ { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 10 } }, dtype)
end

-- ---- Runtimes and devices

-- Without the name: when one of a driver's platforms fails, the next one's device is right too.
local function facts(device)
  return { device.driver, device.platform, device.type, device.max_allocation,
    device.global_memory, device.local_memory, device.max_group_size, device.fp64 }
end

-- Each run starts a worker, which loads the mock driver in a tenth of the time.
local MOCK = { INJECT_WRAPS = shell.build .. "/spec/libmock.so" }

local function scoped(body)
  return function() return compat.scope(body) end
end

local function open(options)
  return scoped(function(keep)
    local device = keep(errors.check(cl.open(options)))
    device:finish()
    return { facts(device), #tostring(device) > 0, device.env }
  end)
end

scenario("opening a device", function(_, opening) return open(opening) end, IN_PROCESS)
scenario("opening the best device", function() return open { env = MOCK } end, ISOLATED)

scenario("listing runtimes", function()
  return function()
    local found = cl.runtimes({ env = MOCK })[1]
    if not found.ok then errors.raise("runtime", "%s", found.reason) end
    return { found.name, facts(found.devices[1]) }
  end
end, ISOLATED)

-- No runtime here is PoCL, so nothing is connected to.
scenario("looking for a server's client", function(_, opening)
  return function()
    local _, message = cl.open { remote = "a:1", runtime = opening.runtime, env = MOCK }
    if not message:find "it is not PoCL" then error(message, 0) end
    return cl.runtimes({ remote = "a:1" })[1].name
  end
end, ISOLATED)

-- ---- Programs and kernels

scenario("building cached source", function(device)
  build(device, "kernel void k(global int *x, float by) {}")
  return function()
    local program = build(device, "kernel void k(global int *x, float by) {}")
    return { program.kernels, program.log, tostring(program), tostring(program:kernel "k") }
  end
end)

local serial = 0
shell.write(folder .. "/include/real.h", "#pragma once\n#define REAL float\n")

scenario("building new source", function(device)
  return function()
    serial = serial + 1
    local program = build(device, '#include "real.h"\nkernel void k(global REAL *x) { *x == 1; }', {
      name = "new.cl", defines = { SERIAL = folder .. serial, GAIN = 2.5 },
      include = { folder .. "/include" }, options = "-cl-mad-enable -D FAST" })
    return { program.log, program:kernel("k").signature }
  end
end)

scenario("building in the background", function(device)
  build(device, SOURCE)
  return scoped(function(keep)
    return keep(errors.check(keep(device:build_later(SOURCE)):wait())).kernels
  end)
end)

scenario("building bad source", function(device)
  return function()
    local _, message, kind = device:build "kernel void k() { nope; }"
    if kind ~= "build" then error(message, 0) end
    return kind
  end
end)

scenario("launching and timing", function(device)
  local program = build(device, SOURCE)
  return function()
    local kernel, x = program:kernel "add", device:zeros(4, "i32")
    launch(kernel, x)
    local one = launch(kernel, x, true)
    local two = device:time(function() launch(kernel, x) launch(kernel, x) end)
    return { one:seconds() >= 0, two:seconds() >= 0, x:to_table() }
  end
end)

scenario("linking and loading a binary", function(device)
  local library = errors.check(device:compile "int one(void) { return 1; }")
  local main = errors.check(device:compile "int one(void); kernel void k(global int *x) { one(); }")
  return function()
    local linked = errors.check(device:link({ main, library }, { options = "-cl-no-signed-zeros" }))
    return build(device, linked:binary()):kernel("k").signature
  end
end, IN_PROCESS)

scenario("passing images and sub-buffers", function(device)
  local kernel = build(device, [[kernel void k(image2d_t a, sampler_t s, global float4 *out) {
    *out = read_imagef(a, s, (int2)1); }]]):kernel "k"
  return function()
    local image, out = device:image(matrix(device)), device:zeros { 2, 32 }
    kernel({ global = 1 }, image, device:sampler(), out[2])
    return { out:get(2, 1), image:to_array():to_table(), tostring(image) }
  end
end, IN_PROCESS)

scenario("reading properties", function(device)
  return function() return { device:info "CL_DEVICE_TYPE", device:info "CL_PLATFORM_NAME" } end
end, IN_PROCESS)

-- ---- Arrays

scenario("making arrays", function(device)
  return function()
    return { matrix(device):to_table(), device:zeros(3, "c64"):to_table(),
      device:from_bytes("abcd", { 2, 2 }, "u8"):to_bytes(), device:random(4, "f32", 1):to_table(),
      device:empty(2 ^ 14):assign(2):view({ shape = 2, strides = 9 }):to_table() }
  end
end)

scenario("copying and printing", function(device)
  local a = matrix(device)
  return function()
    local copy = a:t():copy()
    copy:assign(copy:t())
    copy:view({ shape = 2, strides = 4 }):assign(("ff"):pack(11, 12))
    return { tostring(copy), copy.shape, copy:t():to_table() }
  end
end)

scenario("using a second queue, and transfers that end later", function(device)
  return scoped(function(keep)
    local queue, a = keep(device:queue()), device:empty(4, "u8")
    device:after(keep(queue:run(a.write_later, a, "abcd")))
    local read = keep(a:copy():read_later())
    queue:run(device.mark, device):wait()
    return { type(read.done), read:to_table() }
  end)
end)

scenario("pinning memory", function(device)
  local a = device:from_bytes("abcd", 4, "u8")
  return function() return a:read_into(device:pinned(4)):to_bytes() end
end)

scenario("moving between devices", function(device, opening)
  local a, other = matrix(device), errors.check(cl.open(opening))
  return function() return a:to(other):t():to(device):to_table() end
end, IN_PROCESS)

scenario("sharing handles", function(device)
  local a = matrix(device)
  return scoped(function(keep)
    local guest = keep(errors.check(cl.wrap_queue(device:handles().queue)))
    return guest:wrap(a:handle(), 4):to_table()
  end)
end, IN_PROCESS)

-- ---- Computing. Every kernel is built anew for each set of types, so these keep to few.

scenario("filling", function(device)
  return function()
    return { device:eye(2):to_table(), device:range(1, 3, "f32"):to_table(),
      device:normal(2, "f32", 1):to_table(), device:full(2, 7):to_table() }
  end
end)

scenario("changing shapes", function(device)
  local a = matrix(device)
  return function()
    local joined = cl.concatenate({ a, a:transpose():slice({}, { 3, 1, -2 }) }, 2)
    joined[2] = { 0, 1, 2, 3, 4 }
    return { joined:t():reshape(-1):to_table(), joined:get(3, 3) }
  end
end)

scenario("indexing by arrays and sorting", function(device)
  local a, indices = matrix(device), device:array({ 3, 1, 3 }, "i32")
  return function()
    local b = a:copy():put(indices, a, { axis = 1, add = true })
    return { b:to_table(), b[indices]:topk(3):to_table() }
  end
end, { slow = true })

scenario("applying functions", function(device)
  local a = matrix(device)
  return function()
    local b = a + 1
    b:add(b:t(), { out = b }) -- in place, so a call that ran twice would show
    return b:cast "i32":to_table()
  end
end)

scenario("running an expression", function(device)
  local x = matrix(device)
  return function()
    local step = cl.elementwise "local t = a * x; y = y + t; z = t > 4 and x < 9"
    local y, z = step { a = 2, x = x, y = x:copy() }
    return { step.variables, y:to_table(), z:to_table(), step:close() }
  end
end)

scenario("writing outputs that overlap", function(device)
  local step = cl.elementwise "x = x + 1; y = y + 10"
  return function()
    local all = device:array { 1, 2, 3, 4 }
    step { x = all:slice { 1, 3 }, y = all:slice { 2, 4 } }
    return all:to_table()
  end
end)

scenario("reducing", function(device)
  local a = matrix(device)
  return function() return { a:sum(), a:cumsum(2):to_table() } end
end)

scenario("reducing inside an expression", function(device)
  local a = matrix(device)
  return function() return { a:var(2):to_table(), a:slice { 1, 0 }:var(1).shape } end
end)

scenario("reducing in several passes", function(device)
  local tall, long = device:ones { 65, 32 }, device:ones(1025)
  return function() return { tall:sum(1)[1], long:cumsum()[-1] } end
end, { slow = true })

scenario("planning an FFT", function(device)
  local batch = 1 -- each needs a new plan, but no new kernel
  return function()
    batch = batch + 1
    return device:ones({ batch, 2, 2 }, "c64"):fft({ axes = 2 }):get(1, 1, 1)
  end
end, { slow = true })

scenario("convolving", function(device)
  local a = matrix(device)
  return function() return a:convolve(a:t()):to_table() end
end, { slow = true })

-- ---- Structs

local Pair = cl.struct("Pair", "int a, b;")

scenario("describing structs", function()
  return function()
    local Outer = cl.struct("Outer", "Pair pairs[2]; float3 v; global Outer *next;", Pair)
    return { Outer.source, Outer.fields, Outer { pairs = { Pair { a = 1 }, {} } }:to_table() }
  end
end, IN_PROCESS)

scenario("using host memory", function(device)
  return function()
    local memory = cl.memory(36)
    matrix(device):read_into(cl.memory(memory.pointer, 36))
    return device:from_bytes(cl.memory(memory, 8, 4), 2):to_table()
  end
end)

scenario("passing structs", function(device)
  return function()
    local program = build(device, Pair.source .. [[
      kernel void k(global Pair *all, Pair more) { all[get_global_id(0)].b += more.a; } ]])
    local all = device:structs({ { a = 1 }, { a = 2 } }, Pair):set(2, { b = 5 })
    program:kernel "k"({ global = 2 }, all, Pair { a = 3 })
    return { all:slice(2):to_table(), all:get(1), all:field "b":to_table() }
  end
end)

local Node = cl.struct("Node", "global int *value; global Node *next;")

local function ring(device)
  local first = device:structs(1, Node)
  local second = device:structs({ { value = device:svm(1, "i32"):assign(7), next = first } }, Node)
  return first:set(1, { next = second })
end

scenario("linking structs", function(device)
  return function()
    local value = ring(device):get(1).next:get(1).value:to_table()
    collectgarbage()
    device:finish()
    return value
  end
end, { runtime = "pocl" })

scenario("following pointers in a kernel", function(device)
  local kernel = build(device, Node.source .. [[
    kernel void k(global Node *node) { ++*node->next->value; } ]]):kernel "k"
  return function()
    local first = ring(device)
    kernel({ global = 1 }, first)
    return first:get(1).next:get(1).value:to_table()
  end
end, { runtime = "pocl", slow = true })

-- ---- Linear algebra

scenario("multiplying", function(device)
  local a = matrix(device)
  return function()
    local c = a * a:t()
    return cl.gemm(c, a, { c = c, alpha = 2, beta = 1 }):to_table()
  end
end)

scenario("multiplying with CLBlast", function(device)
  local a = matrix(device)
  return function() return cl.gemm(a, a, { backend = "clblast" }):to_table() end
end)

scenario("calling BLAS on CLBlast", function(device)
  local a, x = matrix(device), device:array { 1, 2, 3 }
  return function()
    local y = cl.blas.gemv(a:slice { 3, 1, -1 }, x, { backend = "clblast" })
    return cl.blas.axpy(x, y:slice { 3, 1, -1 }, { alpha = 2, backend = "clblast" }):to_table()
  end
end)

scenario("calling BLAS", function(device)
  local a, lower = matrix(device), { triangle = "lower" }
  return function()
    local c = cl.blas.syrk(a, lower)
    cl.blas.trsm(a, cl.blas.symm(c, a, c, lower), lower)
    return cl.blas.scal(c[3], { alpha = 2 }):to_table()
  end
end, { slow = true })

scenario("filling from a rule, and rearranging", function(device)
  return function()
    device:set_host_fill_limit(8)
    local noise, order = device:normal(9, "f32", 1), device:permutation(4, "i32", 1)
    local rows = cl.stack { order, order }:pad { { 0, 1 }, { 0, 0 } }
    return { noise:to_table(), rows:roll(1):to_table() }
  end
end, IN_PROCESS)

-- ---- What is stored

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

-- Those that suit the place, and the runtime that the failing driver wraps.
return function(place, runtime)
  local chosen = {}
  for _, one in ipairs(scenarios) do
    local suits = (one.place or place) == place and (one.runtime or "oclgrind") == runtime
    if suits and (not one.slow or os.getenv "SWITCHCL_THOROUGH" == "1") then
      chosen[#chosen + 1] = one
    end
  end
  return chosen
end
