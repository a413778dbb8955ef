-- Times every tile of the GPU families, for tiles.py to fit the model of src/gemm/model.c.
--   tiles SECONDS          so long for each type
--   tiles build I N        only builds the Ith of N shares of the kernels, to fill the cache
local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local now = require("switchcl.core").now
local shell = require "spec.support.shell"
local workloads = require "spec.bench.workloads"

local MOST_ELEMENTS, MOST_PRODUCTS = 2 ^ 27, 2 ^ 36

-- The rows of one of the families' tables, or those of them up to a size.
local function tiles_in(family, file, name, parameters, largest)
  local tiles = {}
  local rows = shell.read("src/gemm/" .. file):match("swcl_tile " .. name .. "%[%] = (%b{})")
  for row in rows:gmatch "{{([%d, ]+)}" do
    local values = {}
    for value in row:gmatch "%d+" do values[#values + 1] = tonumber(value) end
    local kernel = family .. " " .. parameters:gsub("%u+", "%0=%%d"):format(table.unpack(values))
    if values[1] * values[2] <= (largest or math.huge) then
      tiles[#tiles + 1] = { kernel = kernel, rows = values[1], columns = values[2] }
    end
  end
  return tiles
end

local function tiles_for(dtype)
  local largest = ({ f64 = 256, bf16 = 2048 })[dtype]
  local all = tiles_in("gpu", "gpu.c", "tiles", "BM BN BK TM TN", largest)
  local function add(list) table.move(list, 1, #list, #all + 1, all) end
  if dtype == "f32" then return all end
  local name = dtype == "f64" and "wide_tiles" or "narrow_tiles"
  add(tiles_in("mma", "nvidia/mma.c", name, "BM BN STAGES WM WN"))
  if dtype == "bf16" then add(tiles_in("wgmma", "nvidia/wgmma.c", "tiles", "BM BN STAGES")) end
  return all
end

-- Each layout and alignment has kernels of its own, so unaligned shapes are all made alike.
local function shapes()
  local list = {}
  for i, shape in ipairs(workloads(600, 77)) do
    local m, n, k = table.unpack(shape)
    shape.batch = shape.batch or 1
    if (m > 4 and m % 8 or 0) + n % 8 + k % 8 > 0 then
      local rest = i % 3 == 0 and 1 or 2
      shape[2], shape[3], shape.layout, shape.rest = n - n % 4 + rest, k - k % 4 + rest, "NN", rest
    end
    if m > 1 and shape.batch * m * n * k <= MOST_PRODUCTS then list[#list + 1] = shape end
  end
  return list
end

-- Calls `visit` with each plan that is worth timing, and a function that runs it.
local function each_plan(stock, shape, tiles, visit)
  local m, n, k = table.unpack(shape)
  local function view(number, rows, columns, turned)
    if turned then return view(number, columns, rows):t() end
    return stock[number]:view { shape = { shape.batch, rows, columns },
      strides = { rows * columns, columns, 1 } }
  end
  local a, b = view(1, m, k, shape.layout:find "^T"), view(2, k, n, shape.layout:find "T$")
  local c, units = view(3, m, n), stock[1].device.compute_units
  for _, tile in ipairs(tiles) do
    local groups = shape.batch * math.ceil(m / tile.rows) * math.ceil(n / tile.columns)
    local least = a.dtype == "bf16" and 32 or 16
    local wasteful = groups * tile.rows * tile.columns
      > 4 * shape.batch * math.max(m, least) * math.max(n, least)
      or a.dtype ~= "f32" and tile.kernel:find "^gpu" and shape.batch * m * n * k > 2 ^ 29
    local most = units * math.min(32, 2 ^ 16 / (tile.rows * tile.columns))
    for power = 0, wasteful and -1 or 8 do
      local slices = math.floor(2 ^ power)
      local options = { c = c, kernel = tile.kernel .. " SPLIT=" .. slices }
      local fills = groups * slices >= most / 10 or slices == 256 or k < 128 * slices
      local useful = slices == 1 and (k <= 8192 or fills)
        or fills and groups * slices <= most and k >= 64 * slices
      if useful and pcall(cl.explain_gemm, a, b, options) then
        visit(tile.kernel, slices, function() cl.gemm(a, b, options) end, c)
      end
    end
  end
end

-- Small shapes need the same kernels as large ones, and leave room for many processes at once.
local function build(stock, dtype, share, shares)
  local tiles, owners, count, seen = tiles_for(dtype), {}, 0, {}
  for _, shape in ipairs(shapes()) do
    local m, n, k = table.unpack(shape)
    if shape.batch * math.max(m * n, m * k, k * n) <= stock[1].size then
      each_plan(stock, shape, tiles, function(kernel, slices, run)
        local key = table.concat({ kernel, shape.layout, shape.rest or 0 }, " ")
        if not owners[key] then owners[key], count = count % shares + 1, count + 1 end
        local variant = key .. " " .. slices
        if owners[key] == share and not seen[variant] then run() end
        seen[variant] = true
      end)
    end
  end
end

-- The device's own clock times the plans, which are all queued behind a kernel that keeps it busy
-- meanwhile. So the speed of the host does not enter.
local function measure(stock, dtype, seconds)
  local device, tiles, deadline = stock[1].device, tiles_for(dtype), now() + seconds
  local delay = assert(device:build [[kernel void delay(global float *x, int steps) {
    for (float y = *x; steps-- > 0; *x = y) for (int i = 0; i < 500; i++) y = y * y + 0.1f;
  }]]):kernel "delay"
  local word = device:zeros { 1 }
  for _, shape in ipairs(shapes()) do
    if now() > deadline then break end
    local plans, first = {}, nil
    each_plan(stock, shape, tiles, function(kernel, slices, run, c)
      run()
      first = first or c:copy()
      local agrees = (c - first):abs():max() <= 0.01 * shape[3]
      plans[#plans + 1] = { kernel = kernel, slices = slices, run = run, agrees = agrees }
    end)
    if first then first:close() end
    delay({ global = 1 }, word, 150 * #plans)
    for _, plan in ipairs(plans) do
      plan.event = device:time(function() plan.run() plan.run() end)
    end
    for _, plan in ipairs(plans) do
      local cycles = plan.event:seconds() / 2 * device.clock_mhz * 1e6
      print(table.concat({ dtype, shape[1], shape[2], shape[3], shape.batch, shape.layout,
        plan.kernel, plan.slices, plan.agrees and ("%.0f"):format(cycles) or "WRONG" }, "\t"))
    end
  end
end

return function(arguments)
  local device = keep(assert(cl.open()))
  if device.compute_capability ~= 90 then return print "# This needs a Hopper GPU." end
  local builds = arguments[1] == "build"
  print(("# %s; %d compute units"):format(device, device.compute_units))
  for _, dtype in ipairs { "f32", "f64", "bf16" } do
    local stock, size = {}, { math.floor(builds and MOST_ELEMENTS / 16 or 1.1 * MOST_ELEMENTS) }
    for i = 1, 3 do
      stock[i] = builds and device:empty(size, dtype) or device:random(size, dtype, i)
    end
    if builds then
      build(stock, dtype, tonumber(arguments[2]), tonumber(arguments[3]))
    else
      measure(stock, dtype, tonumber(arguments[1]) or 30)
    end
    for _, array in ipairs(stock) do array:close() end
  end
end
