--- A product as the subject of a search. A configuration is a switchcl.GemmPlan.
local accuracy = require "switchcl.accuracy"
local check = require "switchcl.tune.check"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local operands = require "switchcl.tune.gemm.operands"

--- Inputs are positive, so that an element's error is bounded by a share of the element itself.
--- Where CLBlast may keep the sums in f16, they are -1, 0 or 1 instead, which it adds exactly.
---@param device switchcl.Device
---@param product switchcl.Product
---@param shape integer[]
---@param seed integer
---@return switchcl.Array
local function make_input(device, product, shape, seed)
  if product.out == "f16" and device.fp16 then
    return device:integers(shape, -1, 1, "i8", seed):cast(product.dtype)
  end
  return device:random(shape, product.dtype, seed)
end

--- The right answer is today's native kernel's, which the host checks at some elements.
---@param product switchcl.Product
---@param a switchcl.Array
---@param b switchcl.Array
---@param c switchcl.Array
---@param reset fun()
---@return fun(c: switchcl.Array): string?
local function make_test(product, a, b, c, reset)
  core.gemm(a, b, { c = c, backend = "native", math = product.math })
  local worst = accuracy.worst_error(a, b, c, product.math)
  if worst > 1 or worst ~= worst then
    errors.raise("device", "GEMM is wrong before any tuning, so nothing can be checked against it; "
      .. "run `switchcl doctor`")
  end
  if product.scaled then
    reset()
    core.gemm(a, b, operands.options(product, c, nil, "native"))
  end
  local bound = 2 * accuracy.bound(product.k, product.dtype, product.out, product.math)
  local relative = product.dtype:find "^c" and 2 * bound or bound
  return check.against(product.out, c:to_bytes(), { relative = relative, absolute = bound })
end

---@param product switchcl.Product
---@return switchcl.Subject
return function(product)
  local test
  return {
    load = function(device)
      local a = make_input(device, product, operands.shape(product, product.m, product.k), 1)
      local b = make_input(device, product, operands.shape(product, product.k, product.n), 2)
      local c = device:empty(operands.shape(product, product.m, product.n), product.out)
      local before = product.scaled and device:random(c.shape, product.out, 3) or 0 / 0
      local function reset() c:assign(before) end
      test = test or make_test(product, a, b, c, reset)
      return function(plan)
        local left = plan.flip_a and a:t():copy():t() or a
        local right = plan.flip_b and b:t():copy():t() or b
        local options = operands.options(product, c, plan.kernel)
        return {
          reset = reset,
          launch = function() core.gemm(left, right, options) end,
          check = function() return test(c) end,
        }
      end
    end,
  }
end
