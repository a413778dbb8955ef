-- Splits one large product over several devices, and finishes it as long as one of them lives.
-- Each argument is a local runtime or a server:  lua split_product.lua nvidia gpu-box:11000
local cl = require "switchcl"

local home = assert(cl.open())
local N = home.type == "gpu" and 8192 or 1024
local BLOCKS = 16
local ROWS = math.floor(N / BLOCKS)

-- The matrices stay on the host, where no device can lose them. Small integers multiply exactly.
local function matrix(seed)
  return (home:random({ N, N }, "f32", seed) * 8):floor():to_bytes()
end
local a, b, blocks_of_c = matrix(1), matrix(2), {}

local waiting = {}
for block = 1, BLOCKS do waiting[block] = block end

-- This only queues the work, so the devices compute at the same time.
local function hand_out(worker)
  worker.block = table.remove(waiting, 1)
  if not worker.block then return end
  local dev, bytes = worker.device, 4 * ROWS * N
  worker.b = worker.b or dev:from_bytes(b, { N, N }, "f32")
  local rows = a:sub((worker.block - 1) * bytes + 1, worker.block * bytes)
  worker.product = dev:from_bytes(rows, { ROWS, N }, "f32") * worker.b
end

local function collect(worker)
  if not worker.block then return end
  blocks_of_c[worker.block] = worker.product:to_bytes()
  print(("block %d came from %s"):format(worker.block, worker.device.runtime))
  worker.block = nil
end

local workers = { #arg == 0 and { device = home } or nil }
for _, name in ipairs(arg) do
  local device, why = cl.open(name:find ":%d+$" and { remote = name } or name)
  if device then workers[#workers + 1] = { device = device } else print(why) end
end

local function turn(worker)
  collect(worker)
  hand_out(worker)
end

repeat
  assert(#workers > 0, "no device is left")
  local busy = false
  for i = #workers, 1, -1 do
    local worker = workers[i]
    local ok, why = pcall(turn, worker)
    if not ok then
      print(("%s drops out: %s"):format(worker.device.runtime, why:match "[^\n]*"))
      waiting[#waiting + 1] = worker.block
      table.remove(workers, i).device:close()
    end
    busy = busy or worker.block ~= nil
  end
until not busy and #waiting == 0

local whole = home:from_bytes(a, { N, N }, "f32") * home:from_bytes(b, { N, N }, "f32")
assert(table.concat(blocks_of_c) == whole:to_bytes(), "the product is wrong")
print(("The %d x %d product is right."):format(N, N))
