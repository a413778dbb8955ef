-- luacheck: allow defined top, ignore 131
cl = require "switchcl"
dev = cl.device()
source = [[
  kernel void saxpy(global float *y, global const float *x, float a) {
    for (int i = 0; i < UNROLL; i++) y[get_global_id(0) * UNROLL + i] += a * x[0];
  } ]]
m, n, k = 8, 256, 8
x, y, right_y = cl.ones(n), cl.ones(n), cl.full(n, 3)
a, b = cl.ones { m, k }, cl.ones { k, n }

-- The sample's budget is two minutes.
local tune_gemm = cl.tune_gemm
function cl.tune_gemm(options)
  options.budget, options.backend, options.shape = { trials = 1 }, "native", { m, m, k }
  return tune_gemm(options)
end
