-- The sample of GEMM has a budget of two minutes, so it gets a small shape and stops at its first
-- trial.
local cl = require "switchcl"
local tune_gemm = cl.tune_gemm
function cl.tune_gemm(options)
  local enough = {}
  options.shape = { 8, 8, 8 }
  function options.progress() error(enough) end
  local _, why = pcall(tune_gemm, options)
  assert(why == enough, why)
  return {}
end
