-- luacheck: allow defined top, ignore 131
cl = require "switchcl"
source = [[
  kernel void saxpy(global float *y, global const float *x, float a) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
  } ]]
n = 64
assert(os.execute "mkdir 'my headers'")

-- The first sample opens the device that the others use.
local device = cl.device()
function cl.open() return device end
x, y, b = cl.ones(n), cl.ones(n), cl.ones { 2, 2 }
