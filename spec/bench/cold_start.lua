-- The first f32 GEMM of a process on PoCL, at n = 1536, with every cache empty.
local rivals = require "spec.bench.rivals"
local shell = require "spec.support.shell"

local SCRIPT = [[
local device = assert(cl.open "pocl")
local a = device:random({ 1536, 1536 }, "f32", 1)
device:finish()
local start = cl.now()
cl.gemm(a, a, { backend = %q })
device:finish()
print(cl.now() - start)]]

local function empty_caches()
  return { XDG_CACHE_HOME = shell.folder(), POCL_CACHE_DIR = shell.folder() }
end

local function shipped()
  local host = shell.quote(shell.build .. "/spec/bare_clblast")
  return rivals.figure(shell.run(host .. " pocl", empty_caches()))
end

return function()
  local native, ours, theirs = rivals.medians(3, {
    rivals.script(SCRIPT:format "native", empty_caches),
    rivals.script(SCRIPT:format "clblast", empty_caches),
    shipped,
  })
  print(("first GEMM, seconds: native %.2f"):format(native))
  print(("  CLBlast from C %.2f (ratio %.2f)"):format(theirs, native / theirs))
  print(("  CLBlast through switchcl %.2f (ratio %.2f)"):format(ours, native / ours))
end
