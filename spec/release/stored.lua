-- The work that leaves a release's stored files, and that must later find them.
local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local releases = require "spec.release.releases"
local shell = require "spec.support.shell"

local stored = { TRIPLE = "kernel void triple(global int *x, int y) { *x = 3 * y; }" }

-- A cache's key has the size and the time of the driver's library, so this copy has fixed ones.
function stored.fixed_driver()
  local device = keep(assert(cl.open "oclgrind"))
  local copy = shell.folder() .. "/liboclgrind.so"
  releases.lines('cp "$FROM" "$TO" && truncate -s 64M "$TO" && touch -d @1000000000 "$TO"',
    { FROM = device.path, TO = copy })
  return copy
end

-- Builds a program through the cache, or from a binary, and returns its kernel's signature and
-- result.
function stored.triple(driver, binary)
  local device = keep(assert(cl.open(driver)))
  local kernel = assert(device:build(binary or stored.TRIPLE)):kernel "triple"
  local x = device:array({ 0 }, "i32")
  kernel({ global = 1 }, x, 14)
  return kernel.signature, x:to_table()[1]
end

-- A search with a good trial, a wrong one, and one that does not build.
function stored.tune(journal)
  local device = keep(assert(cl.open "oclgrind"))
  return cl.tune { device = device, kernel = "halve", params = { BY = { 2, 4, "two" } },
    source = "kernel void halve(global float *x) { x[get_global_id(0)] /= BY; }",
    launch = { global = { 2 } }, args = { device:array { 2, 6 } }, expect = { { 1, 3 } },
    journal = journal, progress = false }
end

return stored
