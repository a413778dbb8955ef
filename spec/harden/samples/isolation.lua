-- luacheck: allow defined top, ignore 131
cl = require "switchcl"
source, n = "kernel void k(global int *x) {}", 1

-- The sample opens its own device, and prints the error of any launch.
local device = assert(cl.open())
kernel, a = assert(device:build(source)):kernel "k", device:zeros(n, "i32")
