-- Checks of the families that need an NVIDIA GPU, which CI lacks. Run by hand:
--   spec/support/env.sh lua5.4 spec/gemm/nvidia.lua
--     [f32 f64 f16 bf16 tf32 c64 c128 split joins huge fault]
local accuracy = require "switchcl.accuracy"
local cases = require "spec.gemm.split_cases"
local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local tally = require "spec.gemm.tally"
local trial = require "spec.gemm.trial"

local device = assert(cl.open { runtime = "nvidia", timeout = 60 })
local check = tally.check

local KERNELS = {
  f32 = { "gpu BM=128 BN=128 BK=8 TM=8 TN=8" },
  f64 = { "mma BM=128 BN=128 STAGES=3 WM=32 WN=64", "mma BM=32 BN=32 STAGES=4 WM=16 WN=32" },
  f16 = { "wgmma BM=128 BN=256 STAGES=4", "wgmma", "mma" },
  bf16 = { "wgmma BM=128 BN=256 STAGES=4", "wgmma", "mma" },
  tf32 = { "wgmma BM=128 BN=256 STAGES=4", "wgmma", "mma" },
  c64 = {},
  c128 = {},
}

local function random_products(kind)
  local dtype, math_mode = kind == "tf32" and "f32" or kind, kind == "tf32" and "tf32" or nil
  local function run(options)
    options.dtype, options.math, options.largest = dtype, math_mode, options.largest or 300
    check(kind, trial.run, device, options)
  end
  for _, kernel in ipairs(KERNELS[kind]) do
    for _, layout in ipairs { "NN", "NT", "TN", "TT" } do
      run { kernel = kernel, layout = layout, m = 259, n = 300, k = 333, aligned = true }
      for _ = 1, 2 do run { kernel = kernel .. " SPLIT=2", layout = layout } end
    end
  end
  for i = 1, 8 do
    run { backend = "native", out = dtype:find "16" and i % 2 == 0 and "f32" or nil }
  end
  run { backend = "native", k = 5000, largest = 40 }
  for _, layout in ipairs { "NN", "NT" } do
    run { backend = "native", m = 1, layout = layout, largest = 700 }
  end
  for _ = 1, dtype:find "16" and 0 or 6 do run { backend = "clblast" } end
end

local SPECIAL = {}

function SPECIAL.split()
  for _, kernel in ipairs { "wgmma", "mma" } do
    for _, layout in ipairs { "NN", "TT" } do
      check("split", trial.run, device, { kernel = kernel, math = "split", layout = layout,
        dtype = layout == "NN" and "f32" or "c64", m = 259, n = 300, k = 333 })
    end
  end
  check("split extremes", cases.check_extremes, device, { math = "split" }, 1500, 1100, 700)
  for _, sizes in ipairs { { 2048, 2048, 512 }, { 1024, 1024, 1024 }, { 2000, 3001, 4099 } } do
    for _, input in ipairs(cases.INPUTS) do
      check(("split, %s, k = %d"):format(input, sizes[3]), function()
        local a, b = cases.operands(device, input, table.unpack(sizes))
        local error_of = cases.judge(a, b)
        local split = error_of(cl.gemm(a, b, { math = "split" }))
        local plain = error_of(cl.gemm(a, b, { kernel = "gpu SPLIT=1" }))
        print(("split, %s, k = %d: error %.1e; plain %.1e"):format(input, sizes[3], split, plain))
        assert(split <= 1.01 * plain, "the error is larger")
      end)
    end
  end
end

-- Groups that add up each other's slices must never see stale sums, which would be the last
-- product's. Small integers make every sum exact.
function SPECIAL.joins()
  for kernel, dtype in pairs { ["gpu BM=32 BN=32 BK=16 TM=4 TN=4"] = "f32", vector = "f32",
    ["mma BM=32 BN=32 STAGES=4 WM=16 WN=32"] = "f64", ["wgmma BM=64 BN=64 STAGES=3"] = "f16" } do
    check("joins " .. kernel, function()
      local function integers(shape, seed)
        return device:random(shape, "f32", seed):mul(3):floor():sub(1):cast(dtype)
      end
      local m, b = kernel == "vector" and 2 or 500, integers({ 1024, 2000 }, 3)
      local a, wanted = { integers({ m, 1024 }, 1), integers({ m, 1024 }, 2) }, {}
      for i = 1, 2 do wanted[i] = cl.gemm(a[i], b, { kernel = kernel .. " SPLIT=1" }) end
      for i = 1, 1000 do
        local c = cl.gemm(a[i % 2 + 1], b, { kernel = kernel .. " SPLIT=8" })
        assert(c:sub(wanted[i % 2 + 1], { out = c }):abs():max() == 0, "a sum is wrong")
      end
    end)
  end
end

-- c has more than 2^31 elements.
function SPECIAL.huge()
  for dtype, backend in ("f16 native f32 native f64 native f32 clblast"):gmatch "(%w+) (%w+)" do
    check(("huge %s %s"):format(dtype, backend), function()
      local a, b = device:random({ 47000, 72 }, dtype, 1), device:random({ 72, 47003 }, dtype, 2)
      local c = keep(device:empty({ 47000, 47003 }, dtype):assign(7))
      assert(c:view { shape = {}, strides = {}, offset = c.size - 1 }:to_table() == 7, "not filled")
      local copy = keep(cl.gemm(a, b, { c = c, backend = backend }):copy())
      assert(accuracy.worst_error(a, b, copy) <= 1, "wrong")
    end)
  end
end

-- A stray write makes the context unusable; the device must come back.
function SPECIAL.fault()
  check("fault", function()
    local source = "kernel void stray(global long *p) { *(global int *)p[0] = 1; }"
    local stray = assert(device:build(source)):kernel "stray"
    local address = device:array({ 8 }, "i64")
    local ok, message = pcall(function()
      stray({ global = { 1 } }, address)
      device:finish()
    end)
    assert(not ok and message:find "^switchcl: crash: .*'stray'", message)
    assert(select(2, pcall(address.to_table, address)):find "^switchcl: lost: ")
    trial.run(device, { dtype = "f32", backend = "auto", largest = 100 })
  end)
end

math.randomseed(5)
local all = { "f32", "f64", "f16", "bf16", "tf32", "c64", "c128", "split", "joins", "huge",
  "fault" }
for _, name in ipairs(#arg > 0 and arg or all) do (SPECIAL[name] or random_products)(name) end
tally.exit()
