--- A product as the subject of a search. A configuration is a switchcl.GemmPlan.
local accuracy = require "switchcl.accuracy"
local check = require "switchcl.tune.check"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local operands = require "switchcl.tune.gemm.operands"

--- The right answer is today's native kernel's, which the host checks at some elements. The inputs
--- are positive, so an element's error is bounded by a share of the element itself.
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
      local a = device:random(operands.shape(product, product.m, product.k), product.dtype, 1)
      local b = device:random(operands.shape(product, product.k, product.n), product.dtype, 2)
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
