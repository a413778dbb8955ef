-- GEMM beside the vendor's library: on a GPU 100 shapes from real work, and on a CPU squares from
-- 1000 to 2000. Arguments: an optional seed, then types.
local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local products = require "spec.bench.products"
local timing = require "switchcl.timing"
local workloads = require "spec.bench.workloads"

local function squares()
  local list = { { 1537, 1537, 1537 }, { 1664, 1664, 1664 } }
  for n = 1000, 2000, 100 do list[#list + 1] = { n, n, n } end
  return list
end

return function(arguments)
  local device = keep(assert(cl.open()))
  local seed = tonumber(arguments[1] or "") and tonumber(table.remove(arguments, 1)) or 1
  local gpu = device.type == "gpu"
  local shapes = gpu and workloads(100, seed) or squares()
  print(("# %s, driver %s, isolated; seed %d"):format(device, device.driver, seed))
  print "type\tshape\tmicroseconds\tpeer\tratio\tkernel"
  for _, kind in ipairs(#arguments > 0 and arguments or { "f32", "f64", gpu and "bf16" or nil }) do
    products.reserve(device, kind, shapes)
    local log_sum, lowest, below = 0, math.huge, 0
    for _, shape in ipairs(shapes) do
      local product = products.prepare(device, kind, shape)
      local rivals = { product.ours { backend = "auto" }, product.peer() }
      local ours, peer = table.unpack(timing.compare(rivals, 5, gpu and 0.008 or 0.1))
      print(("%s\t%s\t%.1f\t%.1f\t%.2f\t%s"):format(kind, products.label(shape), 1e6 * ours,
        1e6 * peer, peer / ours, rivals[1].kernel))
      log_sum, lowest = log_sum + math.log(peer / ours), math.min(lowest, peer / ours)
      below = below + (peer / ours < 0.75 and 1 or 0)
      for _, rival in ipairs(rivals) do rival.close() end
    end
    print(("# %s: geometric mean %.2f, lowest %.2f, %d below 0.75"):format(kind,
      math.exp(log_sum / #shapes), lowest, below))
    io.flush()
  end
end
