-- make bench BENCH="NAME ARGUMENT...": runs one benchmark of this folder, or all.
local NAMES = { "gemm", "shapes", "split", "blas", "solvers", "arrays", "cold_start", "launch",
  "isolation", "transfers", "forwarding", "octave", "fourier", "fusion", "growth", "indexing",
  "making", "octave_examples", "profiling" }

-- `tiles` only feeds a fit, so it runs only by name.
local chosen = table.remove(arg, 1)
for _, name in ipairs(chosen and { chosen } or NAMES) do
  require("spec.bench." .. name)(arg)
end
