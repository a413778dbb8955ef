-- What a profile adds to a small launch on PoCL, while it records and as it ends.
local rivals = require "spec.bench.rivals"

local SCRIPT = [[
local device = assert(cl.open { runtime = "pocl", isolate = %s })
local bump = assert(device:build "kernel void bump(global float *x) { *x += 1; }"):kernel "bump"
local x, count, looped = device:zeros(1), 10000
local function launches()
  local start = cl.now()
  for _ = 1, count do bump({ global = 1 }, x) end
  device:finish()
  looped = cl.now() - start
end
launches()
local start = cl.now()
%s(launches)
print((%s) / count)]]

return function()
  for _, isolate in ipairs { false, true } do
    local off, on, whole = rivals.medians(7, {
      rivals.script(SCRIPT:format(isolate, "pcall", "looped")),
      rivals.script(SCRIPT:format(isolate, "cl.profile", "looped")),
      rivals.script(SCRIPT:format(isolate, "cl.profile", "cl.now() - start")),
    })
    print(("launch %s, microseconds: %.1f; in a profile %.1f; with the making of its report %.1f")
      :format(isolate and "isolated" or "in process", 1e6 * off, 1e6 * on, 1e6 * whole))
  end
end
