-- Streams chunks through a kernel. While the device's first queue computes one chunk, a second
-- queue uploads the next and downloads the one before. No event is needed to keep them in order.
local cl = require "switchcl"

local dev = assert(cl.open())
local CHUNKS, COUNT = 8, dev.type == "gpu" and 2 ^ 24 or 2 ^ 12
local BYTES, ROUNDS = 4 * COUNT, 1000

local scramble = assert(dev:build([[
kernel void scramble(global uint *values) {
  uint x = values[get_global_id(0)];
  for (int i = 0; i < ROUNDS; i++) x = (x ^ x >> 15) * 2654435761u;
  values[get_global_id(0)] = x;
}]], { defines = { ROUNDS = ROUNDS } })):kernel "scramble"

local input, output = dev:pinned(CHUNKS * BYTES), dev:pinned(CHUNKS * BYTES)
local function chunk(memory, i) return cl.memory(memory, BYTES, (i - 1) * BYTES) end

-- The same work in one piece gives the result to check against.
local whole = dev:random(CHUNKS * COUNT, "u32", 1)
whole:read_into(input)
scramble({ global = CHUNKS * COUNT }, whole)

local arrays = { [0] = dev:empty(COUNT, "u32"), dev:empty(COUNT, "u32") }
local function upload(i) arrays[i % 2]:write_later(chunk(input, i)) end
local function download(i) arrays[i % 2]:read_later(chunk(output, i)) end

local function stream(transfer)
  dev:zeros(whole.shape, "u32"):read_into(output)
  local began = cl.now()
  transfer(upload, 1)
  for i = 1, CHUNKS do
    if i < CHUNKS then transfer(upload, i + 1) end
    scramble({ global = COUNT }, arrays[i % 2])
    transfer(download, i)
  end
  dev:finish()
  local seconds = cl.now() - began
  assert(dev:from_bytes(output, whole.shape, "u32"):eq(whole):all(), "the result is wrong")
  return 1e3 * seconds
end

local queue = dev:queue()
local function here(action, i) action(i) end
local function there(action, i) queue:run(action, i) end

stream(here) -- some drivers compile at the first launch
print(("%s: one queue takes %.1f ms, and two take %.1f ms. Both results are right.")
  :format(dev.runtime, stream(here), stream(there)))
