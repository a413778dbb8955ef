--- Runs the commonest operations once, so that their kernels are in the program cache.
local cl = require "switchcl"

local UNARY = { "neg", "abs", "sqrt", "exp", "log", "sin", "cos", "tanh" }
local BINARY = { "add", "sub", "mul", "div", "pow", "minimum", "maximum", "lt", "gt", "eq" }
local BROADCAST = { "add", "sub", "mul", "div" }
local REDUCTIONS = { "sum", "mean", "norm", "min", "max", "argmax" }

--- A kernel depends on types and strides, and only a little on sizes. Nothing is read back before
--- the end, so that all of them compile together.
---@param device switchcl.Device
---@param dtype string
local function queue_kernels(device, dtype)
  local simulated = device.type == "simulator"
  local small = device:zeros(simulated and { 8, 8 } or { 48, 48 }, dtype)
  local large = simulated and small or device:zeros({ 1024, 1024 }, dtype)
  local row, column, flat = small[1], small:sum { axis = 2, keep = true }, large:reshape { -1 }
  for _, name in ipairs(UNARY) do cl[name](small) end
  for _, name in ipairs(BINARY) do
    cl[name](small, small)
    cl[name](small, 2)
  end
  for _, name in ipairs(BROADCAST) do
    cl[name](2, small)
    cl[name](small, row)
    cl[name](small, column)
  end
  for _, name in ipairs(REDUCTIONS) do
    for axis = 1, 2 do cl[name](small, axis) end
    flat[name](flat, 1)
  end
  small:dot(small, { 1, 2 })
  small:softmax(-1)
  small:t():copy()
  for _, a in ipairs { small, large } do
    for _, pair in ipairs { { a, a }, { a, a:t() }, { a:t(), a }, { a, a[1] } } do
      (pair[1] * pair[2]):close()
    end
  end
  device:random(large.shape, dtype, 1):close()
  device:normal(large.shape, dtype, 1):close()
end

---@param device switchcl.Device
---@param dtypes string[]
return function(device, dtypes)
  for _, dtype in ipairs(dtypes) do queue_kernels(device, dtype) end
  device:finish()
end
