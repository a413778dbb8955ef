-- Halves a picture with a linear sampler, finds its edges, and checks the result on the host.
local cl = require "switchcl"

local source = [[
// The corner that four pixels share is their mean.
kernel void halve(read_only image2d_t colour, sampler_t linear, write_only image2d_t grey) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 mean = read_imagef(colour, linear, convert_float2(2 * at + 1));
  write_imagef(grey, at, (float4)((mean.x + mean.y + mean.z) / 3));
}

// The sampler repeats the border, so no index needs a test.
kernel void edges(read_only image2d_t grey, sampler_t nearest, global float *out) {
  int x = get_global_id(0), y = get_global_id(1);
#define AT(dx, dy) read_imagef(grey, nearest, (int2)(x + dx, y + dy)).x
  out[y * get_image_width(grey) + x] = hypot(AT(1, 0) - AT(-1, 0), AT(0, 1) - AT(0, -1));
}
]]

local dev = assert(cl.open())
local program = assert(dev:build(source))
local height, width = 24, 32 -- of the result
local pixels = dev:random({ 2 * height, 2 * width, 4 }, "u8", 1)

local colour = dev:image(pixels, { order = "rgba", normalized = true })
local grey, edges = dev:image { height, width }, dev:empty { height, width }
local launch = { global = { width, height } }
program:kernel "halve"(launch, colour, dev:sampler { filter = "linear" }, grey)
program:kernel "edges"(launch, grey, dev:sampler { address = "clamp_to_edge" }, edges)

local host, worst = pixels:to_table(), 0
local function at(y, x)
  y, x = math.min(math.max(y, 1), height), math.min(math.max(x, 1), width)
  local sum = 0
  for i = 2 * y - 1, 2 * y do
    for j = 2 * x - 1, 2 * x do sum = sum + host[i][j][1] + host[i][j][2] + host[i][j][3] end
  end
  return sum / (12 * 255)
end
for y, row in ipairs(edges:to_table()) do
  for x, edge in ipairs(row) do
    local wanted = math.sqrt((at(y, x + 1) - at(y, x - 1)) ^ 2 + (at(y + 1, x) - at(y - 1, x)) ^ 2)
    local off = math.abs(edge - wanted)
    assert(off < 0.01, "the edges are wrong") -- a device may filter with only 8 bits
    worst = math.max(worst, off)
  end
end
print(("%s: %d edges agree with the host to %.1e"):format(dev.runtime, edges.size, worst))
