-- Clusters points by k-means (Lloyd's algorithm), and checks that it finds the clusters that they
-- were drawn from. The points never leave the device.
local cl = require "switchcl"
local dev = cl.use(assert(cl.open()))
local n, k, dimensions = 400, 4, 3

local hidden = 10 * cl.normal({ k, dimensions }, "f32", 1)
local truth = cl.range(1, n, "i32") % k + 1
local points = hidden[truth] + cl.normal({ n, dimensions }, "f32", 2)

-- From each point to each centre.
local function distances(centres)
  return (points:reshape { n, 1, dimensions } - centres):norm(3)
end

-- Each new centre starts at the point that is farthest from those so far.
local centres = points:slice { 1, 1 }
for _ = 2, k do
  local _, farthest = distances(centres):min(2):topk(1)
  centres = cl.concatenate { centres, points[farthest] }
end

local labels, steps = distances(centres):argmin(2), 0
repeat
  local sums = cl.zeros { k, dimensions }:put(labels, points, { axis = 1, add = true })
  local sizes = cl.zeros { k, 1 }:put(labels, 1, { axis = 1, add = true })
  local old = labels
  centres = sums / sizes
  labels, steps = distances(centres):argmin(2), steps + 1
until labels:eq(old):all() or steps == 100

local off = (centres[labels] - hidden[truth]):norm(2):max()
print(("%s: %d steps, and no centre is off by more than %.2f"):format(dev.runtime, steps, off))
assert(off < 0.5, "it did not find the clusters")
