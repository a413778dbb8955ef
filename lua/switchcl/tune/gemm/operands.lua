--- The arrays and options of a product that is being tuned.

---@class switchcl.Product
---@field m integer
---@field n integer
---@field k integer
---@field batch integer?
---@field dtype string of a and b
---@field out string of c
---@field math string?
---@field scaled boolean? with an alpha and a beta

---@class switchcl.GemmPlan
---@field kernel string
---@field flip_a boolean? whether a is stored transposed
---@field flip_b boolean?

local operands = {}

---@param product switchcl.Product
---@param rows integer
---@param columns integer
---@return integer[]
function operands.shape(product, rows, columns)
  return product.batch and { product.batch, rows, columns } or { rows, columns }
end

---@param device switchcl.Device
---@param constructor "zeros"|"empty"
---@param product switchcl.Product
---@param plan table with the flips of a plan
---@return switchcl.Array a, switchcl.Array b, switchcl.Array c
function operands.make(device, constructor, product, plan)
  local function make(rows, columns, dtype, flipped)
    if flipped then return make(columns, rows, dtype):t() end
    return device[constructor](device, operands.shape(product, rows, columns), dtype)
  end
  return make(product.m, product.k, product.dtype, plan.flip_a),
    make(product.k, product.n, product.dtype, plan.flip_b), make(product.m, product.n, product.out)
end

---@param product switchcl.Product
---@param c switchcl.Array
---@param kernel string?
---@param backend string?
---@return switchcl.GemmOptions
function operands.options(product, c, kernel, backend)
  return { c = c, kernel = kernel, backend = backend, math = product.math,
    alpha = product.scaled and 0.5 or nil, beta = product.scaled and 2 or nil }
end

--- The same product with other sizes.
---@param product switchcl.Product
---@param m integer
---@param n integer
---@param k integer
---@return switchcl.Product
function operands.resized(product, m, n, k)
  return { m = m, n = n, k = k, batch = product.batch, dtype = product.dtype, out = product.out,
    math = product.math }
end

--- "4096x4096x4096", after the size of the batch if there is one.
---@param product switchcl.Product
---@return string
function operands.size(product)
  return table.concat(operands.shape(product, product.m, product.n), "x") .. "x" .. product.k
end

return operands
