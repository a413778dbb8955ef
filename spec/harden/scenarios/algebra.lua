-- Matrix products, BLAS and the solvers.
local cl = require "switchcl"
local common = require "spec.harden.scenarios.common"

local scenario, matrix = common.scenario, common.matrix
local refusal = common.refusal
local LONG = common.LONG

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


scenario("multiplying complex numbers, in slices of k", function(device)
  local a, wide = matrix(device, "c64"), device:ones { 2, 64 }
  return function()
    local sliced = cl.gemm(wide, wide:t(), { kernel = "gpu BM=16 BN=32 BK=4 TM=4 TN=4 SPLIT=2" })
    return { (a * a):to_table(), sliced:to_table() }
  end
end, LONG)

scenario("solving by LU", function(device)
  local a = matrix(device)
  return function() return { cl.linalg.solve(a, a):to_table(), cl.linalg.det(a) } end
end, LONG)

scenario("factoring by Cholesky and QR", function(device)
  local a, indefinite = device:array { { 4, 2 }, { 2, 10 } }, device:ones { 2, 2 }
  return function()
    return { cl.linalg.cholesky(a):to_table(), cl.linalg.qr(a, { mode = "r" }):to_table(),
      refusal("positive definite", cl.linalg.cholesky, indefinite) }
  end
end, LONG)

scenario("decomposing with LAPACK", function(device)
  local a = matrix(device)
  return function() return { cl.linalg.eigh(a):to_table(), cl.linalg.cond(a) } end
end, LONG)
