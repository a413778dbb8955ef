-- freeze_stored.lua FOLDER: has the release write a file of each format, in an empty cache and an
-- empty data folder, and copies them to FOLDER. freeze.lua runs it.
local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local records = require "switchcl.tune.records"
local releases = require "spec.release.releases"
local shell = require "spec.support.shell"
local stored = require "spec.release.stored"

local ENV = { TO = arg[1], CACHE = cl.store().cache, DATA = cl.store().data }
local function run(command) return releases.lines("set -e; " .. command, ENV) end

-- It crashes only with the sizes and the arguments that it was launched with.
local CRASHES = [[kernel void k(global int *x, int y, local int *z) {
  if (y == 258 && get_global_id(0) == 3 && get_local_size(0) == 2)
    *(volatile global int *)(size_t)x[0] = 1;
}
]]

stored.triple(stored.fixed_driver())
run 'mkdir -p "$TO/journal" "$TO/npy" "$TO/archives"; cp -R "$CACHE/programs" "$TO"'
stored.tune(ENV.TO .. "/journal/halve.jsonl")

local device = keep(assert(cl.open "oclgrind"))
device:array { { 1, 2, 3 }, { 4, 5, -6.5 } }:save(ENV.TO .. "/npy/f32.npy")
for _, format in ipairs { "npz", "safetensors" } do
  cl.save_arrays(("%s/archives/layer.%s"):format(ENV.TO, format),
    { weight = device:array { { 1, 2 }, { 3, -4.5 } }, steps = device:array({ 7 }, "i64") })
end
shell.write(ENV.TO .. "/program_binary/triple.bin", assert(device:build(stored.TRIPLE)):binary())
device:set_verdict("kernel", true, "it ran")
device:set_verdict("sample", false, "crash: the driver died of SIGSEGV in clBuildProgram")
for _, record in ipairs {
  { type = "f32", backend = "native", kernel = "gpu BM=16 BN=32 BK=4 TM=4 TN=4 SPLIT=0" },
  { type = "f64", backend = "auto", kernel = "cpu MR=4" },
  { type = "f32", backend = "clblast", kernel = "clblast PADTRA_PAD=1 PADTRA_TILE=8 PADTRA_WPT=2" },
} do
  local a = device:empty({ 32, 32 }, record.type)
  local choice = cl.explain_gemm(a, a, { kernel = record.kernel })
  record.kernel, record.shape, record.size = choice.kernel, choice.shape_class, "32x32x32"
  records.save(device, record, 0.0125)
end

local pocl = keep(assert(cl.open "pocl"))
assert(not pcall(function()
  assert(pocl:build(CRASHES)):kernel "k"({ global = 2, group = 2, offset = 2 },
    pocl:array({ 0 }, "i32"), 258, cl.local_memory(16))
  pocl:finish()
end))
run 'cp -R "$DATA/records" "$DATA/probes" "$TO"; cp -R "$DATA"/crashes/*.crash "$TO/crash"'

local function literal(text) return (text:gsub("%p", "%%%0")) end

-- A report names the worker, the driver and the system, which are this machine's.
for _, path in ipairs(run 'ls "$TO/crash/repeat.sh" "$TO/crash/report.txt"') do
  shell.write(path, (shell.read(path):gsub(literal(shell.build), "/usr/local")
    :gsub(literal(pocl.path), "/usr/lib/libpocl.so")
    :gsub("\nsystem: (%S+) %S+", "\nsystem: %1 6.1.0")))
end
