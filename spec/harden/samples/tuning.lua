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

-- The sample's budget is two minutes, so it is stopped at its first trial.
local tune_gemm = cl.tune_gemm
function cl.tune_gemm(options)
  local enough = {}
  options.shape = { m, m, k }
  function options.progress() error(enough) end
  local _, why = pcall(tune_gemm, options)
  assert(why == enough, why)
end
