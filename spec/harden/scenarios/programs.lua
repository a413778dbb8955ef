-- Programs and kernels.
local cl = require "switchcl"
local common = require "spec.harden.scenarios.common"
local errors = require "switchcl.errors"
local shell = require "spec.support.shell"
local spirv = require "spec.program.spirv"

local scenario, matrix, scoped = common.scenario, common.matrix, common.scoped
local build, refusal, folder = common.build, common.refusal, common.folder
local IN_PROCESS = common.IN_PROCESS

local SOURCE = [[
  typedef struct { int a, b; } pair;
  kernel void add(global int *x, local int *spare, int2 by, pair more) {
    x[get_global_id(0)] += by.x + more.b;
  } ]]

local function launch(kernel, x, event)
  return kernel({ global = 4, group = 2, event = event }, x, cl.local_memory(8), { 1, 2 },
    ("ii"):pack(3, 4))
end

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

scenario("compiling and linking new source", function(device)
  return function()
    serial = serial + 1
    local objects = { errors.check(device:compile(("int one(void) { return %d; }"):format(serial))),
      errors.check(device:compile "int one(void); kernel void k(global int *x) { one(); }") }
    return errors.check(device:link(objects)).kernels
  end
end, { place = "isolated", slow = true })

-- A compiler takes its shortcuts only in the library that it knows.
scenario("building new source on PoCL itself", function(device)
  return function()
    serial = serial + 1
    local source = "kernel void k(global float *x) { *x = sqrt(%d.0f); }"
    return build(device, source:format(serial)).kernels
  end
end, { runtime = "pocl", unwrapped = true, place = "isolated", slow = true, long = true })

-- Its signatures are read before the driver is asked.
scenario("reading SPIR-V", function(device)
  local module = spirv.module()
  return function() return refusal("does not take SPIR-V", build, device, module) end
end, IN_PROCESS)

scenario("checking how a kernel uses an image", function(device)
  local image = device:image(matrix(device))
  local program = build(device, "kernel void k(write_only image2d_t a) { write_imagei(a, 0, 1); }")
  return function() return refusal("as signed", program:kernel "k", { global = 1 }, image) end
end, { slow = true })

scenario("reporting a compiler's crash", function(device)
  local source = shell.read "spec/support/cases/compiler_abort.cl"
  return function() return refusal("SIGABRT", build, device, source) end
end, { place = "isolated", slow = true, long = true, new_devices = true })
