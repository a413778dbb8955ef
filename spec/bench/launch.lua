-- A stream of small launches on PoCL: from C, from Lua and LuaJIT in both modes, and from
-- PyOpenCL. BENCH="launch RUNTIME" times reading one number from a GPU instead, beside PyTorch.
local rivals = require "spec.bench.rivals"
local shell = require "spec.support.shell"

local COUNT = 30000
local SOURCE = "kernel void saxpy(global float *y, global const float *x, float a) "
  .. "{ y[get_global_id(0)] += a * x[get_global_id(0)]; }"

local LUA = [[
local device = assert(cl.open { runtime = "pocl", isolate = %s })
local saxpy = assert(device:build(%q)):kernel "saxpy"
local y, x, count, seconds = device:zeros(64), device:zeros(64), %d
for _ = 1, 2 do
  local start = cl.now()
  for _ = 1, count do saxpy({ global = { 64 }, group = { 64 } }, y, x, 2.0) end
  device:finish()
  seconds = cl.now() - start
end
print(seconds / count)]]

local PYTHON = [[
import sys, time, numpy, pyopencl as cl
platform = next(p for p in cl.get_platforms() if "Portable" in p.name)
context = cl.Context(platform.get_devices()[:1])
queue = cl.CommandQueue(context)
saxpy, count, a = cl.Program(context, sys.argv[1]).build().saxpy, int(sys.argv[2]), numpy.float32(2)
y, x = (cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numpy.zeros(64, "f")) for _ in "yx")
saxpy.set_scalar_arg_dtypes([None, None, numpy.float32])
for _ in range(2):
    start = time.perf_counter()
    for _ in range(count): saxpy(queue, (64,), (64,), y, x, a)
    queue.finish()
    seconds = time.perf_counter() - start
print(seconds / count)]]

local function command(line)
  return function() return rivals.figure(shell.run(("%s %s %d"):format(line, shell.quote(SOURCE),
    COUNT))) end
end

-- Each script prints the median microseconds of these, in this order.
local READS = { "an element", "a sum of 1,024", "an element of a + 1" }

local LUA_READS = [[
local a = assert(cl.open { runtime = %q, isolate = %s }):zeros(1024)
for _, read in ipairs { function() return a[1] end, function() return a:sum() end,
  function() return (a + 1)[1] end } do
  local samples = {}
  for i = 1, 9 do
    local start = cl.now()
    for _ = 1, 1000 do read() end
    samples[i] = 1e3 * (cl.now() - start)
  end
  print(require("switchcl.timing").median(samples))
end]]

local TORCH_READS = [[
import statistics, timeit, torch
a = torch.zeros(1024, device="cuda")
for read in lambda: a[0].item(), lambda: a.sum().item(), lambda: (a + 1)[0].item():
    print(1e3 * statistics.median(timeit.repeat(read, number=1000, repeat=9)))]]

local function figures(output, status)
  local found = {}
  if status ~= 0 then print("it failed: " .. output:match "[^\n]*\n?$") end
  for line in output:gmatch "[^\n]+" do found[#found + 1] = tonumber(line) end
  return status == 0 and found or {}
end

local function reads(runtime)
  local isolated = figures(shell.lua(LUA_READS:format(runtime, "true")))
  local direct = figures(shell.lua(LUA_READS:format(runtime, "false")))
  local torch = figures(shell.run("python3 -c " .. shell.quote(TORCH_READS)))
  for i, name in ipairs(READS) do
    print(("%s, microseconds: isolated %.1f; in process %.1f"):format(name, isolated[i], direct[i]))
    if torch[i] then
      print(("  PyTorch %.1f; isolated is %.2f of its speed"):format(torch[i],
        torch[i] / isolated[i]))
    end
  end
end

return function(arguments)
  if arguments[1] then return reads(arguments[1]) end
  local function from(lua, isolate)
    return rivals.script(LUA:format(isolate, SOURCE, COUNT), function()
      return { SWITCHCL_LUA = lua }
    end)
  end
  local c, direct, isolated, jit_direct, jit_isolated, python = rivals.medians(7, {
    command(shell.quote(shell.build .. "/spec/bare_launches") .. " pocl"),
    from("lua5.4", false), from("lua5.4", true), from("luajit", false), from("luajit", true),
    command("/usr/bin/python3 -c " .. shell.quote(PYTHON)),
  })
  print(("launch, microseconds: C %.2f; PyOpenCL %.2f"):format(1e6 * c, 1e6 * python))
  print(("  Lua in process %.2f (%.2fx C)"):format(1e6 * direct, direct / c))
  print(("  Lua isolated %.2f (%.2fx PyOpenCL)"):format(1e6 * isolated, isolated / python))
  print(("  LuaJIT in process %.2f (%.2fx Lua)"):format(1e6 * jit_direct, jit_direct / direct))
  print(("  LuaJIT isolated %.2f (%.2fx Lua)"):format(1e6 * jit_isolated, jit_isolated / isolated))
end
